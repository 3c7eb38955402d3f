"""Guidance over the whole vocabulary, Eq. 4' of docs/method.md, and its exact solution.

    L = sum over words of  |x - u|^2 + mu |E x - g|^2

u is a word's direction as the text alone has it, x its guided one, E the categories' axes, and g the word's target.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.embedding import ridge
from catelab.embedding.exclusivity import exclusivity
from catelab.embedding.vectors import TermSets, unit

WEIGHT = 1 / 3
"""mu at the last iteration. Twice as much starts to cost general similarity."""

FULL_TARGET = 5
"""That of a word which only one category uses."""

SIBLING_PLACE = 0.2
"""Too low to be among a category's nearest words, and yet enough to tell its texts from the others'."""

PENALTY, STEPS = 9, 5


@dataclass(frozen=True, eq=False)
class Guidance:
    axes: np.ndarray  # E: categories by dimensions, with orthonormal rows
    targets: np.ndarray  # g: terms by categories
    weight: float  # mu

    def applied(self, vectors: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The x that minimise the loss: along the axes, part of the way to the target. Each row keeps its length."""
        directions, share = unit(vectors), float(self.weight / (1 + self.weight))
        moved = directions + share * (targets - directions @ self.axes.T) @ self.axes
        return unit(moved) * np.linalg.norm(vectors, axis=1, keepdims=True)


def guide(
    words: np.ndarray,
    centres: np.ndarray,
    weights: sparse.csr_array,
    leanings: np.ndarray,
    classes: np.ndarray,
    seed_ids: TermSets,
    rejected_ids: TermSets,
    belonging: np.ndarray,
    strength: float,
) -> Guidance:
    """Towards the categories that the `leanings` give the documents with these TF-IDF `weights`.

    `belonging` is terms by categories. A term at 0 ends no higher than SIBLING_PLACE on that category's axis,
    and a rejected one at zero.
    """
    left, _, right = np.linalg.svd(centres, full_matrices=False)
    axes, n = left @ right, len(centres)  # the orthonormal rows that are closest to the categories' centres
    places = unit(words) @ axes.T
    own = places / WEIGHT  # the text's say in where a word ends, on the targets' scale
    targets = FULL_TARGET * exclusivity(weights, classes, max(n, classes.max() + 1)).purity[:, :n]
    targets += places + _correction(weights, own + targets, leanings.T)
    targets -= (1 - belonging) * (own + targets - SIBLING_PLACE * (1 + WEIGHT) / WEIGHT).clip(0)
    for category, (seeds, rejected) in enumerate(zip(seed_ids, rejected_ids, strict=True)):
        targets[rejected, category] = -own[rejected, category].clip(0)
        targets[seeds] = FULL_TARGET * np.eye(n)[category]
    return Guidance(axes, targets, WEIGHT * strength)


def _correction(weights: sparse.csr_array, places: np.ndarray, leanings: np.ndarray) -> np.ndarray:
    """The small change of the words' places that makes each document's mean lean as the coder has it.

    Without it a category with many words of its own draws its neighbours' documents.
    """
    actual, wanted = (rows - rows.mean(axis=1, keepdims=True) for rows in (weights @ places, leanings))
    # At the same spread. The scale of least squares is smaller, and would draw narrow categories together.
    gap = wanted * np.linalg.norm(actual) / max(np.linalg.norm(wanted), 1e-9) - actual
    return ridge.improve([ridge.fast(weights)], gap, np.ones_like(gap), (0 * places, 0 * gap), PENALTY, STEPS)[0]
