"""How far apart the categories lie in the vectors, on texts that guided nothing. It says nothing of the codes.

A category is the held-out texts that hold its name, with all seeds hidden. A pair's separation is d / (d + v), where
d is the squared distance between the two groups' centres, and v that of a text from its own centre. The names' own
vectors have no part in it, since the passes let a rare name learn its texts by heart.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from catelab.coder.coder import coder_of
from catelab.coder.learning import held_out
from catelab.coder.siblings import belonging
from catelab.embedding.bags import HELD_OUT
from catelab.embedding.model import Model
from catelab.embedding.vectors import flatten, unit

FEWEST_TEXTS, ENOUGH_TEXTS, MOST_TEXTS = 5, 15, 300
"""Of a category's held-out ones. Where its name has not enough, those with any of its seeds stand in."""

ALIKE = 0.05
"""Two categories under this before guidance, with enough texts each, are the same thing, unless they are siblings."""

MEANING = (
    "How far apart the categories lie in the vectors, measured on texts that guided nothing, with the seeds hidden. "
    "0 is one and the same thing, 0.1 is usual for close neighbours, and 0.4 for a newspaper's sections. "
    "It doesn't judge the codes."
)
UNMEASURED = f"Separation needs two categories whose seeds are each in about {HELD_OUT * FEWEST_TEXTS} texts."


@dataclass(frozen=True)
class Separation:
    overall: float | None  # the mean over the pairs; None without any
    pairs: tuple[tuple[str, str, float], ...]  # the most overlapping first
    alike: tuple[tuple[str, str], ...] = ()
    measure: str = "codes"  # as formats 1 to 3 had it, which can't be held against today's


class _Texts(NamedTuple):
    size: int
    centre: np.ndarray
    variance: float

    @classmethod
    def of(cls, vectors: np.ndarray) -> _Texts:
        return cls(len(vectors), vectors.mean(axis=0), float(vectors.var(axis=0, ddof=1).sum()))


def measure_separation(model: Model) -> Separation:
    groups, unguided = _held_out_texts(model, model.unit_words), _held_out_texts(model, unit(model.words))
    pairs, alike = [], []
    for a, b in combinations(groups, 2):
        pairs.append((model.labels[a], model.labels[b], _apart(groups[a], groups[b])))
        is_sure = min(groups[a].size, groups[b].size) >= ENOUGH_TEXTS
        if is_sure and _apart(unguided[a], unguided[b]) < ALIKE and not _are_siblings(model, a, b):
            alike.append(pairs[-1][:2])
    overall = float(np.mean([apart for *_, apart in pairs])) if pairs else None
    return Separation(overall, tuple(sorted(pairs, key=lambda pair: pair[2])), tuple(alike), "vectors")


def _are_siblings(model: Model, a: int, b: int) -> bool:
    return any(model.derived(belonging)[model.seed_ids[one], other].mean() < 1 / 2 for one, other in ((a, b), (b, a)))


def _held_out_texts(model: Model, words: np.ndarray) -> dict[int, _Texts]:
    """By category, each as the mean of its other words. The name's texts stay the same whatever is edited."""
    if len(model.labels) < 2:
        return {}
    cues, is_held_out = coder_of(model).classifier.cues, held_out(model)
    seeds = flatten(model.seed_ids)
    words = words.copy()
    words[np.any([cue.forms for cue in cues.categories], axis=0)] = 0
    words[flatten([model.carriers.get(seed, []) for seed in seeds])] = 0
    found = []
    for all_seeds, name in zip(cues.categories, cues.names, strict=True):
        named, seeded = (cue.rows[is_held_out[cue.rows]][:MOST_TEXTS] for cue in (cues.each[name], all_seeds))
        means = model.bags.weights[named if len(named) >= ENOUGH_TEXTS else seeded] @ words
        found.append(unit(means[means.any(axis=1)]))
    return {at: _Texts.of(own) for at, own in enumerate(found) if len(own) >= FEWEST_TEXTS}


def _apart(first: _Texts, second: _Texts) -> float:
    by_chance = first.variance / first.size + second.variance / second.size
    between = max(0.0, float(np.sum((first.centre - second.centre) ** 2)) - by_chance)
    return between / (between + (first.variance + second.variance) / 2 + 1e-12)
