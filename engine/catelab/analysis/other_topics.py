"""The largest topics among the texts that no category takes."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np

from catelab.analysis.terms.ranking import varied
from catelab.coder.coder import coder_of
from catelab.coder.questions import table_rows
from catelab.training.exclusivity import exclusivity
from catelab.training.model import Model
from catelab.training.selection import descending
from catelab.training.vectors import flatten, unit

TOPICS, MOST_TOPICS = 32, 12
TERMS, SEEDS = 8, 3
FEWEST_DOCUMENTS = 10


@dataclass(frozen=True)
class Topic:
    terms: tuple[str, ...]  # the most telling first
    seeds: tuple[str, ...]  # those that a category made of it would start from
    share: float  # of all documents
    row: int  # a typical row of the table, which holds one of the seeds


def other_topics(model: Model) -> tuple[Topic, ...]:
    if not (model.labels and model.finished):
        return ()
    coder = coder_of(model)
    topics, scores = model.derived(described_topics)
    left = np.bincount(topics, coder.codes < 0, TOPICS)
    found = (
        _topic(model, (topics == topic) & (coder.codes < 0), scores[:, topic])
        for topic in descending(left, left > np.bincount(topics, minlength=TOPICS) / 2, TOPICS)
    )
    return tuple(islice(filter(None, found), MOST_TOPICS))


def described_topics(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """Each document's topic; and terms by topics, high if common there, rare in every other, and close in meaning."""
    topics = model.fitted_topics.nearest(coder_of(model).sample.topics, TOPICS)
    counts, purity = exclusivity(model.bags.weights, topics, TOPICS)
    sums = np.eye(TOPICS, dtype=np.float32)[topics].T @ coder_of(model).sample.vectors[:, -model.plan.dimensions :]
    return topics, counts * purity**2 * (model.directions @ unit(sums).T).clip(0) ** 2


def _topic(model: Model, rows: np.ndarray, scores: np.ndarray) -> Topic | None:
    """None if it is too small, has no words of its own, or its best ones are seeds already."""
    ids = list(islice(varied(model, descending(scores, (scores > 0) & ~model.corpus.is_stop, TERMS)), TERMS))
    best = np.argpartition(-scores, min(SEEDS, len(scores) - 1))[:SEEDS]
    if rows.sum() < FEWEST_DOCUMENTS or len(ids) < SEEDS or np.isin([*best, *ids], flatten(model.seed_ids)).any():
        return None
    if not len(holders := np.flatnonzero(model.bags.holding([ids[:SEEDS]])[:, 0] & rows)):
        return None
    vectors = coder_of(model).sample.vectors[holders]
    (row,) = table_rows(model, holders[[np.argmax(vectors @ vectors.sum(axis=0))]])
    terms = tuple(model.corpus.terms[term] for term in ids)
    return Topic(terms, terms[:SEEDS], float(rows.mean()), row)
