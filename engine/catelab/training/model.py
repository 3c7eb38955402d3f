"""A model as it stands after some iteration: everything that analysis reads, and that training goes on from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catelab.text.categories import Categories
from catelab.text.corpus import Corpus
from catelab.training.bags import Bags
from catelab.training.coder import Coder, fit_coder
from catelab.training.gist import Gist
from catelab.training.settings import Plan
from catelab.training.vectors import Vectors, unit

TermSets = list[list[int]]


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
        """Where each category lies among the words, at length one.

        In the paper this is the vector that the regulariser learns. That one learns only what sets a category apart
        from the others, so by default the seeds' mean takes its place.
        """
        if self.plan.guided and self.plan.preset == "paper":
            return unit(self.vectors.category)
        means = [self.unit_words[ids].mean(axis=0) for ids in self.seed_ids]
        return unit(np.array(means, np.float32).reshape(len(means), self.plan.dimensions))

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
    def coder(self) -> Coder:
        return fit_coder(self.bags, self.directions, self.seed_ids, self.rejected_ids)

    @cached_property
    def document_vectors(self) -> np.ndarray:
        """A row for each document. word2vec trains none, so its are TF-IDF means of the words."""
        if len(self.vectors.document):
            return self.vectors.document
        return self.bags.means(self.corpus, self.unit_words)

    @cached_property
    def gists(self) -> np.ndarray:
        """A row for each document, to compare them by. Trained document vectors learn too little from short texts."""
        gist = Gist.fit(self.bags.weights, self.directions, hidden=[])[0]
        return np.concatenate([gist.of(each) for each in self.bags.batches(self.corpus.tokens, self.corpus.offsets)])


def flatten(term_sets: TermSets) -> list[int]:
    return [term for terms in term_sets for term in terms]
