"""The text's topics that the categories leave open: those that may be part of one, and those under Other."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import expit

from catelab.analysis.sorting import Sorting, sorting
from catelab.analysis.terms.ranking import varied
from catelab.training.classifier import claims
from catelab.training.exclusivity import exclusivity
from catelab.training.learning import fitted
from catelab.training.model import Model
from catelab.training.selection import descending
from catelab.training.vectors import flatten, unit

TOPICS = 32
TERMS, SEEDS = 8, 3
MOST_QUESTIONS, MOST_OTHER_TOPICS = 5, 12
FEWEST_DOCUMENTS = 10

ODDS = 4
"""Half of the classifier's own: it is surer of a whole topic than it has a right to be."""

DOUBTFUL = (0.2, 0.85)
"""The chances, of a topic's mean document, between which it is worth a question."""


@dataclass(frozen=True)
class Topic:
    label: str | None  # the category that it may be part of; None for a topic under Other
    terms: tuple[str, ...]  # the most telling first
    seeds: tuple[str, ...]  # those that an answer stores as seeds or as rejections
    share: float  # of all documents
    row: int  # a typical row of the table, which holds one of the seeds


def open_topics(model: Model) -> tuple[tuple[Topic, ...], tuple[Topic, ...]]:
    """The questions, first the one whose answer could change its category most, and the largest topics of Other."""
    if not (model.labels and model.finished):
        return (), ()
    found = model.derived(sorting)
    topics = fitted(model).fitted_topics.nearest(found.vectors, TOPICS)
    sizes = np.bincount(topics, minlength=TOPICS)
    scores = _telling(model, found, topics)

    chances = expit(ODDS * claims(found.margins, len(model.labels)))
    means = np.array([np.bincount(topics, own, TOPICS) for own in chances]) / sizes.clip(1)
    stakes = means * (1 - means) * sizes / (chances.sum(axis=1, keepdims=True) + sizes)
    stakes *= (means > DOUBTFUL[0]) & (means < DOUBTFUL[1]) & (means == means.max(axis=0))
    doubts = (np.unravel_index(at, stakes.shape) for at in descending(stakes.ravel(), stakes.ravel() > 0, TOPICS))
    questions = (_topic(model, found, topics == topic, scores[:, topic], int(category)) for category, topic in doubts)

    left = np.bincount(topics, found.codes < 0, TOPICS)
    others = (
        _topic(model, found, (topics == topic) & (found.codes < 0), scores[:, topic], None)
        for topic in descending(left, left > sizes / 2, TOPICS)
    )
    return tuple(islice(filter(None, questions), MOST_QUESTIONS)), tuple(
        islice(filter(None, others), MOST_OTHER_TOPICS)
    )


def _telling(model: Model, found: Sorting, topics: np.ndarray) -> np.ndarray:
    """Terms by topics: common in the topic, rare in every other, and close to it in meaning."""
    counts, purity = exclusivity(model.bags.weights, topics, TOPICS)
    centres = unit(np.eye(TOPICS, dtype=np.float32)[topics].T @ found.vectors)
    return counts * purity**2 * (model.directions @ centres.T).clip(0) ** 2


def _topic(model: Model, found: Sorting, rows: np.ndarray, scores: np.ndarray, category: int | None) -> Topic | None:
    """None if it is too small, has no words of its own, or the analyst has already spoken of its best ones."""
    ids = list(islice(varied(model, descending(scores, (scores > 0) & ~model.corpus.is_stop, TERMS)), TERMS))
    settled = flatten(model.seed_ids) + ([] if category is None else model.rejected_ids[category])
    best = np.argsort(-scores)[:SEEDS]
    if rows.sum() < FEWEST_DOCUMENTS or len(ids) < SEEDS or np.isin(best, settled).any() or {*ids} & {*settled}:
        return None
    held = sum(model.bags.holding([[term] for term in ids]).T) * (model.bags.holding([ids[:SEEDS]])[:, 0] & rows)
    if not held.any():
        return None
    typical = np.argmax((held > 0) * (1 + found.vectors @ unit(found.vectors[rows].sum(axis=0))))
    row = int(np.argmax(model.corpus.row_document == model.bags.documents[typical]))
    terms = tuple(model.corpus.terms[term] for term in ids)
    return Topic(None if category is None else model.labels[category], terms, terms[:SEEDS], float(rows.mean()), row)
