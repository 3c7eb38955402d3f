"""How well the categories are told apart, on evidence that guidance never saw.

Take the documents that hold a seed, among those held out of guidance, and hide every seed. For each pair of
categories, ask whether the mean vector of the remaining words leans towards the seed that was there. The area under
that ROC curve, stretched so that chance is 0 and perfect is 1, is the pair's separation. Arbitrary words of the same
frequency, tested the same way, give the level to beat.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from catelab.training.model import Model, TermSets, flatten
from catelab.training.vectors import unit

FEWEST_DOCUMENTS = 3
MOST_DOCUMENTS = 200
ARBITRARY_SETS = 5


@dataclass(frozen=True)
class Separation:
    """None stands where there is one category only, or too few documents hold the seeds."""

    overall: float | None
    arbitrary: float | None
    pairs: tuple[tuple[str, str, float], ...]  # the most overlapping first

    @property
    def verdict(self) -> str:
        if self.overall is None or self.arbitrary is None:
            return "Separation can't be measured: it needs two categories whose seeds occur in enough documents."
        if self.overall > self.arbitrary + 0.05:
            return "The categories are better separated than arbitrary words would be."
        return "The categories are no better separated than arbitrary words would be."


def measure_separation(model: Model) -> Separation:
    pairs = _pairs(model, model.seed_ids)
    random = np.random.default_rng(0)
    arbitrary = [value for _ in range(ARBITRARY_SETS) for value in _pairs(model, _look_alikes(model, random)).values()]
    named = sorted(((model.labels[a], model.labels[b], value) for (a, b), value in pairs.items()), key=lambda p: p[2])
    return Separation(_mean(list(pairs.values())), _mean(arbitrary), tuple(named))


def _mean(values: list[float]) -> float | None:
    return float(np.mean(values)) if values else None


def _look_alikes(model: Model, random: np.random.Generator) -> TermSets:
    """For each seed, a random content word of about its frequency."""
    counts = model.corpus.counts
    candidates = np.setdiff1d(np.flatnonzero(~model.corpus.is_stop), flatten(model.seed_ids))
    if not len(candidates):
        return []
    candidates = candidates[np.argsort(counts[candidates], kind="stable")]
    places = [np.searchsorted(counts[candidates], counts[ids]) for ids in model.seed_ids]
    return [candidates[(at + random.integers(-40, 41, len(at))).clip(0, len(candidates) - 1)].tolist() for at in places]


def _pairs(model: Model, seed_ids: TermSets) -> dict[tuple[int, int], float]:
    if len(seed_ids) < 2:
        return {}
    holding, directions = model.bags.holding(seed_ids) & model.bags.held_out[:, None], model.directions
    anchors = unit(np.stack([directions[ids].mean(axis=0) for ids in seed_ids]))
    visible = np.ones(len(directions), np.float32)
    visible[flatten(seed_ids)] = 0
    rows = [np.flatnonzero(column)[:MOST_DOCUMENTS] for column in holding.T]
    leanings = [unit(model.bags.weights[own].multiply(visible) @ directions) @ anchors.T for own in rows]
    pairs = {}
    for a, b in combinations(range(len(rows)), 2):
        if min(len(rows[a]), len(rows[b])) >= FEWEST_DOCUMENTS:
            first, second = (leanings[side][:, a] - leanings[side][:, b] for side in (a, b))
            pairs[a, b] = max(0.0, float(np.sign(first[:, None] - second).mean()))
    return pairs
