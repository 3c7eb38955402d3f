"""Spherical k-means, for the text's topics, for themes, subtopics and senses."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from catelab.embedding.vectors import unit
from catelab.errors import InputError


def spherical_kmeans(vectors: np.ndarray, k: int, seed: int = 0, restarts: int = 5) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's cluster, and the unit centres, of the restart with the highest total cosine."""
    if not 1 <= k <= len(vectors):
        raise InputError(f"{len(vectors):,} documents can't form {k:,} clusters. Ask for 1 to {len(vectors):,}.")
    vectors, random = unit(vectors), np.random.default_rng(seed)
    tries = [settled(vectors, _spread_out(vectors, k, random)) for _ in range(restarts)]
    centres = max(tries, key=lambda centres: (vectors @ centres.T).max(axis=1).sum())
    return (vectors @ centres.T).argmax(axis=1), centres


def settled(vectors: np.ndarray, centres: np.ndarray, steps: int = 100) -> np.ndarray:
    """The centres once they stop moving, or after so many steps. One that no vector is nearest to stays."""
    for _ in range(steps):
        sums = membership((vectors @ centres.T).argmax(axis=1), len(centres)) @ vectors
        before, centres = centres, np.where(sums.any(axis=1, keepdims=True), unit(sums), centres)
        if np.array_equal(before, centres):
            break
    return centres


def membership(clusters: np.ndarray, k: int) -> sparse.csc_array:
    """Clusters by documents: 1 where the document is in the cluster."""
    n = len(clusters)
    return sparse.csc_array((np.ones(n, np.float32), clusters, np.arange(n + 1)), (k, n))


def _spread_out(vectors: np.ndarray, k: int, random: np.random.Generator) -> np.ndarray:
    """k-means++: each further centre is drawn by its cosine distance from those before."""
    chosen, distances = [], np.full(len(vectors), 2.0)
    for _ in range(k):
        chosen.append(random.choice(len(vectors), p=distances / distances.sum()))
        distances = np.minimum(distances, 1 - vectors @ vectors[chosen[-1]]).clip(1e-12)
    return vectors[chosen]
