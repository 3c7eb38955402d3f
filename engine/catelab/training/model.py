"""A model as it stands after some iteration: everything that analysis reads, and that training goes on from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from catelab.progress import Progress
from catelab.text.categories.codebook import Categories
from catelab.text.corpus import Corpus
from catelab.training.bags import Bags
from catelab.training.pull import Pull
from catelab.training.settings import Plan
from catelab.training.vectors import TermSets, Vectors, unit

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Model:
    """Never changed once made. Whatever is listed by category is in the order of `labels`.

    That order depends on the seeds alone, so the user's order (`categories`) changes no result.
    """

    corpus: Corpus  # with every seed a term
    unseeded: Corpus
    categories: Categories
    plan: Plan
    trained: Vectors  # as the passes left them
    bags: Bags
    labels: list[str]
    seed_ids: TermSets
    rejected_ids: TermSets
    representative_ids: TermSets  # the paper's S, without the seeds
    parts: TermSets  # for each term that a seed added, those whose mean is its vector
    pull: Pull | None = None
    iteration: int = 0
    warnings: tuple[str, ...] = ()
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, make: Callable[..., T], **reporting: Progress) -> T:
        """`make(self)`, worked out once and kept for as long as the model is. For the layers above training."""
        return self._derived[make] if make in self._derived else self.keep(make, make(self, **reporting))

    def keep(self, make: Callable[[Model], T], made: T) -> T:
        return self._derived.setdefault(make, made)

    @property
    def finished(self) -> bool:
        return self.iteration >= self.plan.iterations

    @property
    def shown_order(self) -> list[int]:
        """The positions in `labels` of the categories as the user lists them."""
        return [self.labels.index(label) for label in self.categories.labels]

    @cached_property
    def vectors(self) -> Vectors:
        """With the words guided. Guided documents are in `document_vectors`."""
        if self.pull is None:
            return self.trained
        return replace(self.trained, word=self.pull.applied(self.trained.word, self.pull.targets))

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
        """Centred unit word vectors before the pull: a coder that read the guided ones would only hear itself."""
        return self.bags.centred(unit(self.trained.word))

    @cached_property
    def document_vectors(self) -> np.ndarray:
        """A row for each document. word2vec trains none, so its are TF-IDF means of the words."""
        documents = self.trained.document
        if not len(documents):
            return self.bags.means(self.corpus, self.unit_words)
        if self.pull is None:
            return documents
        # A document moves as the mean of its words does.
        lengths = np.linalg.norm(self.bags.means(self.corpus, unit(self.trained.word)), axis=1, keepdims=True)
        return self.pull.applied(documents, self.bags.means(self.corpus, self.pull.targets) / lengths.clip(1e-6))
