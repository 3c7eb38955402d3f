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

    rows: np.ndarray
    predicted: np.ndarray  # the sum of their predictions


def sum_by_group(values: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
    """Rows whose group is -1 are left out."""
    rows = np.flatnonzero(groups >= 0)
    return sparse.csr_array((np.ones(len(rows), np.float32), (groups[rows], rows)), (n_groups, len(groups))) @ values


def estimate_shares(totals: Totals, groups: np.ndarray, predicted: np.ndarray, true: np.ndarray) -> Estimates:
    """The last three are of the sample. The predictions may be as bad as they like, but must not have seen it."""
    size, true = np.maximum(totals.rows, 1)[:, None], true.astype(float)

    def total(values: np.ndarray) -> np.ndarray:
        return sum_by_group(values, groups, len(size))

    weight, leverage = _weight(predicted, true)
    misses = true - weight * predicted
    count = total(np.ones((len(groups), 1)))
    modelled, correction = weight * totals.predicted / size, total(misses) / count.clip(1)
    unread = 1 - count / size
    hits = total(true)
    least = hits / size
    most = least + unread

    direct = np.clip(modelled + correction, least, most)
    spread = total(((misses - correction[groups]) / (1 - leverage)) ** 2)
    # The ones allow for an error that the sample happened to miss, which is the usual case with a rare code.
    worth = count * np.maximum(1, (count * direct * (1 - direct) + 1) / (spread + 1))
    worth /= unread.clip(1e-12)
    low = np.clip(_lower_end(direct, worth) * (hits > 0), least, most)
    high = np.clip(1 - _lower_end(1 - direct, worth) * (hits < count), least, most)

    # A few rows of its own would throw a small group's share about. Its interval borrows nothing.
    borrowed = _BORROWED * unread
    steadied = (total(misses) + borrowed * misses.mean(axis=0)) / (count + borrowed)
    value = np.clip(modelled + steadied, least, most)
    return Estimates(value, np.minimum(low, value), np.maximum(high, value))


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


def _weight(predicted: np.ndarray, true: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far to trust each code's predictions (λ of PPI++), and the pull of each row on that choice.

    It is the slope of truth on prediction. The halves are two rows, one with the code and one without, that were
    predicted right: they give a slope to a code that the sample hardly holds.
    """
    centred = predicted - predicted.mean(axis=0)
    variation = (centred**2).sum(axis=0) + 0.5
    slope = ((centred * true).sum(axis=0) + 0.5) / variation
    return slope.clip(0), centred**2 / variation * (1 - 1 / len(true))
