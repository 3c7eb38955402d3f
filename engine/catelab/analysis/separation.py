"""How well the categories are told apart, on evidence that guidance never saw.

Take the documents that hold a seed, hide every seed, and average the vectors of the words that remain. Each
category's centre comes from the documents that may guide training. For each pair of categories, ask whether the
held-out documents lean towards the centre whose seed they held. The area under that ROC curve, stretched so that
chance is 0 and perfect is 1, is the pair's separation. Arbitrary words of the same frequency, tested the same way,
give the level to beat.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from catelab.training.model import Model
from catelab.training.vectors import TermSets, flatten, unit

FEWEST_DOCUMENTS = 3
MOST_DOCUMENTS = 400
ARBITRARY_SEEDS = 40
"""Arbitrary sets are drawn until they have this many categories between them."""

CLEAR_LEAD = 0.08
"""About the most that nonsense categories gain on the arbitrary level by chance."""


@dataclass(frozen=True)
class Separation:
    """None stands where there is one category only, or too few documents hold the seeds."""

    overall: float | None
    arbitrary: float | None
    pairs: tuple[tuple[str, str, float], ...]  # the most overlapping first

    @property
    def verdict(self) -> str:
        if self.overall is None or self.arbitrary is None:
            return "Separation can't be measured: it needs two categories whose seeds are each in a dozen documents."
        if self.overall > self.arbitrary + CLEAR_LEAD:
            return "The categories are better separated than arbitrary words would be."
        if self.overall < self.arbitrary - CLEAR_LEAD:
            return "The categories are less separated than arbitrary words would be. Try more specific seeds."
        return (
            "The categories are no better separated than arbitrary words would be. That is usual for close ones, "
            "such as countries, and also for seeds that name no real theme: the lists will tell you which."
        )


def measure_separation(model: Model) -> Separation:
    if len(model.labels) < 2:
        return Separation(None, None, ())
    pairs, random = _pairs(model, model.seed_ids), np.random.default_rng(0)
    draws = [_look_alikes(model, random) for _ in range(-(-ARBITRARY_SEEDS // len(model.labels)))]
    arbitrary = [value for seed_ids in draws for pair, value in _pairs(model, seed_ids).items() if pair in pairs]
    named = sorted(((model.labels[a], model.labels[b], value) for (a, b), value in pairs.items()), key=lambda p: p[2])
    return Separation(_mean(list(pairs.values())), _mean(arbitrary), tuple(named))


def _mean(values: list[float]) -> float | None:
    return float(np.mean(values)) if values else None


def _look_alikes(model: Model, random: np.random.Generator) -> TermSets:
    """For each seed, a random content word that is in about as many documents."""
    frequency = model.bags.frequency
    eligible = ~model.corpus.is_stop
    eligible[flatten(model.seed_ids)] = False
    candidates = np.flatnonzero(eligible)[np.argsort(frequency[eligible], kind="stable")]
    if not len(candidates):
        return []
    places = [np.searchsorted(frequency[candidates], frequency[ids]) for ids in model.seed_ids]
    return [
        candidates[random.integers((at - 40).clip(0), (at + 40).clip(0, len(candidates)))].tolist() for at in places
    ]


def _pairs(model: Model, seed_ids: TermSets) -> dict[tuple[int, int], float]:
    bags, directions = model.bags, model.directions.copy()
    directions[flatten(seed_ids)] = 0
    centres, tests = {}, {}
    for category, holds in enumerate(bags.holding(seed_ids).T):
        rows = np.flatnonzero(holds)
        rows = rows[np.linspace(0, len(rows), min(len(rows), MOST_DOCUMENTS), endpoint=False, dtype=int)]
        gists, held_out = unit(bags.weights[rows] @ directions), bags.held_out[rows]
        if min(held_out.sum(), (~held_out).sum()) >= FEWEST_DOCUMENTS:
            centres[category], tests[category] = gists[~held_out].mean(axis=0), gists[held_out]
    pairs = {}
    for a, b in combinations(centres, 2):
        axis = centres[a] - centres[b]
        pairs[a, b] = max(0.0, float(np.sign((tests[a] @ axis)[:, None] - tests[b] @ axis).mean()))
    return pairs
