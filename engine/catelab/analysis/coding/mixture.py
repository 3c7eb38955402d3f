"""Seeded spherical k-means: groups of unit vectors, each held near where a prior puts it."""

from __future__ import annotations

import numpy as np

from catelab.training.vectors import unit

STEPS = 8
PRIOR_SHARE = 0.3
TEMPERATURE = 0.03


def fit_centres(
    vectors: np.ndarray,
    prior: np.ndarray,
    start: np.ndarray,
    size_weight: float = 0.0,
    teaches: np.ndarray | bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """The unit centres, and the offsets to add to `blend`: `size_weight` times the logarithm of each group's size.

    `prior` is rows by groups, on the scale of a cosine, and `start` is each row's first group. `teaches` says which
    rows may move which centres.
    """
    shares = np.eye(prior.shape[1], dtype=np.float32)[start]
    for _ in range(STEPS):
        centres, offsets = unit((shares * teaches).T @ vectors), size_weight * np.log1p(shares.sum(axis=0))
        scores = blend(vectors, centres, prior) + offsets
        shares = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(-1) / TEMPERATURE)
        shares /= shares.sum(axis=1, keepdims=True)
    return centres, offsets


def blend(vectors: np.ndarray, centres: np.ndarray, prior: np.ndarray) -> np.ndarray:
    return (1 - PRIOR_SHARE) * (vectors @ centres.T) + PRIOR_SHARE * prior


def leads(scores: np.ndarray) -> np.ndarray:
    """Each score less the best of the others in its row."""
    top = np.partition(scores, -2, axis=1)[:, -2:]
    return scores - np.where(scores == top[:, 1:], top[:, :1], top[:, 1:])
