"""Where each category ends and Other begins."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.training.vectors import unit

OTHER_LINE = 0.28
"""How far along the way from a typical outsider's score to a typical member's a document must be."""

THINNEST = 3
"""A category ends where its seeds become this many times rarer than they are inside it."""

HIGHEST_REACH = 0.6
"""A text that is half about the category is this like the core, next to a typical document with a seed."""

EVEN_SEEDS = 40
"""Imagined uses of the seeds, spread evenly, so that a handful of real ones can't shrink a category."""


@dataclass(frozen=True, eq=False)
class Boundary:
    """Two tests by category. A document must score well, and must be like those that hold the seeds.

    The score alone is too generous when categories are few: with no rival for it, half of a corpus can lean towards
    "education".
    """

    lines: np.ndarray
    spans: np.ndarray  # how much more a typical member scores than a typical outsider
    cores: np.ndarray  # categories by dimensions: the mean gist of the documents with a seed, scaled
    reaches: np.ndarray  # the least likeness to the core

    @classmethod
    def fit(
        cls,
        scores: np.ndarray,
        hidden: np.ndarray,
        gists: np.ndarray,
        inside: np.ndarray,
        holding: np.ndarray,
        trust: float,
    ) -> Boundary:
        """`hidden` are the scores without the seeds, `inside` the members, and `holding` the documents with a seed."""
        outside = medians(scores, ~inside)
        spans = (medians(scores, inside) - outside).clip(0.1)
        # Categories too close for the gist to be trusted are narrow, and want a match for the documents with seeds.
        broad, narrow = OTHER_LINE * spans, 1.25 * (medians(hidden, holding) - outside)
        lines = outside + broad + float(np.interp(trust, (0, 0.7), (1, 0))) * (narrow - broad).clip(0, 2 * spans)
        claimed = (scores >= lines) & (scores == scores.max(axis=1, keepdims=True))

        sums = holding.T.astype(np.float32) @ gists
        lengths = np.linalg.norm(sums, axis=1).clip(1e-6)
        likeness = gists @ unit(sums).T - holding / lengths  # no document is its own evidence
        scales = 1 / medians(likeness, holding).clip(0.1)
        columns = zip((likeness * scales).T, holding.T, claimed.T, strict=True)
        reaches = np.array([_reach(alike[own], holds[own]) for alike, holds, own in columns])
        return cls(lines, spans, unit(sums) * scales[:, None], reaches)

    def margins(self, scores: np.ndarray, gists: np.ndarray, holding: np.ndarray) -> np.ndarray:
        """Documents by categories: zero on the boundary, and about one deep inside."""
        by_score, by_likeness = (scores - self.lines) / self.spans, gists @ self.cores.T - self.reaches
        return np.where(holding, by_score, np.minimum(by_score, 2 * by_likeness))


def medians(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Each column's median over its chosen rows."""
    return np.array([np.median(each[rows]) if rows.any() else 0 for each, rows in zip(values.T, chosen.T, strict=True)])


def densest_head(found: np.ndarray, thinnest: float) -> int:
    """Where found ** thinnest / taken peaks: past there, what is sought is that many times rarer than before."""
    return int(np.argmax(np.cumsum(found, dtype=float) ** thinnest / np.arange(1, len(found) + 1)))


def _reach(likeness: np.ndarray, holds: np.ndarray) -> float:
    """The least likeness at which seeds are still common."""
    if not len(likeness):
        return -np.inf
    order = np.argsort(-likeness, kind="stable")
    last = densest_head(holds[order] + EVEN_SEEDS / len(order), THINNEST)
    return min(float(likeness[order[last]]), HIGHEST_REACH) if last < len(order) - 1 else -np.inf
