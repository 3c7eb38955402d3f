"""What a text's words say of its categories: the model's classifier, as the coder reads it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.analysis import legacy
from catelab.training.classifier import ODDS
from catelab.training.learning import fitted, read
from catelab.training.model import Model
from catelab.training.settings import EDITION

LONG_TEXT = 30
"""Distinct terms. A text of this length is half long."""

SECOND_THEME = 0.4
"""A short text on two things gives each half of its words, so a category with words of its own gains this margin."""

EACH_FURTHER = 0.12
"""Times the square of its place behind the main category. Overlapping ones would otherwise all claim the same texts."""


def longness(weights: sparse.csr_array) -> np.ndarray:
    """By row, from 0 to 1."""
    squares = np.diff(weights.indptr).astype(np.float32) ** 2
    return squares / (squares + LONG_TEXT**2)


@dataclass(frozen=True, eq=False)
class WordCoder:
    model: Model

    @property
    def word_weights(self) -> np.ndarray:
        """Terms by categories. A rejected term is no evidence for its category."""
        weights = self.model.fitted_classifier.word_weights
        for category, rejected in enumerate(self.model.rejected_ids):
            weights[rejected, category] = 0
        return weights

    def read(self, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """For TF-IDF rows: the log-odds of each category, and their mean vectors."""
        documents = read(self.model, weights)
        classifier = self.model.fitted_classifier
        margins, by_words = classifier.margins(documents), classifier.seeds.by_words(weights)[: len(classifier.lines)]
        order = np.argsort(-margins, axis=0)
        top, places = margins.max(axis=0), order.argsort(axis=0)
        own_words = (2 * by_words / np.take_along_axis(by_words, order[:1], axis=0).clip(1e-6)).clip(0, 1)
        lifted = margins + SECOND_THEME * own_words * (1 - longness(weights)) * (top > 0)
        lifted -= np.minimum(EACH_FURTHER * places**2, 2 * lifted.clip(0))  # those that are out anyway stay put
        lifted = np.where(places, np.minimum(lifted, (margins + top) / 2), top)
        return ODDS * lifted.T, documents.vectors


def word_coder(model: Model) -> WordCoder | legacy.WordCoder:
    return model.derived(legacy.old_coder) if model.plan.edition < EDITION else WordCoder(fitted(model))
