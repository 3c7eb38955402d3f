"""The text's own topics, named or not. They know nothing of the categories, so an edit leaves them where they are."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from catelab.embedding.clustering import settled
from catelab.embedding.vectors import unit

SIZES = (4, 8, 16, 32, 64)
"""The text is cut into so many topics in turn, since nobody knows how broad a name will be."""

RESTARTS = 3
STEPS = 10
FITTED_DOCUMENTS = 10_000

SHARPNESS = 32
"""Log-odds for each unit of cosine between a document and a topic."""

SHRINKAGE = 10
"""Added to the diagonal of the covariance, in mean variances. Full whitening would amplify noise."""


@dataclass(frozen=True, eq=False)
class Whitening:
    """Turns TF-IDF means of word vectors into document vectors: centred, partly whitened and at length one."""

    centre: np.ndarray
    matrix: np.ndarray

    @classmethod
    def fit(cls, means: np.ndarray) -> Whitening:
        means = unit(means)
        centred = means - means.mean(axis=0)
        variances, axes = np.linalg.eigh(centred.T @ centred)
        # Turned back to the words' own axes, so that what was learned on one pass's vectors serves for the next.
        return cls(means.mean(axis=0), axes / np.sqrt(variances + SHRINKAGE * variances.mean() + 1e-9) @ axes.T)

    def __call__(self, means: np.ndarray) -> np.ndarray:
        return unit((unit(means) - self.centre) @ self.matrix)


@dataclass(frozen=True, eq=False)
class Topics:
    """Several spherical k-means clusterings of the document vectors, from coarse to fine."""

    whitening: Whitening
    centres: np.ndarray
    starts: np.ndarray  # clustering c has the centres from starts[c] to starts[c + 1]

    @classmethod
    def fit(cls, means: np.ndarray) -> Topics:
        whitening, random = Whitening.fit(means), np.random.default_rng(0)
        vectors, sizes = whitening(means), np.repeat(SIZES, RESTARTS).clip(max=len(means))
        centres = [settled(vectors, vectors[random.choice(len(vectors), size, replace=False)], STEPS) for size in sizes]
        return cls(whitening, np.vstack(centres), np.cumsum([0, *sizes]))

    def shares(self, vectors: np.ndarray) -> np.ndarray:
        """Topics by documents. Each clustering has an equal part of a document, which sums to one."""
        shares = (SHARPNESS * self.centres) @ vectors.T
        np.exp(shares, out=shares)
        for start, stop in pairwise(self.starts):
            shares[start:stop] *= 1 / (shares[start:stop].sum(axis=0) * (len(self.starts) - 1))
        return shares

    def nearest(self, shares: np.ndarray, size: int) -> np.ndarray:
        """Each document's topic in a clustering of one of the SIZES."""
        at = SIZES.index(size) * RESTARTS
        return shares[self.starts[at] : self.starts[at + 1]].argmax(axis=0)
