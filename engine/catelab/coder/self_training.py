"""Learning all the words of a category from the texts that it has so far, which in turn finds it more."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.coder.documents import Documents
from catelab.embedding import ridge

PENALTY, SOLVER_STEPS, VECTOR_WEIGHT = 2.5, 3, 0.3

SURE = 4.0
"""The margin from which a text teaches fully."""


@dataclass(frozen=True, eq=False)
class Regression:
    """Predicts 0 for a typical outsider, and 1 for a typical member."""

    of_terms: np.ndarray  # terms by columns
    of_vector: np.ndarray
    offsets: np.ndarray

    def predict(self, documents: Documents) -> np.ndarray:
        return documents.sums(self.of_terms) + self.of_vector.T @ documents.vectors.T + self.offsets


class SelfTraining:
    """Weighted ridge regression, which each step carries on from where the last one left it."""

    def __init__(self, sample: Documents, n_columns: int) -> None:
        self._features = sample.fast_weights, np.float32(VECTOR_WEIGHT) * sample.vectors
        n_features = sum(block.shape[1] for block in self._features)
        self._fit = np.zeros((n_features, n_columns), np.float32), np.zeros((len(sample), n_columns), np.float32)
        squares = sample.weights.power(2)
        self._leverage = squares @ (1 / (PENALTY + squares.sum(axis=0)))

    def step(self, margins: np.ndarray) -> tuple[Regression, np.ndarray]:
        """From columns by texts, above zero for a member. Also returns each text's prediction had it been left out."""
        members = (margins > 0).astype(np.float32)
        inside = members.sum(axis=1, keepdims=True).clip(1)
        outside = (members.shape[1] - inside).clip(1)
        # A small category gets half of the way to an equal voice.
        weights = (1 + members * (np.sqrt(outside / inside) - 1)) * (np.abs(margins) / np.float32(SURE)).clip(max=1)
        targets = members - _dots(weights, members) / weights.sum(axis=1, keepdims=True).clip(1)
        self._fit = ridge.improve(self._features, targets.T.copy(), weights.T.copy(), self._fit, PENALTY, SOLVER_STEPS)
        # A text's rare words vouch for the code that it already has.
        predicted = self._fit[1].T.copy()
        predicted -= self._leverage * weights * (targets - predicted)
        among_members = _dots(predicted, members)
        low = (predicted.sum(axis=1, keepdims=True) - among_members) / outside
        spans = (among_members / inside - low).clip(0.01)
        of_terms, of_vector = np.split(self._fit[0] / spans.T, [self._features[0].shape[1]])
        return Regression(of_terms, np.float32(VECTOR_WEIGHT) * of_vector, -low / spans), (predicted - low) / spans


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", first, second)[:, None]
