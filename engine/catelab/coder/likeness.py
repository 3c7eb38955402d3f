"""Carrying each answer over to the texts that are like its own (Eq. F)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from catelab.coder.documents import Documents

WORDS_SAY, TOPICS_SAY = 0.5, 4.0
"""In the likeness of two texts, beside their vectors. Topic shares are short vectors, so they need more."""

TRUST_VARIANCE, LEAST_TRUST = 0.2, 0.25
"""Of the factor on the margins so far. Below zero, a category would take the texts that are farthest from it."""

SOLVER_STEPS = 60


@dataclass(frozen=True, eq=False)
class Likeness:
    """Logistic regression on the margins so far and on what they get wrong, each category from its own answers."""

    trust: np.ndarray  # by category, as a column
    of_terms: np.ndarray  # terms by categories
    of_vector: np.ndarray  # categories by dimensions
    of_topics: np.ndarray

    @classmethod
    def fit(
        cls,
        documents: Documents,
        truth: np.ndarray,
        margins: np.ndarray,
        variances: np.ndarray,
        slopes: np.ndarray,
        offsets: np.ndarray,
    ) -> tuple[Likeness, np.ndarray]:
        """Solved in the dual, with a weight for each answer. Also returns each margin without its own answer's."""
        from scipy.optimize import Bounds, minimize  # slow to import

        weights, vectors, topics = documents.weights, documents.vectors, documents.topics
        kernel = vectors @ vectors.T + WORDS_SAY * (weights @ weights.T).toarray() + TOPICS_SAY * topics.T @ topics
        known, is_yes = ~np.isnan(truth), truth > 0

        def split(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            columns = flat.reshape(len(truth), -1).astype(np.float32)
            return columns[:, :1], columns[:, 1:] * known

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            trust, duals = split(flat)
            moves = duals @ kernel
            odds = slopes * (trust * margins + moves) + offsets
            errors = known * slopes * (expit(odds) - is_yes)
            by_answer = known * (np.logaddexp(0, odds) - is_yes * odds) + duals * moves / variances / 2
            value = by_answer.sum(dtype=float) + np.sum((trust - 1) ** 2) / TRUST_VARIANCE / 2
            by_trust = np.sum(errors * margins, axis=1, keepdims=True) + (trust - 1) / TRUST_VARIANCE
            return value, np.hstack([by_trust, known * ((errors + duals / variances) @ kernel)]).ravel()

        is_trust = np.tile(np.arange(1 + len(documents)) == 0, len(truth))
        bounds, options = Bounds(np.where(is_trust, LEAST_TRUST, -np.inf)), {"maxiter": SOLVER_STEPS}
        trust, duals = split(minimize(loss, 1.0 * is_trust, jac=True, bounds=bounds, options=options).x)
        fitted = cls(trust, WORDS_SAY * (duals @ weights).T, duals @ vectors, TOPICS_SAY * duals @ topics.T)
        return fitted, trust * margins + duals @ kernel - duals * kernel.diagonal()

    def margins(self, so_far: np.ndarray, documents: Documents) -> np.ndarray:
        """Both are categories by documents."""
        moves = documents.sums(self.of_terms) + self.of_vector @ documents.vectors.T + self.of_topics @ documents.topics
        return self.trust * so_far + moves
