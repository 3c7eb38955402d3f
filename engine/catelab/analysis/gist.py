"""A document's gist, the direction of its mean word vector, and linear discriminants over gists."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.progress import Progress, silent
from catelab.training.model import Model
from catelab.training.vectors import unit

# Each is added to the diagonal of a covariance, in mean variances. Light shrinkage fits the noise of self-training.
WHITENING_SHRINKAGE = 4
DISCRIMINANT_SHRINKAGE = 2


@dataclass(frozen=True, eq=False)
class Gist:
    """Turns TF-IDF rows into mean word vectors, centred and partly whitened."""

    directions: np.ndarray
    centre: np.ndarray
    whitener: np.ndarray

    @classmethod
    def fit(cls, weights: sparse.csr_array, directions: np.ndarray, hidden: list[int]) -> tuple[Gist, np.ndarray]:
        """Also returns the gists of the rows. The `hidden` terms add nothing to a gist."""
        directions = directions.copy()
        directions[hidden] = 0
        means = unit(weights @ directions)
        centred = means - means.mean(axis=0)
        variances, axes = np.linalg.eigh(_shrunk(centred.T @ centred, WHITENING_SHRINKAGE))
        whitener = axes / np.sqrt(variances)
        return cls(directions, means.mean(axis=0), whitener), unit(centred @ whitener)

    def of(self, weights: sparse.csr_array) -> np.ndarray:
        return unit((unit(weights @ self.directions) - self.centre) @ self.whitener)


@dataclass(frozen=True, eq=False)
class Discriminant:
    axes: np.ndarray  # dimensions by categories
    offsets: np.ndarray

    def __call__(self, gists: np.ndarray) -> np.ndarray:
        return gists @ self.axes + self.offsets

    def times(self, factor: float) -> Discriminant:
        return Discriminant(factor * self.axes, factor * self.offsets)


def discriminate(gists: np.ndarray, membership: np.ndarray) -> Discriminant:
    """Fisher's direction for each column of row weights, scaled so that the scores have a spread of one."""
    sums = gists.T @ membership
    means = sums / membership.sum(axis=0).clip(1)
    weighted = gists * np.sqrt(membership.sum(axis=1, keepdims=True))
    within = weighted.T @ weighted - sums @ means.T
    axes = unit(np.linalg.solve(_shrunk(within, DISCRIMINANT_SHRINKAGE), means).T).T
    scores = gists @ axes
    return Discriminant(axes, -scores.mean(axis=0)).times(1 / spread(scores))


def spread(scores: np.ndarray) -> float:
    return float(np.sqrt(scores.var(axis=0).mean())) or 1.0


def _shrunk(scatter: np.ndarray, shrinkage: float) -> np.ndarray:
    mean_variance = np.abs(scatter.diagonal()).mean() + np.float32(1e-9)
    return scatter + shrinkage * mean_variance * np.eye(len(scatter), dtype=scatter.dtype)


def document_gists(model: Model, progress: Progress = silent) -> np.ndarray:
    """A row for each document, to compare them by. Trained document vectors learn too little from short texts."""
    gist = Gist.fit(model.bags.weights, model.directions, hidden=[])[0]
    batches = model.bags.batches(model.corpus.tokens, model.corpus.offsets, progress)
    return np.concatenate([gist.of(each) for each in batches])
