"""The one coder that lists, guidance, signs, exports and the API all read.

The seeds give each text a first margin under each reach (by_words.py, by_topic.py, by_meaning.py). Self-training
improves both, reach.py says which is meant, and the analyst's answers have the last word (teaching.py).
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from catelab.coder.classifier import Classifier, Reaches, seed_classifier
from catelab.coder.documents import Documents, Reader
from catelab.coder.teaching import MOST_TEXTS, Answered, Teaching, precision_range
from catelab.embedding.bags import Bags
from catelab.embedding.model import Answers, Model
from catelab.embedding.pretrained.download import check_revision
from catelab.embedding.pretrained.passages import Passages
from catelab.embedding.sampling import sample
from catelab.embedding.topics import FITTED_DOCUMENTS, Topics
from catelab.embedding.vectors import unit
from catelab.errors import InputError
from catelab.text.building import Encoded
from catelab.text.corpus import Corpus

HALF_SAY = 20
"""With so many answers, they count as much as the fitted weights in a category's probabilities."""

OTHER_TOPICS, MOSTLY_OTHER = 16, 0.7
"""Other is cut into so many topics. One counts as a rival of the categories if so much of it is in none."""


class Texts(NamedTuple):
    """Some rows, and their distinct texts: the documents, then any that only an encoder can read."""

    rows: Corpus | Encoded
    passages: Passages | None

    @classmethod
    def of(cls, model: Model) -> Texts:
        return cls(model.corpus, model.passages)

    @property
    def of_rows(self) -> np.ndarray:
        return self.passages.row_text if self.passages else self.rows.row_document

    @property
    def size(self) -> int:
        return int(self.of_rows.max(initial=-1)) + 1

    def read(self, model: Model, reader: Reader, which: np.ndarray) -> Documents:
        documents = np.where(which < len(self.rows.offsets) - 1, which, -1)
        weights = model.bags.weigh_some(self.rows.tokens, self.rows.offsets, documents)
        return reader.read(weights, self.passages.encodings.of(which) if self.passages else None)


class Untaught(NamedTuple):
    """All that no answer changes."""

    classifier: Classifier
    sample: Documents  # the rows of the model's bags
    reaches: Reaches  # of those


@dataclass(frozen=True, eq=False)
class Coder:
    """Categories are in the model's order."""

    classifier: Classifier
    sample: Documents
    reaches: Reaches
    answered: Answered
    teaching: Teaching

    @cached_property
    def margins(self) -> np.ndarray:
        """Categories by the sample's documents: above zero for each code."""
        return self.teaching.margins(self.reaches, self.sample)

    @cached_property
    def codes(self) -> np.ndarray:
        """The main category of each of the sample's documents, or -1 for Other."""
        return np.where(self.margins.max(axis=0) > 0, self.margins.argmax(axis=0), -1)

    @cached_property
    def classes(self) -> np.ndarray:
        """The same, but with a number past the categories' for each topic of Other, which is not one thing."""
        topics = self.classifier.reader.topics.nearest(self.sample.topics, OTHER_TOPICS)
        # What little a category leaves of its own topic is mostly its own misses, which would pass for a rival.
        is_left = np.bincount(topics, self.codes < 0) > MOSTLY_OTHER * np.bincount(topics)
        return np.where(self.codes >= 0, self.codes, len(self.margins) + np.where(is_left[topics], topics + 1, 0))

    def chances(self, margins: np.ndarray) -> np.ndarray:
        """For texts by categories. A category's answers, as they grow, tell how sharp its own edge is."""
        answers = np.count_nonzero(~np.isnan(self.answered.truth), axis=1).astype(np.float32)
        say = answers / (answers + HALF_SAY)
        return (1 - say) * self.classifier.chances(margins) + say * self.teaching.chances(margins)

    def precision(self, category: int) -> tuple[float, float, float]:
        """The share of its codes that are right, as its answers have it: an estimate, and the ends of an 80% range."""
        truth, margins = self.answered.truth[category], self.margins[category]
        known, shift = ~np.isnan(truth), self.teaching.shifts[category]
        coded = np.quantile(margins[margins > 0], np.linspace(0.01, 0.99, 50))
        return precision_range(coded - shift, self.teaching.left_out[category, known] - shift, truth[known])


def coder_of(model: Model) -> Coder:
    return model.derived(taught)


def with_answers(model: Model, answers: Answers) -> Model:
    """It keeps what was learned from the categories, so only the teaching is done again."""
    return model if answers == model.answers else model.but(keeping=[seeded, untaught], answers=answers)


def untaught(model: Model) -> Untaught:
    """Ask for it through `model.derived`, which keeps it."""
    first, documents = model.derived(seeded)
    classifier = first.self_trained(documents, model.learning_steps)
    return Untaught(classifier, documents, classifier.reaches(documents))


def seeded(model: Model) -> tuple[Classifier, Documents]:
    """The same at every iteration on the same vectors."""
    reader, documents = read_sample(model)
    return seed_classifier(model, reader, documents), documents


def read_sample(model: Model) -> tuple[Reader, Documents]:
    check_revision(str(model.plan.pretrained), model.plan.revision if model.finished else None)
    if model.lacks_passages:
        raise InputError(
            f'This round codes with the pretrained model "{model.plan.pretrained}", which is not on this machine. '
            "Train again, which downloads it, or train without it."
        )
    encodings = model.passages.encodings.of(model.bags.documents) if model.passages else None
    centre = encodings.wholes.mean(axis=0, dtype=np.float32) if encodings else None
    reader = Reader(model.directions, with_topics(model).fitted_topics, centre)
    return reader, reader.read(model.bags.weights, encodings)


def with_topics(model: Model) -> Model:
    """From the text as it is without seeds, since k-means would turn any small change into a large one."""
    if model.topics:
        return model
    bags = Bags.of(model.unseeded, [], FITTED_DOCUMENTS)
    directions = bags.centred(unit(model.trained.word[: len(model.unseeded.terms)]))
    return replace(model, topics=Topics.fit(bags.weights @ directions))


def taught(model: Model) -> Coder:
    """Ask for it through `coder_of`."""
    classifier, documents, reaches = model.derived(untaught)
    own = Texts.of(model)
    by_text = [
        {int(own.of_rows[row]): is_yes for row, is_yes in model.answers.get(label, {}).items() if own.of_rows[row] >= 0}
        for label in model.labels
    ]
    which = np.array(sorted(set().union(*by_text)), int)
    which = which[sample(len(which), MOST_TEXTS)]
    truth = np.array([[said.get(text, np.nan) for text in which.tolist()] for said in by_text], np.float32)
    answered = Answered(own.read(model, classifier.reader, which), truth)
    return Coder(classifier, documents, reaches, answered, Teaching.fit(classifier, answered))
