"""Whether shares differ by more than chance: between groups, between periods, and between groups of one period."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from catelab.analysis.coding.groups import SMALL_BASE
from catelab.analysis.coding.inference import wilson
from catelab.analysis.coding.shares import Shares

LEVEL = 0.01
"""The chance of a false claim, shared among all the comparisons that could have made it."""
FEWEST_IN_CELL = 10
FEWEST_PERIODS = 4
"""From so many, a gap must also be steady across periods: one group's texts of one time are seldom independent."""

_WIDTH = 2 * float(ndtri(0.975))


class Rates(NamedTuple):
    """By group: a share, its standard error and its base."""

    value: np.ndarray
    error: np.ndarray
    base: np.ndarray

    @classmethod
    def counted(cls, hits: np.ndarray, places: np.ndarray, n_groups: int) -> Rates:
        """From a truth value and a group for each row. Rows whose group is -1 are left out."""
        base = np.bincount(places[places >= 0], minlength=n_groups)
        value = np.bincount(places[hits & (places >= 0)], minlength=n_groups) / base.clip(1)
        return cls(value, _chance_error(value, base), base)

    @classmethod
    def of(cls, shares: Shares, label: int) -> Rates:
        """A corrected share has the doubt of its correction as well as that of chance."""
        value = np.nan_to_num(shares.best[:, label])
        error = _chance_error(value, shares.bases)
        if shares.corrected:
            error = np.hypot(error, np.nan_to_num(shares.corrected.high - shares.corrected.low)[:, label] / _WIDTH)
        return cls(value, error, shares.bases)


class Gap(NamedTuple):
    first: int  # a group
    second: int
    first_share: float
    second_share: float
    strength: float  # its z, as a multiple of what a claim needs
    periods: int = 1  # that it was measured within

    @property
    def is_clear(self) -> bool:
        return self.strength > 1


def gap_between(rates: Rates, first: int, second: int, n_tried: int = 1) -> Gap:
    z = abs(rates.value[first] - rates.value[second]) / np.hypot(rates.error[first], rates.error[second])
    return Gap(first, second, float(rates.value[first]), float(rates.value[second]), z / -ndtri(LEVEL / 2 / n_tried))


def gaps(rates: Rates) -> list[Gap]:
    """Between all groups with a fair base: the clearest first, and in each the higher group first."""
    ranked = [int(at) for at in np.argsort(-rates.value, kind="stable") if rates.base[at] >= SMALL_BASE]
    pairs = list(combinations(ranked, 2))
    return sorted((gap_between(rates, *pair, len(pairs)) for pair in pairs), key=lambda gap: -gap.strength)


def gap_within_periods(cells: Rates, n_groups: int, first: int, second: int, level: float = 0.05) -> Gap | None:
    """From periods crossed with groups: both shares with Mantel and Haenszel's weights. None if the two never meet.

    The usual `level` is for confirming a gap that is clear overall.
    """
    value, error, base = (each.reshape(-1, n_groups)[:, [first, second]] for each in cells)
    if not (shared := base.min(axis=1) >= FEWEST_IN_CELL).any():
        return None
    weights = base[shared].prod(axis=1) / base[shared].sum(axis=1)
    weights /= weights.sum()
    one, other = weights @ value[shared]
    strength = abs(one - other) / np.sqrt(weights**2 @ (error[shared] ** 2).sum(axis=1)) / -ndtri(level / 2)
    if (n := len(weights)) >= FEWEST_PERIODS:
        swings = value[shared, 0] - value[shared, 1] - (one - other)
        spread = np.sqrt(weights**2 @ swings**2 * n / (n - 1)) + 1e-12
        strength = min(strength, abs(one - other) / spread / stdtrit(n - 1, 0.975))
    return Gap(first, second, float(one), float(other), float(strength), n)


def clear_peak(rates: Rates) -> int | None:
    """The period with the highest share, if that is clearly above the share of all the rest."""
    if len(fair := np.flatnonzero(rates.base >= SMALL_BASE)) < 3:
        return None
    peak = int(fair[rates.value[fair].argmax()])
    weights = np.where(np.arange(len(rates.base)) == peak, 0, rates.base / (rates.base.sum() - rates.base[peak]))
    z = (rates.value[peak] - weights @ rates.value) / np.hypot(rates.error[peak], np.linalg.norm(weights * rates.error))
    return peak if z > -ndtri(LEVEL / len(fair)) else None


def _chance_error(value: np.ndarray, base: np.ndarray) -> np.ndarray:
    low, high = wilson(value, base)
    return (high - low) / _WIDTH


def first_to_last(rates: Rates, n_tried: int = 1) -> Gap | None:
    """Between the first and the last group with a fair base."""
    fair = np.flatnonzero(rates.base >= SMALL_BASE).tolist()
    return gap_between(rates, fair[0], fair[-1], n_tried) if len(fair) > 1 else None
