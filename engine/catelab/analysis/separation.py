"""How well the categories hold on documents that guided nothing.

A category's separation is its first recall times its distinctness times its clarity: held_out.py has the three.
Arbitrary words of the same frequency are trained in the same way, and give the level to beat.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations, islice
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from catelab.analysis.held_out import FEWEST_HELD_OUT, Figures, figures, own_figures
from catelab.training.learning import begin_learning, classifiers, fitted, held_out, read
from catelab.training.model import Model
from catelab.training.seed_scores import Cues
from catelab.training.topics import Topics
from catelab.training.vectors import flatten

FEWEST_DOCUMENTS, MOST_DOCUMENTS = 3, 200
"""Of the held-out ones with a category's seeds, for its pairs."""

ARBITRARY_CATEGORIES = 24
"""Arbitrary sets are drawn until they have about this many categories between them."""

ARBITRARY_TERMS, MOST_ARBITRARY_SEEDS = 200, 10
"""Their seeds are drawn from so many content words, those that are most nearly as common as the real seeds."""

LUCK = 1.45
"""Standard errors. Arbitrary words get this far ahead of their like about one time in thirteen."""

_LEVELS: WeakKeyDictionary[Topics, dict[tuple[float, ...], np.ndarray]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Separation:
    """None stands where the text has too few documents."""

    overall: float | None
    arbitrary: float | None
    pairs: tuple[tuple[str, str, float], ...]  # how well each pair is told apart, the most overlapping first
    margin: float = 0.08  # how far from the arbitrary level a set of arbitrary words may land by luck

    @property
    def lead(self) -> int | None:
        """1 if the categories clearly beat arbitrary words, -1 if they clearly trail them, and otherwise 0."""
        if self.overall is None or self.arbitrary is None:
            return None
        return (self.overall > self.arbitrary + self.margin) - (self.overall < self.arbitrary - self.margin)

    @property
    def verdict(self) -> str:
        if self.overall is not None and self.arbitrary is None:
            return "When training ends, the categories are held against arbitrary words."
        return {
            None: "Separation can't be measured: it needs about 200 documents, so that some can be held out.",
            1: "The categories are better separated than arbitrary words would be.",
            -1: "The categories are less separated than arbitrary words would be. Try more specific seeds.",
            0: "Separation can't tell these categories from arbitrary words. That says little against them: in short "
            "texts, and with few or rare names, any word finds a topic. The lists and the coded texts will tell you.",
        }[self.lead]


def measure_separation(model: Model) -> Separation:
    """The level of arbitrary words takes a training of its own, and so waits for the last iteration."""
    if not model.labels or held_out(model).sum() < FEWEST_HELD_OUT:
        return Separation(None, None, ())
    own, pairs = _separations(model.derived(own_figures)), _pairs(fitted(model))
    if not model.finished or len(arbitrary := _arbitrary(fitted(model))) < 2:
        return Separation(float(own.mean()), None, pairs)
    error = arbitrary.std(ddof=1) * np.sqrt(1 / len(own) + 1 / len(arbitrary))
    return Separation(float(own.mean()), float(arbitrary.mean()), pairs, float(LUCK * error))


def _separations(found: Figures) -> np.ndarray:
    return found.first_recall * found.distinctness * found.uncapped_clarity


def _arbitrary(model: Model) -> np.ndarray:
    """The separations of arbitrary sets of the same shape. Most edits leave the shape, and so the level, as it was."""
    n_seeds = min(MOST_ARBITRARY_SEEDS, int(np.median([len(ids) for ids in model.seed_ids])))
    frequency = np.median([model.bags.frequency[ids].max() for ids in model.seed_ids]).clip(1)
    shape = min(len(model.labels), ARBITRARY_CATEGORIES), n_seeds, 2 ** round(np.log2(frequency)), model.learning_steps
    known = _LEVELS.setdefault(model.fitted_topics, {})
    if shape not in known:
        known[shape] = _train_arbitrary(model, *shape)
    return known[shape]


def _train_arbitrary(model: Model, set_size: int, n_seeds: int, frequency: float, steps: int) -> np.ndarray:
    eligible, random = ~model.corpus.is_stop, np.random.default_rng(0)
    eligible[flatten(model.seed_ids)] = False
    distances = np.abs(np.log((model.bags.frequency[eligible] + 1e-9) / frequency))
    if not len(alike := np.flatnonzero(eligible)[np.argsort(distances, kind="stable")[:ARBITRARY_TERMS]]):
        return np.empty(0)
    draws = random.choice(alike, (set_size * round(ARBITRARY_CATEGORIES / set_size), n_seeds))
    term_sets = [np.unique(draw).tolist() for draw in draws]
    documents, start = begin_learning(model, [Cues.of(terms) for terms in term_sets], [])
    classifier = next(islice(classifiers(documents, start, set_size), steps, None))
    return _separations(figures(model, classifier, term_sets, set_size))


def _pairs(model: Model) -> tuple[tuple[str, str, float], ...]:
    """Whether held-out documents lean to the right one of two categories once their seeds are hidden."""
    rows = np.flatnonzero(held_out(model))
    blinded = [
        _without(model, model.bags.weights[rows[holds][:MOST_DOCUMENTS]], ids)
        for ids, holds in zip(model.seed_ids, model.bags.holding(model.seed_ids)[rows].T, strict=True)
    ]
    margins = model.fitted_classifier.margins(read(model, sparse.vstack(blinded, format="csr")))
    hidden = np.split(margins, np.cumsum([each.shape[0] for each in blinded[:-1]], dtype=int), axis=1)
    measured = [at for at, own in enumerate(hidden) if own.shape[1] >= FEWEST_DOCUMENTS]
    pairs = [(model.labels[a], model.labels[b], _apart(hidden, a, b)) for a, b in combinations(measured, 2)]
    return tuple(sorted(pairs, key=lambda pair: pair[2]))


def _without(model: Model, weights: sparse.csr_array, seeds: list[int]) -> sparse.csr_array:
    terms = seeds + flatten([model.carriers.get(seed, []) for seed in seeds])
    weights.data[np.isin(weights.indices, terms)] = 0
    weights.data /= np.repeat(np.sqrt(weights.power(2).sum(axis=1)).clip(1e-9), np.diff(weights.indptr))
    return weights


def _apart(hidden: list[np.ndarray], first: int, second: int) -> float:
    own, other = (hidden[side][first] - hidden[side][second] for side in (first, second))
    return max(0.0, _lead(own, other))


def _lead(higher: np.ndarray, lower: np.ndarray) -> float:
    """How much oftener a value of the first is above one of the second than below it."""
    ordered = np.sort(lower)
    below = np.searchsorted(ordered, higher, "left") + np.searchsorted(ordered, higher, "right")
    return float(below.mean() / len(ordered) - 1) if len(ordered) else 0.0
