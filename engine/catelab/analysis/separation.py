"""How well the categories are told apart, on evidence that guidance never saw.

Take the documents that hold a seed, hide every seed, and average the vectors of the words that remain. Each
category's centre comes from the documents that may guide training. For each pair of categories, ask whether the
held-out documents lean towards the centre whose seed they held. The area under that ROC curve, stretched so that
chance is 0 and perfect is 1, is the pair's separation. Arbitrary words of the same frequency, tested the same way,
give the level to beat.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.vectors import TermSets, flatten, unit

FEWEST_DOCUMENTS = 3
MOST_DOCUMENTS = 400
ARBITRARY_SEEDS = 40
"""Arbitrary sets are drawn until they have this many categories between them."""

LEAST_MARGIN = 0.04

Pairs = dict[tuple[int, int], float]


class _Group(NamedTuple):
    centre: np.ndarray  # of the gists of the documents that may guide
    tests: np.ndarray  # the gists of the held-out ones


@dataclass(frozen=True)
class Separation:
    """None stands where there is one category only, or too few documents hold the seeds."""

    overall: float | None
    arbitrary: float | None
    pairs: tuple[tuple[str, str, float], ...]  # the most overlapping first
    margin: float = 0.08  # how far from the arbitrary level a set of arbitrary words may land by luck
    distance: float | None = None  # the held-out documents' silhouette: guidance raises it for any topical words

    @property
    def lead(self) -> int | None:
        """1 if the categories clearly beat arbitrary words, -1 if they clearly trail them, and otherwise 0."""
        if self.overall is None or self.arbitrary is None:
            return None
        return (self.overall > self.arbitrary + self.margin) - (self.overall < self.arbitrary - self.margin)

    @property
    def verdict(self) -> str:
        return {
            None: "Separation can't be measured: it needs two categories whose seeds are each in a dozen documents.",
            1: "The categories are better separated than arbitrary words would be.",
            -1: "The categories are less separated than arbitrary words would be. Try more specific seeds.",
            0: "The categories are no better separated than arbitrary words would be. That is usual for close ones, "
            "such as countries, and also for seeds that name no real theme: the lists will tell you which.",
        }[self.lead]


def measure_separation(model: Model) -> Separation:
    bags, n, random = model.bags, len(model.labels), np.random.default_rng(0)
    groups = _groups(bags, bags.centred(model.unit_words), model.seed_ids) if n > 1 else {}
    if not (pairs := _pairs(groups)):
        return Separation(None, None, ())
    # Before the pull, which serves only these categories and would lower the bar for them.
    draws = (_groups(bags, model.directions, ids) for ids in _look_alikes(model, -(-ARBITRARY_SEEDS // n), random))
    arbitrary = [_pairs({category: draw[category] for category in draw if category in groups}) for draw in draws]
    levels = [value for draw in arbitrary for value in draw.values()]
    named = sorted(((model.labels[a], model.labels[b], value) for (a, b), value in pairs.items()), key=lambda p: p[2])
    overall, level = float(np.mean(list(pairs.values()))), float(np.mean(levels)) if levels else None
    return Separation(overall, level, tuple(named), _margin(arbitrary, len(groups)), _distance(groups))


def _margin(draws: list[Pairs], n: int) -> float:
    """One-sided at 5%. If each word adds its own luck, a mean over n words' pairs varies 2 sqrt(n - 1) / n as much."""
    by_word = [
        np.mean([value for pair, value in draw.items() if word in pair])
        for draw in draws
        for word in set(chain.from_iterable(draw))
    ]
    return max(LEAST_MARGIN, float(1.65 * np.std(by_word or np.zeros(1)) * 2 * np.sqrt(n - 1) / n))


def _look_alikes(model: Model, count: int, random: np.random.Generator) -> Iterator[TermSets]:
    """Sets of categories with, for each seed, a random content word that is in about as many documents."""
    frequency = model.bags.frequency
    eligible = ~model.corpus.is_stop
    eligible[flatten(model.seed_ids)] = False
    candidates = np.flatnonzero(eligible)[np.argsort(frequency[eligible], kind="stable")]
    places = [np.searchsorted(frequency[candidates], frequency[ids]) for ids in model.seed_ids]
    ranges = [((at - 40).clip(0), (at + 40).clip(0, len(candidates))) for at in places]
    for _ in range(count if len(candidates) else 0):
        yield [candidates[random.integers(low, high)].tolist() for low, high in ranges]


def _groups(bags: Bags, words: np.ndarray, seed_ids: TermSets) -> dict[int, _Group]:
    """For each category whose seeds are in enough documents."""
    words, groups = words.copy(), {}
    words[flatten(seed_ids)] = 0
    for category, holds in enumerate(bags.holding(seed_ids).T):
        rows = np.flatnonzero(holds)
        rows = rows[np.linspace(0, len(rows), min(len(rows), MOST_DOCUMENTS), endpoint=False, dtype=int)]
        gists, held_out = unit(bags.weights[rows] @ words), bags.held_out[rows]
        if min(held_out.sum(), (~held_out).sum()) >= FEWEST_DOCUMENTS:
            groups[category] = _Group(gists[~held_out].mean(axis=0), gists[held_out])
    return groups


def _pairs(groups: dict[int, _Group]) -> Pairs:
    centres = np.array([group.centre for group in groups.values()])
    likeness = [centres @ group.tests.T for group in groups.values()]
    pairs = {}
    for (i, a), (j, b) in combinations(enumerate(groups), 2):
        own, other = (likeness[side][i] - likeness[side][j] for side in (i, j))
        pairs[a, b] = max(0.0, float(np.sign(own[:, None] - other).mean()))
    return pairs


def _distance(groups: dict[int, _Group]) -> float:
    """The mean silhouette of the held-out documents by cosine, against each other category in turn."""
    means, widths = np.array([group.tests.mean(axis=0) for group in groups.values()]), []
    for at, (_, tests) in enumerate(groups.values()):
        distances = 1 - tests @ means.T
        within, between = distances[:, at, None] * len(tests) / (len(tests) - 1), np.delete(distances, at, axis=1)
        widths.append(((between - within) / np.maximum(between, within).clip(1e-6)).mean())
    return float(np.mean(widths))
