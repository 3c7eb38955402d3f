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

SECOND_THEME = 0.25
"""A text about two things gives each half of its words, so a category with half the main one's gains this."""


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
        top, of_main = margins.max(axis=0), np.take_along_axis(by_words, margins.argmax(axis=0)[None], axis=0)
        lift = SECOND_THEME * (top > 0) * (2 * by_words / of_main.clip(1e-6)).clip(0, 1)
        lifted = np.minimum(margins + lift, (margins + top) / 2)
        return ODDS * lifted.T, documents.vectors


def word_coder(model: Model) -> WordCoder | legacy.WordCoder:
    return model.derived(legacy.old_coder) if model.plan.edition < EDITION else WordCoder(fitted(model))
