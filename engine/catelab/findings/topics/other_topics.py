"""The largest topics among the texts that no category takes."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np

from catelab.coder.coder import coder_of
from catelab.coder.questions import table_rows
from catelab.embedding.clustering import membership
from catelab.embedding.model import Model
from catelab.embedding.selection import descending
from catelab.embedding.vectors import flatten, unit
from catelab.findings.topics.describing import cluster_terms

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
    topics = model.fitted_topics.nearest(coder.sample.topics, TOPICS)
    centres = unit(membership(topics, TOPICS) @ coder.sample.vectors[:, -model.plan.dimensions :])
    described = cluster_terms(model, model.bags.weights, topics, centres, TERMS)
    left = np.bincount(topics, coder.codes < 0, TOPICS)
    found = (
        _topic(model, (topics == topic) & (coder.codes < 0), described[topic])
        for topic in descending(left, left > np.bincount(topics, minlength=TOPICS) / 2, TOPICS)
    )
    return tuple(islice(filter(None, found), MOST_TOPICS))


def _topic(model: Model, rows: np.ndarray, terms: tuple[str, ...]) -> Topic | None:
    """None if it is too small, has no words of its own, or some of them are seeds already."""
    ids = [model.corpus.index[term] for term in terms]
    if rows.sum() < FEWEST_DOCUMENTS or len(ids) < SEEDS or np.isin(ids, flatten(model.seed_ids)).any():
        return None
    if not len(holders := np.flatnonzero(model.bags.holding([ids[:SEEDS]])[:, 0] & rows)):
        return None
    vectors = coder_of(model).sample.vectors[holders]
    (row,) = table_rows(model, holders[[np.argmax(vectors @ vectors.sum(axis=0))]])
    return Topic(terms, terms[:SEEDS], float(rows.mean()), row)
