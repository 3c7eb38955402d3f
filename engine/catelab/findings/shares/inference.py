"""Prediction-powered inference: the coder's view of every row, corrected by a random sample with the right answers.

docs/shares.md gives the formulas. Rows run down every array, and codes across.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaincinv, ndtri

_Z = float(ndtri(0.975))
_FEW, _RARE = 3, 0.1  # rows, and their share
_BORROWED = 20  # the whole sample's correction counts in each group as this many rows of its own


class Estimates(NamedTuple):
    """Groups by codes: shares from 0 to 1 with their 95% intervals."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Totals(NamedTuple):
    """By group, the rows that the sample was drawn from."""

    rows: np.ndarray  # their number, or the sum of their survey weights
    predicted: np.ndarray  # the sum of their predictions


def sum_by_group(
    values: np.ndarray, groups: np.ndarray, n_groups: int, weights: np.ndarray | None = None
) -> np.ndarray:
    """Rows whose group is -1 are left out."""
    rows = np.flatnonzero(groups >= 0)
    factors = np.ones(len(rows), np.float32) if weights is None else weights[rows]
    return sparse.csr_array((factors, (groups[rows], rows)), (n_groups, len(groups))) @ values


def estimate_shares(
    totals: Totals, groups: np.ndarray, predicted: np.ndarray, true: np.ndarray, weights: np.ndarray | None = None
) -> Estimates:
    """All but `totals` are of the sample. The predictions may be as bad as they like, but must not have seen it."""
    size, true = np.where(totals.rows > 0, totals.rows, 1)[:, None], true.astype(float)
    own = np.ones((len(groups), 1)) if weights is None else weights[:, None]

    def total(values: np.ndarray) -> np.ndarray:
        return sum_by_group(values * own, groups, len(size))

    trust, leverage = _trust(predicted, true)
    misses, mass = true - trust * predicted, total(np.ones(1))
    scale = mass / total(own).clip(1e-12)  # from survey weights to Kish's effective rows
    count = mass * scale
    modelled, correction = trust * totals.predicted / size, total(misses) / mass.clip(1e-12)
    unread = (1 - mass / size).clip(0)
    hits = total(true)
    least = hits / size
    most = least + unread

    direct = np.clip(modelled + correction, least, most)
    spread = total(own * ((misses - correction[groups]) / (1 - leverage)) ** 2) * scale**2
    # The ones allow for an error that the sample happened to miss, which is the usual case with a rare code.
    worth = count * np.maximum(1, (count * direct * (1 - direct) + 1) / (spread + 1))
    worth /= unread.clip(1e-12)
    low = np.clip(_lower_end(direct, worth) * (hits > 0), least, most)
    high = np.clip(1 - _lower_end(1 - direct, worth) * (total(1 - true) > 0), least, most)

    # A few rows of its own would throw a small group's share about. Its interval borrows nothing.
    borrowed = _BORROWED * unread
    steadied = (count * correction + borrowed * (own * misses).sum(axis=0) / own.sum()) / (count + borrowed)
    value = np.clip(modelled + steadied, least, most)
    return Estimates(value, np.minimum(low, value), np.maximum(high, value))


def worth_of(estimates: Estimates) -> np.ndarray:
    """The number of rows whose Wilson interval would be as wide, by Agresti and Coull's approximation."""
    middle, reach = (estimates.high + estimates.low) / 2, (estimates.high - estimates.low) / 2
    return ((middle * (1 - middle) + 1e-12) / (reach**2 + 1e-24) - 1).clip(1e-9) * _Z**2


def wilson(share: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval for counts that need not be whole, which SciPy's doesn't take. No rows give 0 to 1."""
    middle = (count * share + _Z**2 / 2) / (count + _Z**2)
    reach = _Z * np.sqrt(count * share * (1 - share) + _Z**2 / 4) / (count + _Z**2)
    return middle - reach, middle + reach


def _lower_end(share: np.ndarray, count: np.ndarray) -> np.ndarray:
    """Wilson's is too high for a rare code with a row or two, and gives way there to Poisson's one-sided bound."""
    rows = share * count
    poisson = gammaincinv(rows.clip(1e-9, _FEW), 0.05) / count.clip(1e-9)
    return np.minimum(wilson(share, count)[0], np.where((rows < _FEW) & (share < _RARE), poisson, 1))


def _trust(predicted: np.ndarray, true: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far to trust each code's predictions (λ of PPI++), and the pull of each row on that choice.

    It is the slope of truth on prediction. The halves are two rows, one with the code and one without, that were
    predicted right: they give a slope to a code that the sample hardly holds.
    """
    centred = predicted - predicted.mean(axis=0)
    variation = (centred**2).sum(axis=0) + 0.5
    slope = ((centred * true).sum(axis=0) + 0.5) / variation
    return slope.clip(0), centred**2 / variation * (1 - 1 / len(true))
