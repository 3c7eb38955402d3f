"""Seeded spherical k-means on the encoder's vectors: a cluster for each category, and unnamed ones for the rest."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.coder.documents import Documents
from catelab.embedding.vectors import unit

STEPS, TEMPERATURE, NAME_SHARE = 8, 0.03, 0.2

LEVELS = (0.2, 0.8)
"""A broad name, and a narrow one, claims the texts whose cosine is this share of its closest texts'."""

FEWEST_UNNAMED, MORE_UNNAMED = 4, 100
"""Clusters. The further ones come with the cube of the share of the texts that no name claims."""


@dataclass(frozen=True, eq=False)
class Mixture:
    centres: np.ndarray  # the categories', and then the unnamed clusters'
    levels: np.ndarray  # by category: what an unnamed cluster has for a cosine, for the texts that are nearest to it

    @classmethod
    def fit(cls, vectors: np.ndarray, closeness: np.ndarray, narrowness: np.ndarray) -> Mixture:
        """`closeness` is names by texts."""
        n, top = len(closeness), np.quantile(closeness, 0.995, axis=1)
        levels = (np.interp(narrowness, (0, 1), LEVELS) * top).astype(np.float32)
        unclaimed = (closeness <= levels[:, None]).all(axis=0)
        n_unnamed = FEWEST_UNNAMED + int(MORE_UNNAMED * unclaimed.mean() ** 3)
        founders = np.random.default_rng(0).choice(np.flatnonzero(unclaimed | ~unclaimed.any()), n_unnamed)
        start = np.where(unclaimed, n + (vectors[founders] @ vectors.T).argmax(axis=0), closeness.argmax(axis=0))
        shares = (np.arange(n + n_unnamed)[:, None] == start).astype(np.float32)
        for _ in range(STEPS):
            shares[n:] *= unclaimed  # or an unnamed cluster would grow into a part of a broad category
            mixture = cls(unit(shares @ vectors), levels)
            scores = mixture._scores(mixture.centres @ vectors.T, closeness)
            # Among narrow names, a large cluster is a vague one that is swallowing its neighbours.
            sizes = shares[:n].sum(axis=1) + 1
            scores[:n] -= (TEMPERATURE * narrowness * np.log(sizes / sizes.mean()))[:, None]
            shares = np.exp((scores - scores.max(axis=0)).clip(-1) / np.float32(TEMPERATURE))
            shares /= shares.sum(axis=0)
        return mixture

    def leads(self, documents: Documents, closeness: np.ndarray, by_clause: np.ndarray) -> np.ndarray:
        """Categories by documents: above zero for a text's best cluster, and for any that wins one of its clauses."""
        assert documents.encodings
        _, clauses, starts = documents.encodings
        whole = self._scores(self.centres @ documents.vectors.T, closeness)
        alone = self._scores(unit(self.centres[:, : clauses.shape[1]]) @ clauses.T, by_clause)
        leads, n = _leads(whole), len(self.levels)
        # A text's main category owes its lead to some other clause, so it can't use that against this one.
        whole[:n] -= leads[:n].clip(0)
        won = np.maximum.reduceat(_leads((alone + whole[:, documents.encodings.owners]) / 2)[:n], starts[:-1], axis=1)
        # A clause adds a category if it leads by the category's cosine with the text's main one.
        kinship = (self.centres[:n] @ self.centres.T).clip(0)[:, leads.argmax(axis=0)]
        return np.maximum(leads[:n], won - kinship * (leads[:n] < 0))

    def _scores(self, cosines: np.ndarray, closeness: np.ndarray) -> np.ndarray:
        unnamed = np.tile(self.levels[closeness.argmax(axis=0)], (len(self.centres) - len(closeness), 1))
        return np.float32(1 - NAME_SHARE) * cosines + np.float32(NAME_SHARE) * np.vstack([closeness, unnamed])


def _leads(scores: np.ndarray) -> np.ndarray:
    """Each score less the best of the others in its column."""
    second, best = np.partition(scores, -2, axis=0)[-2:]
    return scores - np.where(scores == best, second, best)
