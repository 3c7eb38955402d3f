"""How narrow a term's meaning is. Kappa alone says mostly how rare the term is: docs/method.md has the reason."""

from __future__ import annotations

import numpy as np

from catelab.embedding import ridge
from catelab.embedding.bags import Bags
from catelab.embedding.model import Model, before_guidance
from catelab.embedding.vectors import unit

LEAST_FOCUS = 0.01
"""Bands are multiples of a name's specificity, so none may be zero."""

LEAST_VARIANCE = 0.01
"""Of an axis, in mean variances. A small vocabulary leaves some axes empty."""


@before_guidance
def specificities(model: Model) -> np.ndarray:
    """By term: its focus times the root of its concentration. It reads unguided vectors, so the seeds don't move it."""
    # Theorem 1's kappa is that of a unit vector. Ours have a length, which Eqs. 6 and 7 can't tell from kappa.
    concentration = model.trained.kappa * np.linalg.norm(model.trained.word, axis=1)
    return focus(model.bags, model.directions) * np.sqrt(concentration)


def focus(bags: Bags, directions: np.ndarray) -> np.ndarray:
    """By term: its mean cosine with the documents that use it, each counted by the term's weight there."""
    words = _whitened(directions, bags.mass)
    weights = ridge.fast(bags.weights)
    totals = np.einsum("ij,ij->i", words, weights.T @ unit(weights @ words))
    seen = bags.mass > 0
    means = totals / np.where(seen, bags.mass, 1)
    # A term that the sample of a large corpus missed is taken to be like most others. Stop words stay at the floor.
    means[bags.usable & ~seen] = np.median(means[seen]) if seen.any() else 0
    return means.clip(LEAST_FOCUS)


def _whitened(directions: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Or a word would seem focused just for belonging to one of the few largest topics."""
    variances, axes = np.linalg.eigh((directions.T * mass) @ directions)
    return unit(directions @ (axes / np.sqrt(variances.clip(LEAST_VARIANCE * variances.mean() + 1e-9))))
