"""Scoring documents against categories from word vectors and seeds alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.training.bags import Bags
from catelab.training.vectors import unit

ROUNDS = 6


@dataclass(frozen=True, eq=False)
class Coder:
    """A score is the sum of what a document's words say one by one, and what their mean vector says."""

    word_weights: np.ndarray  # terms by categories
    directions: np.ndarray  # terms by dimensions
    centroids: np.ndarray  # categories by dimensions
    offset: np.ndarray  # by category
    members: np.ndarray  # by row of the sample: the category it clearly belongs to, or -1

    def scores(self, weights: sparse.csr_array) -> np.ndarray:
        return weights @ self.word_weights + unit(weights @ self.directions) @ self.centroids.T + self.offset


def fit_coder(bags: Bags, words: np.ndarray, anchors: np.ndarray, seed_ids: list[list[int]]) -> Coder:
    n = len(seed_ids)
    mass = bags.weights.sum(axis=0)
    mean = mass @ unit(words) / mass.sum()
    directions = unit(unit(words) - mean)
    anchors = unit(np.stack([directions[ids].mean(axis=0) for ids in seed_ids]))
    lexical = np.square(np.square((directions @ anchors.T).clip(0)))
    seeded = bags.weights @ lexical
    scale = 0.4 / ((seeded - seeded.mean(axis=0)).std() + 1e-9)
    features = unit(bags.weights @ directions)
    holding = bags.holding(seed_ids)
    scores = seeded
    for _ in range(ROUNDS):
        chosen = scores.argmax(axis=1)[:, None] == np.arange(n)
        for k in range(n):
            spies = scores[holding[:, k] & chosen[:, k], k]
            chosen[:, k] &= scores[:, k] >= (np.quantile(spies, 0.1) if len(spies) else 0)
        centroids = unit(chosen.T.astype(np.float32) @ (features - features.mean(axis=0)))
        dense = features @ centroids.T
        spread = (dense - dense.mean(axis=0)).std() + 1e-9
        offset = -dense.mean(axis=0) / spread
        scores = scale * seeded + dense / spread + offset
    return Coder(scale * lexical, directions, centroids / spread, offset, np.where(chosen.any(1), chosen.argmax(1), -1))
