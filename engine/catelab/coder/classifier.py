"""What the categories alone say of a text, before any answer: a margin for each reach, and which reach is likelier."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from catelab.coder.by_meaning import ByMeaning
from catelab.coder.by_topic import ByTopic
from catelab.coder.by_words import ByWords
from catelab.coder.documents import Documents, Reader
from catelab.coder.reach import reach_features
from catelab.coder.seeds import Cues
from catelab.coder.self_training import SURE, Regression, SelfTraining
from catelab.coder.weights import Features, Weights, fitted_weights, weighed
from catelab.embedding.model import Model

MOST_STEPS = 4
"""Of self-training. More change little."""

SEED_SAYS, LINE = (0.35, 0.15), 0.45
"""In self-training: the seeds' share of each reach's margin, and the prediction from which a text is a member."""

DECISIVENESS = 3
"""Halfway between the reaches is seldom right, so a category's breadth changes faster than the chance of its topic."""

CLUSTER_ODDS = 20
"""Margin for each unit of cosine by which a cluster leads."""

FEW_TOKENS = 2000
"""So small a text teaches nothing by which to overrule a seed."""

CHOSEN = {"words": -20.0, "topic": 20.0}
"""The log-odds of the whole topic where the analyst has chosen the reach, which no answers can outweigh."""


class Reaches(NamedTuple):
    """Both are categories by documents, and above zero inside the category."""

    words: np.ndarray
    topic: np.ndarray

    def mixed(self, breadth: np.ndarray) -> np.ndarray:
        """From the words' reach, at a breadth of 0, to the topic's at 1. A topic holds the texts that speak of it."""
        # A topic's edge is about twice as sharp.
        return (self.words + breadth * (self.topic - self.words).clip(0)) * (1 + breadth)


@dataclass(frozen=True, eq=False)
class Classifier:
    reader: Reader
    cues: Cues
    by_words: ByWords
    by_topic: ByTopic
    by_meaning: ByMeaning | None
    weights: Weights
    of_reach: Features
    topic_odds: np.ndarray  # by category, as a column: the log-odds that it means its whole topic
    seed_floor: np.float32  # the least margin of a text that holds a seed
    regression: Regression | None = None  # the words' columns, and then the topics'

    def reaches(self, documents: Documents) -> Reaches:
        return self._without_rejected(documents, self._learned)

    def chances(self, margins: np.ndarray) -> np.ndarray:
        """That a text with such a margin is about the category."""
        return expit(weighed({"margin": margins}, self.weights["odds"]))

    def first_features(self, documents: Documents) -> tuple[Features, Features]:
        """Of each reach, from the seeds alone. They have a row for each cue."""
        words = self.by_words.features(documents)
        topic = {"topic": self.by_topic.margins(documents), "near words": words["near words"]}
        if self.by_meaning:
            of_words, of_topic = self.by_meaning.features(documents)
            return words | self.by_words.constants | self.cues.for_each(of_words), topic | self.cues.for_each(of_topic)
        return words, topic

    def first_reaches(self, documents: Documents) -> Reaches:
        return self._first(*self.first_features(documents))

    def learned_features(self, first: Reaches, predicted: np.ndarray) -> tuple[Features, Features]:
        of_words, of_topic = np.split(predicted.clip(0, 1.2), 2)
        # The likelier it is that the topic is meant, the less a text in it has to say.
        words = {"first": first.words, "learned": of_words, "likely topic": expit(self.topic_odds) * of_topic}
        return words, {"first": first.topic, "learned": of_topic}

    def self_trained(self, sample: Documents, steps: int) -> Classifier:
        first, regression = self._without_rejected(sample, self.first_reaches), None
        reaches, training = first, SelfTraining(sample, 2 * len(first.words))
        for _ in range(min(steps, MOST_STEPS)):
            # A text teaches only the topic that claims it most, as each rival's own reach has it.
            rivals = best_of_the_others(reaches.mixed(breadth_at(self.topic_odds))).clip(0)
            regression, predicted = training.step(np.vstack([reaches.words, reaches.topic - rivals]))
            learned = np.split(2 * SURE * (predicted - np.float32(LINE)), 2)
            reaches = Reaches(
                *(say * own + (1 - say) * new for say, own, new in zip(SEED_SAYS, first, learned, strict=True))
            )
        return replace(self, regression=regression)

    def _learned(self, documents: Documents) -> Reaches:
        features = self.first_features(documents)
        found = first = self._first(*features)
        if self.regression:
            words, topic = self.learned_features(first, self.regression.predict(documents))
            found = Reaches(weighed(words, self.weights["words"]), weighed(topic, self.weights["topic"]))
        has_seed = features[0]["no seed"][: len(first.words)] == 0
        found = found._replace(words=np.where(has_seed, found.words.clip(self.seed_floor), found.words))
        if not self.by_meaning:
            return found
        # A request has no wider topic, and shares its words with its neighbours. Only its cluster tells it from them.
        say, by_cluster = self.by_meaning.requests, CLUSTER_ODDS * features[1]["cluster"][: len(first.words)]
        return Reaches(*((1 - say) * each + say * by_cluster for each in found))

    def _first(self, words: Features, topic: Features) -> Reaches:
        by_cue = weighed(words, self.weights["first words"]), weighed(topic, self.weights["first topic"])
        return Reaches(*map(self.cues.at_least_the_name, by_cue))

    def _without_rejected(self, documents: Documents, judge: Callable[[Documents], Reaches]) -> Reaches:
        """A category judges each text as if the terms that it rejects were not there."""
        found, muted = judge(documents), self.cues.muted
        for category in np.flatnonzero(np.diff(muted.indptr)):
            rows, rest = self.reader.without(documents, muted[category].toarray())
            for margins, again in zip(found, judge(rest), strict=True) if len(rows) else ():
                margins[category, rows] = again[category]
        return found


def seed_classifier(model: Model, reader: Reader, sample: Documents, weights: Weights | None = None) -> Classifier:
    """Before any self-training."""
    cues, weights = Cues.of(model), weights or fitted_weights(reader.centre is not None)
    by_topic = ByTopic.fit(model, cues, sample)
    by_meaning = None if reader.centre is None else ByMeaning.fit(model, sample, reader.centre)
    of_reach = reach_features(model, cues, by_topic, sample) | (by_meaning.constants if by_meaning else {})
    topic_odds = weighed(of_reach, weights["reach"])
    for at, label in enumerate(model.labels):
        topic_odds[at] = CHOSEN.get(model.categories[label].reach or "", topic_odds[at])
    by_words = ByWords.fit(model, cues, sample)
    seed_floor = np.float32(1 - SURE * max(0, np.log(model.corpus.n_tokens / FEW_TOKENS)))
    return Classifier(reader, cues, by_words, by_topic, by_meaning, weights, of_reach, topic_odds, seed_floor)


def breadth_at(topic_odds: np.ndarray) -> np.ndarray:
    return expit(DECISIVENESS * topic_odds)


def best_of_the_others(margins: np.ndarray) -> np.ndarray:
    """For each row, the largest of the other rows. A single row has none, and gets minus infinity."""
    best = margins.max(axis=0)
    is_best = margins == best
    return np.where(is_best, np.where(is_best, -np.inf, margins).max(axis=0), best)
