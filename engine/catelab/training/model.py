"""A model as it stands after some iteration: everything that analysis reads, and that training goes on from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from catelab.text.categories.codebook import Categories
from catelab.text.corpus import Corpus
from catelab.training.bags import Bags
from catelab.training.settings import Plan
from catelab.training.vectors import TermSets, Vectors, unit

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Model:
    """Never changed once made. Whatever is listed by category is in the order of `labels`.

    That order depends on the seeds alone, so the user's order (`categories`) changes no result.
    """

    corpus: Corpus  # with every seed a term
    categories: Categories
    plan: Plan
    vectors: Vectors
    bags: Bags
    labels: list[str]
    seed_ids: TermSets
    rejected_ids: TermSets
    representative_ids: TermSets  # the paper's S, without the seeds
    iteration: int = 0
    warnings: tuple[str, ...] = ()
    _derived: dict[str, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, make: Callable[[Model], T]) -> T:
        """`make(self)`, worked out once and kept for as long as the model is. For the layers above training."""
        if (name := f"{make.__module__}.{make.__qualname__}") not in self._derived:
            self._derived[name] = make(self)
        return self._derived[name]

    @property
    def finished(self) -> bool:
        return self.iteration >= self.plan.iterations

    @property
    def shown_order(self) -> list[int]:
        """The positions in `labels` of the categories as the user lists them."""
        return [self.labels.index(label) for label in self.categories.labels]

    @cached_property
    def unit_words(self) -> np.ndarray:
        return unit(self.vectors.word)

    @cached_property
    def category_vectors(self) -> np.ndarray:
        return self.plan.method.category_vectors(self)

    @cached_property
    def similarities(self) -> np.ndarray:
        """The cosine of each term with each category."""
        return self.unit_words @ self.category_vectors.T

    @cached_property
    def category_kappas(self) -> np.ndarray:
        """The specificity of each category's name, kappa_c: the mean over its seeds."""
        return np.array([self.vectors.kappa[ids].mean() for ids in self.seed_ids])

    @cached_property
    def directions(self) -> np.ndarray:
        """Unit word vectors without the direction that all words share, which says nothing about any of them."""
        mass = self.bags.mass
        return unit(self.unit_words - mass @ self.unit_words / max(mass.sum(), 1))

    @cached_property
    def document_vectors(self) -> np.ndarray:
        """A row for each document. word2vec trains none, so its are TF-IDF means of the words."""
        if len(self.vectors.document):
            return self.vectors.document
        return self.bags.means(self.corpus, self.unit_words)
