"""A model as it stands after some iteration: everything that analysis reads, and that training goes on from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from catelab.codebook.categories import Categories
from catelab.embedding.bags import Bags
from catelab.embedding.guidance import Guidance
from catelab.embedding.pretrained.general import general_vectors, vocabulary_vectors
from catelab.embedding.pretrained.passages import Passages, reads_meaning
from catelab.embedding.settings import Plan
from catelab.embedding.topics import Topics
from catelab.embedding.vectors import TermSets, Vectors, unit
from catelab.progress import Progress
from catelab.text.corpus import Corpus

T = TypeVar("T")

Answers = Mapping[str, Mapping[int, bool]]
"""By label and row of the table: whether the analyst says that the text is about that category."""

_BEFORE_GUIDANCE = ("words", "directions", "seed_directions", "general")


_DERIVED_BEFORE_GUIDANCE: list[object] = []


def before_guidance(make: Callable[[Model], T]) -> Callable[[Model], T]:
    """Marks what is derived from the text and the trained vectors alone, so that `Model.but` keeps it."""
    _DERIVED_BEFORE_GUIDANCE.append(make)
    return make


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
    carriers: dict[int, list[int]]  # for a seed, the phrases and compounds that took some of its uses in training
    topics: Topics | None = None  # `guided` adds these two
    guidance: Guidance | None = None
    passages: Passages | None = None  # the encoder's reading of the text, from the last iteration on
    answers: Answers = field(default_factory=dict)
    iteration: int = 0
    warnings: tuple[str, ...] = ()
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, make: Callable[..., T], **reporting: Progress) -> T:
        """`make(self)`, worked out once and kept for as long as the model is. For the layers above training."""
        return self._derived[make] if make in self._derived else self._derived.setdefault(make, make(self, **reporting))

    def knowing(self, make: Callable[[Model], T], made: T) -> Model:
        """Give `derived` its result."""
        self._derived[make] = made
        return self

    def but(self, keeping: Iterable[object] = (), **changes: Any) -> Model:
        """With the same text, seeds and trained vectors, and with some of what was `derived`."""
        changed = replace(self, **changes)
        vars(changed).update({name: value for name, value in vars(self).items() if name in _BEFORE_GUIDANCE})
        kept = (*keeping, *_DERIVED_BEFORE_GUIDANCE)
        changed._derived.update({make: self._derived[make] for make in kept if make in self._derived})
        return changed

    @property
    def finished(self) -> bool:
        return self.iteration >= self.plan.iterations

    @property
    def lacks_passages(self) -> bool:
        """Whether its coder is to read the texts with an encoder, which has yet to read them."""
        is_wanted = self.finished and bool(self.labels) and reads_meaning(self.plan.pretrained, self.corpus)
        return is_wanted and self.passages is None

    @property
    def learning_steps(self) -> int:
        """Without guidance, the categories stay as the seeds alone have them."""
        return self.iteration * self.plan.guided

    @property
    def fitted_topics(self) -> Topics:
        assert self.topics, "The model has not been through `guided`."
        return self.topics

    @cached_property
    def shown_order(self) -> list[int]:
        """The positions in `labels` of the categories as the user lists them."""
        return [self.labels.index(label) for label in self.categories.labels]

    @cached_property
    def words(self) -> np.ndarray:
        """Before guidance."""
        return with_carriers(self.trained.word, self.carriers, self.unseeded)

    @cached_property
    def vectors(self) -> Vectors:
        """With the words guided. Guided documents are in `document_vectors`."""
        if self.guidance is None:
            return self.trained
        return replace(self.trained, word=self.guidance.applied(self.words, self.guidance.targets))

    @cached_property
    def unit_words(self) -> np.ndarray:
        return unit(self.vectors.word)

    @cached_property
    def category_vectors(self) -> np.ndarray:
        """Where each category lies among the words, at length one: the c of Eq. 3, or else the mean of its seeds."""
        if self.plan.passes_see_seeds:
            return unit(self.vectors.category)
        return _centres(self.vectors.word if self.guidance else self.words, self.seed_ids)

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
        """Centred unit word vectors before guidance: a coder that read the guided ones would only hear itself."""
        return self.bags.centred(unit(self.words))

    @cached_property
    def seed_directions(self) -> np.ndarray:
        return _centres(self.directions, self.seed_ids)

    @cached_property
    def general(self) -> np.ndarray:
        """Each term's centred unit vector in the language at large."""
        added = general_vectors(self.corpus.terms[len(self.unseeded.terms) :])
        return self.bags.centred(np.vstack([vocabulary_vectors(self.unseeded), added]))

    @cached_property
    def document_vectors(self) -> np.ndarray:
        """A row for each document. word2vec trains none, so its are TF-IDF means of the words."""
        documents = self.trained.document
        if not len(documents):
            return self.bags.means(self.corpus, self.unit_words)
        if self.guidance is None:
            return documents
        # A document moves as the mean of its words does.
        lengths = np.linalg.norm(self.bags.means(self.corpus, unit(self.trained.word)), axis=1, keepdims=True)
        targets = self.bags.means(self.corpus, self.guidance.targets) / lengths.clip(1e-6)
        return self.guidance.applied(documents, targets)


def with_carriers(rows: np.ndarray, carriers: Mapping[int, list[int]], unseeded: Corpus) -> np.ndarray:
    """Each seed's row as the mean over all its uses: "britain" is mostly trained as "great britain"."""
    means = rows.copy() if carriers else rows
    for seed, own in carriers.items():
        uses = own + [seed] * (seed < len(unseeded.terms))
        means[seed] = np.average(rows[uses], axis=0, weights=unseeded.counts[uses])
    return means


def _centres(words: np.ndarray, term_sets: TermSets) -> np.ndarray:
    means = [unit(words[ids]).mean(axis=0) for ids in term_sets]
    return unit(np.array(means, np.float32).reshape(len(means), words.shape[1]))
