"""Learning from the analyst's answers: first a category's reach and line, and then the texts that are like each one."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from catelab.coder.classifier import Classifier, Reaches, breadth_at
from catelab.coder.documents import Documents
from catelab.coder.likeness import Likeness

REACH_DOUBT, LINE_DOUBT = 0.8, 1.5
"""The scales of the priors on the errors in a category's log-odds of its whole topic, and in its line. The line is
mostly near its place and sometimes far off, so its prior is Cauchy's."""

EDGES = np.array([(0.45, -1.4), (0.9, -0.8), (1.8, -0.2)])
"""A vague, a middling and a sharp category: how fast the log-odds of a Yes rise, and what they are on the best line."""

SLIPS = 0.02
"""The chance of a Yes to a text that has nothing to do with the category."""

LIKENESS = (20.0, 80.0)
"""The prior variance, in margins, that a text's vector explains. It rises to the second for a request in many
wordings, whose neighbours differ from it in little."""

MOST_TEXTS = 5000
"""Of the answered ones. More are sampled."""

# A category's possible settings: how much wider its reach is and how much lower its line, how often even its clearest
# texts are right, and its edge.
WIDER, LOWER, CEILING, SLOPE, ON_LINE = np.array(
    [
        (wider, lower, ceiling, *edge)
        for wider, lower, ceiling, edge in product((-5, -2.5, -1, 0, 1, 2.5, 5), range(-5, 6), (0.6, 0.97), EDGES)
    ],
    np.float32,
).T[:, :, None]
_LOG_PRIOR = (2 * np.log(CEILING) - np.abs(WIDER) / REACH_DOUBT - np.log1p((LOWER / LINE_DOUBT) ** 2))[:, 0]


class Answered(NamedTuple):
    documents: Documents
    truth: np.ndarray  # categories by those documents: 1 for Yes, 0 for No, and NaN where nothing was said


@dataclass(frozen=True, eq=False)
class Teaching:
    posteriors: np.ndarray  # categories by settings
    topic_odds: np.ndarray  # by category, as a column
    shifts: np.ndarray
    likeness: Likeness | None  # mends what is then still wrong
    left_out: np.ndarray  # the margin of each answered text, less the weight of its own answer

    @classmethod
    def fit(cls, classifier: Classifier, answered: Answered) -> Teaching:
        reaches, truth = classifier.reaches(answered.documents), answered.truth
        posteriors = np.empty((len(truth), len(WIDER)), np.float32)
        for at, known in enumerate(~np.isnan(truth)):
            posteriors[at] = posterior(chances_by_setting(classifier, reaches, at, known), truth[at, known])
        topic_odds, shifts = classifier.topic_odds + posteriors @ WIDER, posteriors @ LOWER
        margins = reaches.mixed(breadth_at(topic_odds)) + shifts
        if not truth.size:
            return cls(posteriors, topic_odds, shifts, None, margins)
        requests = classifier.by_meaning.requests if classifier.by_meaning else 0 * shifts
        variances = np.interp(requests, (0, 1), LIKENESS).astype(np.float32)
        likeness, left_out = Likeness.fit(*answered, margins, variances, posteriors @ SLOPE, posteriors @ ON_LINE)
        return cls(posteriors, topic_odds, shifts, likeness, left_out)

    @property
    def breadth(self) -> np.ndarray:
        """0 for a category that goes by its words, and 1 for its whole topic."""
        return breadth_at(self.topic_odds)

    @property
    def surely_topic(self) -> np.ndarray:
        """Near 1 only where little speaks against the whole topic. Word lists go by this, to be safe."""
        return expit(self.topic_odds) ** 3

    def chances(self, margins: np.ndarray) -> np.ndarray:
        """For texts by categories."""
        return expit((self.posteriors @ SLOPE).T * margins + (self.posteriors @ ON_LINE).T)

    def margins(self, reaches: Reaches, documents: Documents) -> np.ndarray:
        """Categories by documents: above zero for each code."""
        margins = reaches.mixed(self.breadth) + self.shifts
        return self.likeness.margins(margins, documents) if self.likeness else margins


def chances_by_setting(classifier: Classifier, reaches: Reaches, category: int, which: np.ndarray) -> np.ndarray:
    """Settings by some documents: the chance of a Yes."""
    own = Reaches(reaches.words[category, which], reaches.topic[category, which])
    return chances_of_yes(own.mixed(breadth_at(classifier.topic_odds[category] + WIDER)))


def chances_of_yes(margins: np.ndarray) -> np.ndarray:
    return SLIPS + (CEILING - SLIPS) * expit(SLOPE * (margins + LOWER) + ON_LINE)


def posterior(chances: np.ndarray, truth: np.ndarray) -> np.ndarray:
    return softmax(_LOG_PRIOR + np.log(np.where(truth, chances, 1 - chances)).sum(axis=1))


def precision_range(coded: np.ndarray, answered: np.ndarray, truth: np.ndarray) -> tuple[float, float, float]:
    """From the margins of the texts that have a code, and of those that have an answer."""
    weights, precisions = posterior(chances_of_yes(answered), truth), chances_of_yes(coded).mean(axis=1)
    low, high = np.quantile(precisions, [0.1, 0.9], weights=weights, method="inverted_cdf").tolist()
    return float(np.clip(weights @ precisions, low, high)), low, high
