"""Whether shares differ by more than chance: between groups, between periods, and between groups of one period."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from catelab.findings.shares.design import Cases
from catelab.findings.shares.inference import worth_of
from catelab.findings.shares.tally import Shares
from catelab.ingest.columns.groups import SMALL_BASE

LEVEL = 0.01
"""The chance of a false claim, shared among all the comparisons that could have made it."""
FEWEST_IN_CELL = 10
FEWEST_PERIODS = 4
"""From so many, a gap must also be steady across periods: one group's texts of one time are seldom independent."""


class Rates(NamedTuple):
    """By group: a share, its base, the independent rows that it is worth, and the sources that they come from."""

    value: np.ndarray
    base: np.ndarray
    size: np.ndarray
    sources: np.ndarray

    @classmethod
    def counted(cls, hits: np.ndarray, cases: Cases) -> Rates:
        """From a truth value for each row."""
        hits = cases.of(hits[:, None])
        value, size = cases.shares(hits)[:, 0], cases.sizes(hits)[:, 0]
        return cls(np.nan_to_num(value), cases.bases, size, cases.n_sources)

    @classmethod
    def of(cls, shares: Shares, label: int) -> Rates:
        """A corrected share has the doubt of its correction as well as that of chance."""
        size = shares.sizes[:, label]
        if shares.corrected:
            size = np.nan_to_num(1 / (1 / size.clip(1e-9) + 1 / worth_of(shares.corrected)[:, label]))
        return cls(np.nan_to_num(shares.best[:, label]), shares.bases, size, shares.cases.n_sources)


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
    pair = [first, second]
    strength = _fisher_z(rates.value[pair], rates.size[pair]) / _needed(LEVEL / 2 / n_tried, rates.sources[pair])
    return Gap(first, second, float(rates.value[first]), float(rates.value[second]), strength)


def gaps(rates: Rates, n_tried: int = 1) -> list[Gap]:
    """Between all groups with a fair base, in each the higher first. By the higher's share, and then the clearest."""
    ranked = [int(at) for at in np.argsort(-rates.value, kind="stable") if rates.base[at] >= SMALL_BASE]
    pairs = list(combinations(ranked, 2))
    found = (gap_between(rates, *pair, len(pairs) * n_tried) for pair in pairs)
    return sorted(found, key=lambda gap: (ranked.index(gap.first), -gap.strength))


def first_to_last(rates: Rates, n_tried: int = 1) -> Gap | None:
    """Between the first and the last group with a fair base."""
    fair = np.flatnonzero(rates.base >= SMALL_BASE).tolist()
    return gap_between(rates, fair[0], fair[-1], n_tried) if len(fair) > 1 else None


def gap_within_periods(cells: Rates, n_groups: int, first: int, second: int, level: float = 0.05) -> Gap | None:
    """From periods crossed with groups, by Cochran, Mantel and Haenszel. None if the two never meet.

    The usual `level` is for confirming a gap that is clear overall.
    """
    by_period = [each.reshape(-1, n_groups)[:, [first, second]] for each in cells]
    if not (shared := by_period[1].min(axis=1) >= FEWEST_IN_CELL).any():
        return None
    value, _, size, sources = (each[shared] for each in by_period)
    weights, pooled = size.prod(axis=1) / size.sum(axis=1), (value * size).sum(axis=1) / size.sum(axis=1)
    excess = max(0, abs(weights @ (value[:, 0] - value[:, 1])) - 0.5)
    strength = excess / np.sqrt(weights @ (pooled * (1 - pooled)) + 1e-12) / _needed(level / 2, sources.sum(axis=0))
    weights /= weights.sum()
    one, other = weights @ value
    if (n := len(weights)) >= FEWEST_PERIODS:
        swings = value[:, 0] - value[:, 1] - (one - other)
        spread = np.sqrt(weights**2 @ swings**2 * n / (n - 1)) + 1e-12
        strength = min(strength, abs(one - other) / spread / stdtrit(n - 1, 0.975))
    return Gap(first, second, float(one), float(other), float(strength), n)


def clear_peak(rates: Rates, n_tried: int = 1) -> int | None:
    """The group with the highest share, if that is clearly above the share of all the rest."""
    if len(fair := np.flatnonzero(rates.base >= SMALL_BASE)) < 2:
        return None
    peak = int(fair[rates.value[fair].argmax()])
    rest = np.delete(np.arange(len(rates.base)), peak)
    size = rates.size[rest].sum()
    shares = np.array([rates.value[peak], rates.size[rest] @ rates.value[rest] / size])
    z = _fisher_z(shares, np.array([rates.size[peak], size]))
    return peak if shares[0] > shares[1] and z > _needed(LEVEL / len(fair) / n_tried, rates.sources) else None


def _fisher_z(shares: np.ndarray, sizes: np.ndarray) -> float:
    """Fisher's exact test that the higher of two shares is higher, as the z that has its p."""
    from scipy.stats import fisher_exact  # slow to import

    table = np.column_stack([shares * sizes, (1 - shares) * sizes])[np.argsort(-shares)].round().astype(int)
    return float(-ndtri(np.clip(fisher_exact(table, alternative="greater").pvalue, 1e-300, 0.5)))


def _needed(level: float, sources: np.ndarray) -> float:
    """Student's t, as the design effect is estimated from so many sources in each group."""
    return float(-stdtrit(max(1, min(sources.sum(), 1e9) - 2), level))
