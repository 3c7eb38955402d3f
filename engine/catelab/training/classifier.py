"""The categories as a classifier of documents, and the iteration that improves it. The equations are docs/method.md's.

Each iteration takes the documents that the last one was sure of, learns all their words, and judges every document
again. The seeds keep a say, so that a category can't wander off.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from catelab.training import ridge
from catelab.training.seed_scores import Documents, SeedScores

SEED_SCALE = 1 / 3
"""Brings the seeds' margins, which are logarithms of rates, to the scale of the learned ones."""

SEED_SAY = 0.11
"""The seeds' share of a margin. A category that goes by its words has nearly three times as much."""

LINE, OTHERS_LINE = 0.42, 0.2
"""How far from an outsider's prediction to a member's a category begins, and how much further if all is Other.

Many seeds earn half of that back.
"""

SURE = 0.46
"""The margin from which a document teaches fully."""

ODDS = 8.0
"""Log-odds for each unit of margin."""

VECTOR_WEIGHT = 0.3
PENALTY, STEPS = 2.5, 4

CUT_OFF = 0.05
"""What is left of a margin's distance from one when a document finds no room."""


@dataclass(frozen=True, eq=False)
class Classifier:
    seeds: SeedScores
    seed_say: np.ndarray  # by category; 1 at iteration 0
    coefficients: np.ndarray  # the terms and then the dimensions of the document vector, by categories
    lines: np.ndarray
    spans: np.ndarray  # how much higher a typical member's prediction is than a typical outsider's
    cutoffs: np.ndarray  # the least score by words of a member, where a category has outgrown its room

    @classmethod
    def of(cls, seeds: SeedScores, n_dimensions: int) -> Classifier:
        """The seeds alone."""
        ones = np.ones(len(seeds.room), np.float32)
        coefficients = np.zeros((len(seeds.neighbours) + n_dimensions, len(ones)), np.float32)
        return cls(seeds, ones, coefficients, 0 * ones, ones, -np.inf * ones)

    @property
    def lexical(self) -> np.ndarray:
        return self.seeds.lexical[: len(self.lines)]

    @property
    def word_weights(self) -> np.ndarray:
        """Terms by categories: roughly what a term adds to a document's margin."""
        neighbours = self.seeds.neighbours[:, : len(self.lines)]
        learned = self.coefficients[: len(neighbours)] / self.spans
        return self.seed_say * neighbours / neighbours.max(axis=0).clip(1e-9) + (1 - self.seed_say) * learned

    def margins(self, documents: Documents) -> np.ndarray:
        """Categories by documents: above zero inside the category."""
        by_seeds = self.seeds.read(documents)
        of_terms, of_vector = np.split(self.coefficients, [documents.weights.shape[1]])
        predicted = documents.weights @ of_terms + documents.vectors @ (np.float32(VECTOR_WEIGHT) * of_vector)
        margins = self.blended(by_seeds.margins, predicted.T)
        # Eq. I. What is cut off stays nearer to this category than to an unrelated one.
        beyond = np.float32(SEED_SCALE) * (by_seeds.by_words - self.cutoffs[:, None])
        return np.minimum(margins, np.maximum(beyond, (margins - 1) * np.float32(CUT_OFF)))

    def blended(self, by_seeds: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        """Eq. H."""
        say, learned = self.seed_say[:, None], (predicted - self.lines[:, None]) / self.spans[:, None]
        return say * np.float32(SEED_SCALE) * by_seeds + (1 - say) * learned


class SelfTraining:
    """Goes on from a classifier. Categories compete in sets of `set_size`, so that several sets can learn at once."""

    def __init__(self, documents: Documents, start: Classifier, set_size: int | None = None) -> None:
        self._state, self._set_size = start, set_size or len(start.lines)
        self._features = ridge.fast(documents.weights), np.float32(VECTOR_WEIGHT) * documents.vectors
        self._by_seeds = start.seeds.read(documents)
        self._fitted = ridge.predict(self._features, start.coefficients)
        self._claims = claims(start.blended(self._by_seeds.margins, self._fitted.T), self._set_size)
        squares = documents.weights.power(2)
        self._leverage = squares @ (1 / (PENALTY + squares.sum(axis=0)))

    @property
    def classifier(self) -> Classifier:
        """A category learns its whole neighbourhood, and keeps as much of it as its seeds have room for."""
        cutoffs = np.full(len(self._claims), -np.inf, np.float32)
        for at, room in enumerate(self._state.seeds.room):
            own = self._by_seeds.by_words[at, self._claims[at] > 0]
            if (surplus := len(own) - int(room * self._claims.shape[1]) - 1) > 0:
                cutoffs[at] = np.partition(own, surplus)[surplus]
        return replace(self._state, cutoffs=cutoffs)

    def iterate(self) -> None:
        """Eq. G."""
        held, old = self._claims, self._state
        members = (held > 0).astype(np.float32)
        inside = members.sum(axis=1, keepdims=True).clip(1)
        outside = (members.shape[1] - inside).clip(1)
        # A small category gets half of the way to an equal voice.
        voices = 1 + members * (np.sqrt(outside / inside) - 1)
        weights = voices * (np.abs(held) / SURE).clip(max=1)
        targets = members - (weights * members).sum(axis=1, keepdims=True) / weights.sum(axis=1, keepdims=True).clip(1)
        coefficients, self._fitted = ridge.improve(
            self._features, targets.T.copy(), weights.T.copy(), (old.coefficients, self._fitted), PENALTY, STEPS
        )
        # A document's rare words vouch for the code that it already has, so it is judged as if it had been left out.
        predicted = self._fitted.T.copy()
        predicted -= self._leverage * weights * (targets - predicted)
        low = (predicted * (1 - members)).sum(axis=1) / outside[:, 0]
        spans = ((predicted * members).sum(axis=1) / inside[:, 0] - low).clip(0.01)
        unnamed = 1 - members.mean() * self._set_size
        self._state = replace(
            old,
            seed_say=SEED_SAY * (1 + 2 * old.lexical),
            coefficients=coefficients,
            lines=low + (LINE + OTHERS_LINE * (unnamed - old.seeds.breadth / 2)) * spans,
            spans=spans,
        )
        self._claims = claims(self._state.blended(self._by_seeds.margins, predicted), self._set_size)


def claims(margins: np.ndarray, set_size: int) -> np.ndarray:
    """Each margin less the best of the others in its set, or less zero, which is Other's: above zero for the winner."""
    sets = margins.reshape(len(margins) // set_size, set_size, margins.shape[1])
    best = sets.max(axis=1, keepdims=True)
    is_best = sets == best
    second = np.where(is_best, 0, sets).max(axis=1, keepdims=True)
    return (sets - np.where(is_best, second, best).clip(0)).reshape(margins.shape)


def codes_of(margins: np.ndarray) -> np.ndarray:
    """Each document's main category, or -1 for Other."""
    return np.where(margins.max(axis=0) > 0, margins.argmax(axis=0), -1)
