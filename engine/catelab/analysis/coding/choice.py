"""Which of the categories a document is nearest to, whether or not it belongs to any.

Self-training confirms its own mistakes, because a document's words vouch for the code that it already has. So the
clear cases teach a ridge regression over all words, and the close calls, which taught it nothing, get a second opinion.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.analysis.gist import Discriminant, spread

CLOSE_CALLS = 0.3
"""The share of each category's documents, those with the least lead, that don't teach."""

SECOND_OPINION = 0.6
"""The regression's share of the final score."""

SIZE_WEIGHT = 0.15
"""For the logarithm of a category's size. Without it, a small category collects the strays of the large ones."""

RIDGE, RIDGE_STEPS = 2, 5

Regression = Callable[[sparse.csr_array, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Choice:
    word_weights: np.ndarray  # terms by categories
    by_gist: Discriminant

    def __call__(self, weights: sparse.csr_array, gists: np.ndarray) -> np.ndarray:
        return weights @ self.word_weights + self.by_gist(gists)

    def refined(self, weights: sparse.csr_array, gists: np.ndarray, allowed: np.ndarray, regress: Regression) -> Choice:
        """`allowed` is terms by categories, and 0 for rejected terms."""
        scores = self(weights, gists)
        if scores.shape[1] == 1:
            return self
        scale, sizes = spread(scores), np.float32(0)
        for _ in range(3):
            sizes = SIZE_WEIGHT * scale * np.log1p(_winners(scores + sizes).sum(axis=0))
        second = regress(weights, _clear_cases(scores + sizes))
        second = np.where(allowed, second, second.clip(max=0)) * scale / spread(weights @ second)
        first = Discriminant(self.by_gist.axes, self.by_gist.offsets + sizes).times(1 - SECOND_OPINION)
        return Choice((1 - SECOND_OPINION) * self.word_weights + SECOND_OPINION * second, first)


def _winners(scores: np.ndarray) -> np.ndarray:
    return np.eye(scores.shape[1], dtype=np.float32)[scores.argmax(axis=1)]


def _clear_cases(scores: np.ndarray) -> np.ndarray:
    """Rows by categories: each row's weight as a teacher. Small categories get part of the way to an equal voice."""
    winners, leads = _winners(scores), np.diff(np.partition(scores, -2, axis=1)[:, -2:], axis=1)
    bars = [np.quantile(leads[own > 0], CLOSE_CALLS) if own.any() else 0 for own in winners.T]
    return winners * (leads >= bars) / np.sqrt(winners.sum(axis=0).clip(1) / winners.sum(axis=0).mean())


def ridge(weights: sparse.csr_array, teachers: np.ndarray) -> np.ndarray:
    """Terms by categories. A few steps serve as well as the exact solution."""
    from scipy.sparse.linalg import lsqr  # slow to import, and `catelab terms` never gets here

    voices = teachers.sum(axis=1)
    rows = np.flatnonzero(voices)
    roots = np.sqrt(voices[rows, None])
    design = sparse.diags_array(roots[:, 0]) @ weights[rows]
    targets = (teachers[rows] / roots - roots * teachers.sum(axis=0) / voices.sum()).astype(np.float32)
    solutions = [lsqr(design, target, damp=RIDGE**0.5, iter_lim=RIDGE_STEPS)[0] for target in targets.T]
    return np.column_stack(solutions).astype(np.float32)
