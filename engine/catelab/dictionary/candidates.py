"""What a dictionary misses by the coder's reading, and the terms that would catch it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from catelab.codebook.categories import Category
from catelab.coder.coder import coder_of
from catelab.coder.coding import Coding
from catelab.coder.lists.evidence import evidence_scores
from catelab.dictionary.lookup import Lookup
from catelab.embedding.model import Model
from catelab.embedding.selection import descending

POOL = 600
"""The terms with the most evidence, in all their forms, from which candidates are taken."""


class Candidate(NamedTuple):
    term: str
    texts: int
    new: int  # of those, the ones that no entry matches
    caught: int  # and of these, the ones that the coder gives to the category


@dataclass(frozen=True, eq=False)
class Adviser:
    """The coder's view of one category, which may be from before the latest entries."""

    lookup: Lookup
    model: Model
    coding: Coding
    label: str  # as the model knows it
    strictness: float

    @cached_property
    def members(self) -> np.ndarray:
        return self.coding.membership(self.strictness)[:, self.coding.labels.index(self.label)]

    def measured(self, term: str, free: np.ndarray) -> Candidate:
        rows = self.lookup.find(term).rows
        return Candidate(term, len(rows), int(free[rows].sum()), int((free[rows] & self.members[rows]).sum()))

    def candidates(self, category: Category, passed: Collection[str] = ()) -> list[Candidate]:
        """By the right texts that each would add, by their share of all that it adds, and by its closeness."""
        free, seen = self.lookup.unmatched(category), {*passed, *category.entries, *category.rejected}
        worth = {}
        for term, closeness in self._pool.items():
            rows = self.lookup.find(term).rows
            if term not in seen and len(chances := self._chances[rows[free[rows]]]):
                worth[term] = closeness * chances.sum() ** 0.5 * (chances.sum() / (len(chances) + 1)) ** 2
        return [self.measured(term, free) for term in sorted(worth, key=worth.__getitem__, reverse=True)]

    def missed(self, category: Category) -> np.ndarray:
        """The rows that the coder gives to the category and no entry matches, the surest first."""
        rows = np.flatnonzero(self.members & self.lookup.unmatched(category))
        return rows[np.argsort(-self._chances[rows], kind="stable")]

    def catching(self, row: int, candidates: list[Candidate]) -> list[str]:
        """Those of the candidates that the row holds."""
        return [each.term for each in candidates if row in self.lookup.find(each.term).rows]

    @cached_property
    def _chances(self) -> np.ndarray:
        return np.nan_to_num(self.coding.probabilities[:, self.coding.labels.index(self.label)])

    @cached_property
    def _pool(self) -> dict[str, float]:
        model, at = self.model, self.model.labels.index(self.label)
        scores, cue = model.derived(evidence_scores)[:, at], coder_of(model).classifier.cues.categories[at]
        terms = islice(descending(scores, ~model.corpus.is_stop & (scores > 0), POOL), POOL)
        return {model.corpus.terms[term]: float(cue.closeness[term]) + 0.01 for term in terms}
