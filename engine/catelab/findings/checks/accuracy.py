"""How far the codes can be trusted, judged against a label column or a sample that the user coded blind.

Nothing here feeds a model: labels are only ever compared with codes that were made without them.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from catelab.codebook.categories import OTHER
from catelab.coder.coding import STRICTNESS, Coding
from catelab.errors import InputError
from catelab.findings.checks.truth import Truth, checkable
from catelab.findings.shares.outline import Outline, membership_of
from catelab.ingest.table import listing

FEW_EXAMPLES = 10
_DRAWS = 1000


class Given(NamedTuple):
    """The codes that some method gives to rows."""

    main: np.ndarray  # the position of a category, or their number for Other
    every: np.ndarray  # rows by categories

    @classmethod
    def of(cls, coding: Coding, strictness: float = STRICTNESS) -> Given:
        return cls(coding.positions(strictness), coding.membership(strictness))


class Estimate(NamedTuple):
    """A figure from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float


class CategoryScore(NamedTuple):
    """A figure is None where there is nothing to divide by."""

    label: str
    rows: int  # that truly belong to it
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    categories: tuple[CategoryScore, ...]  # then Other
    confusion: np.ndarray  # true code by given code, in the order of `categories`
    accuracy: Estimate | None  # the main code is a right one
    exact: Estimate | None  # no code is wrong, and none is missing
    macro_f1: Estimate | None  # over the user's categories that truly occur, and so without Other


@dataclass(frozen=True)
class Check:
    rows: int
    scores: tuple[Score, ...]  # the coder's first
    several: bool  # some row has several right codes, and so further codes are scored too
    notes: tuple[str, ...]

    @property
    def headline(self) -> str:
        accuracy, code = self.scores[0].accuracy, "main code" if self.several else "code"
        return f"The {code} is right for {percent(accuracy.value if accuracy else 0)} of {self.rows:,} checked texts"


def percent(share: float) -> str:
    """Only a perfect score reads 100%."""
    return f"{share if share == 1 else min(share, 0.99):.0%}"


def check_codes(truth: Truth, coding: Coding, methods: Mapping[str, Given]) -> Check:
    """Score each method's codes for the rows of `coding`, the coder's own first, on the same rows."""
    if max(truth, default=0) >= len(coding.status):
        raise InputError("The labels are for another text than the codes. Check on the training text.")
    rows, notes = np.fromiter(truth, int), []
    taught, kept = coding.is_corrected[rows], checkable(coding)[rows]
    for why, unfit in ("blanks and non-answers", ~kept & ~taught), ("rows whose codes the model was taught", taught):
        if unfit.any():
            notes.append(f"The check leaves out {why} ({unfit.sum():,}).")
    if not kept.any():
        cause = "The model was taught these labels, so they can't test it" if taught.any() else "No row has a label"
        raise InputError(f"{cause}. Code a random sample, or choose other labels.")
    rows = rows[kept]
    true = membership_of([truth[row] for row in rows.tolist()], coding.labels)
    several = bool((true.sum(axis=1) > 1).any())
    given = {name: Given(own.main[rows], own.every[rows]) for name, own in methods.items()}
    if not several:
        if further := np.count_nonzero(next(iter(given.values())).every.sum(axis=1) > 1):
            notes.append(f"No checked row has two labels, so the further codes of {further:,} rows are not scored.")
        given = {name: Given(main, main[:, None] == range(len(coding.labels))) for name, (main, _) in given.items()}
    scores = [score_codes(name, coding.labels, true, own) for name, own in given.items()]
    *categories, other = scores[0].categories
    if absent := [own.label for own in categories if not own.rows]:
        notes.append(f"No checked row belongs to {listing(absent, 5)}, so macro-F1 is the mean of the rest.")
    if few := [own.label for own in categories if 0 < own.rows < FEW_EXAMPLES]:
        notes.append(f"Fewer than {FEW_EXAMPLES} checked rows belong to {listing(few, 5)}. More would tell you more.")
    if not other.rows and other.precision:
        notes.append("No checked row is labelled Other, so every Other is a miss. A lower strictness gives fewer.")
    return Check(len(rows), tuple(scores), several, tuple(notes))


def score_codes(name: str, labels: list[str], true: np.ndarray, given: Given) -> Score:
    """Each category is a yes or no for every row. `true` is rows by `labels`."""
    right, said = map(Outline.of(labels).roll_up, (true, given.every))
    sums = zip([*labels, OTHER], *(flags.sum(axis=0).tolist() for flags in (right & said, right, said)), strict=True)
    categories = tuple(
        CategoryScore(
            label, actual, proportion(hits, coded), proportion(hits, actual), _f1(hits, actual + coded - hits)
        )
        for label, hits, actual, coded in sums
    )
    accuracy = proportion(int(right[np.arange(len(true)), given.main].sum()), len(true))
    exact, confusion = proportion(int((right == said).all(axis=1).sum()), len(true)), _confusion(right, said)
    return Score(name, categories, confusion, accuracy, exact, _macro_f1(confusion))


def _confusion(right: np.ndarray, said: np.ndarray) -> np.ndarray:
    """A row's missed codes are paired with its wrong ones, and any that are left over with Other."""
    confusion = np.diag((right & said).sum(axis=0))
    mistaken = (right != said).any(axis=1)
    for missed, wrong in zip((right & ~said)[mistaken], (said & ~right)[mistaken], strict=True):
        for pair in zip_longest(np.flatnonzero(missed), np.flatnonzero(wrong), fillvalue=-1):
            confusion[pair] += 1
    return confusion


@lru_cache(4096)
def proportion(hits: int, trials: int) -> Estimate | None:
    from scipy.stats import binomtest

    if not trials:
        return None
    return Estimate(hits / trials, *map(float, binomtest(hits, trials, hits / trials).proportion_ci(method="wilson")))


def _f1(hits: int, involved: int) -> Estimate | None:
    """F1 is 2J / (1 + J), and J, the hits among the rows that either side put here, is a plain proportion."""
    jaccard = proportion(hits, involved)
    return jaccard and Estimate(*(2 * j / (1 + j) for j in jaccard))


def _macro_f1(confusion: np.ndarray) -> Estimate | None:
    """A Bayesian bootstrap. Half a hit and half a miss in each category keep a small perfect sample from certainty."""
    present = np.flatnonzero(confusion.sum(axis=1)[:-1])
    if not len(present):
        return None
    true, given = np.nonzero(confusion)
    counts, random = confusion[true, given], np.random.default_rng(0)
    hits = (true[:, None] == present) & (given[:, None] == present)
    misses = (true[:, None] == present) ^ (given[:, None] == present)

    def macro(weights: np.ndarray, prior: np.ndarray) -> np.ndarray:
        right, wrong = 2 * (weights @ hits + prior[0]), weights @ misses + prior[1]
        return np.mean(right / (right + wrong), axis=-1)

    value = float(macro(counts, np.zeros(2)))
    draws = macro(random.gamma(counts, size=(_DRAWS, len(counts))), random.gamma(0.5, size=(2, _DRAWS, len(present))))
    # The halves may widen the interval but not move it, as they would with many categories of a few rows each.
    low, high = (value + np.quantile(draws, [0.025, 0.975]) - np.median(draws)).clip(0, 1).tolist()
    return Estimate(value, low, high)
