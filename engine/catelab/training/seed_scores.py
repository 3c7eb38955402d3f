"""Iteration 0: what the seeds and the rejected terms alone say of a document. The equations are docs/method.md's.

Each category is scored on its own, against the whole text. So one that is added or edited leaves the others alone.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.training.bags import presence
from catelab.training.vectors import flatten, unit

SEED_DOUBT = 10
"""Documents. A seed that is in so many has half a vote among its category's seeds."""

TOPIC_DOUBT = 0.02
"""Imagined uses of a seed in every topic, so that none is ruled out."""

NEIGHBOUR_POWER, WORD_SCALE = 4, 2.5
"""How fast a term's say falls with its cosine to the seeds, and the scale of the words' score beside the topics'."""

LEXICAL_FROM, LEXICAL_BASE, LEXICAL_SLOPE, MOST_LEXICAL = -0.15, 0.45, 0.8, 0.9
"""How a category's weight on its words grows with their lead over its topics."""

FEW_SEED_DOCUMENTS, SHORT_TEXT, SMALL_TEXT = 80, 20, 4000
"""The documents with a seed, the distinct terms in a document, and the documents in all, that earn half belief."""

TYPICAL, UNRELATED = 0.7, 0.3
"""The quantiles, among the documents with a seed and among all, that stand for inside and outside."""

LINE = 0.65
"""How far from outside to inside a category begins."""

THINNEST, THINNING_SAY = 7, 0.4
"""The line is moved so far towards where the seeds become so many times rarer than inside."""

NAME_HANDICAP = 4
"""Times a category's weight on its words, on the name's own line. One that goes by its words is what they all say."""

ROOM = 0.8
"""The part of its estimated size that a category may take on one seed. With very many it may take twice that."""

KEPT_FROM_REJECTIONS = 0.7
"""The share of the documents with a seed that rejected terms never take."""


class Documents(NamedTuple):
    """Some documents in the three forms that the classifier reads."""

    weights: sparse.csr_array  # TF-IDF
    vectors: np.ndarray
    topics: np.ndarray  # topics by documents


class Cues(NamedTuple):
    """Terms that speak for a category, or against it, and how much each counts."""

    terms: list[int]
    votes: np.ndarray
    name: int | None = None  # the term that is the category's name, if it has other seeds too

    @classmethod
    def of(cls, terms: list[int], name: int | None = None) -> Cues:
        return cls(terms, np.ones(len(terms)), name if name in terms and len(terms) > 1 else None)


class SeedReading(NamedTuple):
    """Both are categories by documents."""

    margins: np.ndarray  # above zero inside the category
    by_words: np.ndarray


@dataclass(frozen=True, eq=False)
class SeedScores:
    """There is a score for each category's seeds, then one for each of the `named`, then one for each `rejecting`."""

    topic_weights: np.ndarray  # scores by topics
    neighbours: np.ndarray  # terms by scores
    lexical: np.ndarray  # by score: how far it goes by words and not by topics
    lines: np.ndarray  # by score
    named: np.ndarray  # the categories whose name is also scored alone, so that a further seed can't move them
    rejecting: np.ndarray  # those that reject terms
    breadth: np.ndarray  # by category: 0 on one seed, and nearer to 1 the more it has
    room: np.ndarray  # by category: the largest share of the documents that its seeds can account for

    def by_words(self, weights: sparse.csr_array) -> np.ndarray:
        """Scores by documents: above zero where words near the seeds are commoner than in the whole text."""
        return _log_lift((weights @ self.neighbours).T)

    def read(self, documents: Documents) -> SeedReading:
        """Eq. E."""
        by_words, n = self.by_words(documents.weights), len(self.room)
        margins = _mixed(self.topic_weights @ documents.topics, by_words, self.lexical[:, None]) - self.lines[:, None]
        own, by_name, against = np.split(margins, [n, n + len(self.named)])
        own[self.named] = np.maximum(own[self.named], by_name)
        own[self.rejecting] -= against.clip(0)
        return SeedReading(own, by_words[:n])


def score_seeds(documents: Documents, directions: np.ndarray, seeds: list[Cues], rejected: list[Cues]) -> SeedScores:
    names = {category: Cues.of([cues.name]) for category, cues in enumerate(seeds) if cues.name is not None}
    rejections = {category: cues for category, cues in enumerate(rejected) if cues.terms}
    sets, n_for = [*seeds, *names.values(), *rejections.values()], len(seeds) + len(names)
    columns = documents.weights[:, flatten([cues.terms for cues in sets])].T.tocsr()
    spans = [slice(*ends) for ends in pairwise(np.cumsum([0, *(len(cues.terms) for cues in sets)]))]
    samples = [_Sample.of(columns[span], cues) for cues, span in zip(sets, spans, strict=True)]

    # Eq. B. Seeds add up, so one from a corner widens a category. A rejection holds however many others there are.
    sizes = documents.topics.sum(axis=1)
    lifts = _lifts(columns, documents.topics, sizes)
    combined = np.array(
        [samples[at].votes @ lifts[span] if at < n_for else lifts[span].max(axis=0) for at, span in enumerate(spans)]
    )
    combined[:n_for] /= (combined[:n_for] @ sizes / sizes.sum())[:, None]
    topic_weights = np.log(combined).astype(np.float32)
    by_topics = topic_weights @ documents.topics

    # Eq. C
    centres = unit(np.array([own.votes @ directions[cues.terms] for cues, own in zip(sets, samples, strict=True)]))
    neighbours = (directions @ centres.T).clip(0) ** NEIGHBOUR_POWER
    for at, cues in enumerate(sets):
        neighbours[cues.terms, at] = np.maximum(neighbours[cues.terms, at], cues.votes)
    found = np.ascontiguousarray((documents.weights @ neighbours).T)
    usual = found.mean(axis=1).clip(1e-9)
    found, neighbours = found / usual[:, None], neighbours / usual

    lexical, lines, room = np.zeros((3, len(sets)), np.float32)
    length = documents.weights.nnz / found.shape[1]
    for at, own in enumerate(samples[:n_for]):
        by_words = _log_lift(own.blinded(found[at], neighbours[sets[at].terms, at]))
        lexical[at], lines[at], room[at] = _calibrate(own, by_topics[at], by_words, length)
    lines[len(seeds) : n_for] += NAME_HANDICAP * lexical[list(names)]
    for at, category in enumerate(rejections, n_for):
        lexical[at], pair = lexical[category], [category, at]
        scores = _mixed(by_topics[pair], _log_lift(found[pair]), lexical[at])
        lines[at] = lines[category] - min(
            0, samples[category].quantile(scores[0] - scores[1], 1 - KEPT_FROM_REJECTIONS)
        )

    breadth = np.array([1 - np.linalg.norm(own.votes) for own in samples[: len(seeds)]], np.float32)
    room = ROOM * room[: len(seeds)] * (1 + breadth * (1 - lexical[: len(seeds)]))
    named, rejecting = np.array(list(names), int), np.array(list(rejections), int)
    return SeedScores(topic_weights, neighbours, lexical, lines, named, rejecting, breadth, room)


class _Sample(NamedTuple):
    """The documents that hold a seed. They stand for all of the category's, as in positive-unlabelled learning."""

    columns: sparse.csr_array  # TF-IDF, seeds by all documents
    votes: np.ndarray  # by seed
    rows: np.ndarray
    weights: np.ndarray  # by row. A seed's vote is shared among its documents, so a common seed has no more say

    @classmethod
    def of(cls, columns: sparse.csr_array, cues: Cues) -> _Sample:
        counts = np.diff(columns.indptr).clip(1)
        votes = cues.votes * counts / (counts + SEED_DOUBT)
        shared = (votes / counts) @ presence(columns)
        rows = np.flatnonzero(shared)
        return cls(columns, (votes / votes.sum()).astype(np.float32), rows, shared[rows] / shared.sum())

    def blinded(self, found: np.ndarray, worth: np.ndarray) -> np.ndarray:
        """Without its strongest seed, a document that holds one shows what a member without any scores."""
        strongest = np.zeros_like(found)
        np.maximum.at(
            strongest, self.columns.indices, self.columns.data * np.repeat(worth, np.diff(self.columns.indptr))
        )
        return (found - strongest).clip(0)

    def ranks(self, scores: np.ndarray) -> np.ndarray:
        """For each, the share of all documents that score as well. The very top is all alike."""
        return 1.003 - np.searchsorted(np.sort(scores), scores[self.rows]) / len(scores)

    def quantile(self, scores: np.ndarray, share: float) -> float:
        if not len(self.rows):
            return float(scores.max())
        return float(np.quantile(scores[self.rows], share, weights=self.weights, method="inverted_cdf"))


def _calibrate(sample: _Sample, by_topics: np.ndarray, by_words: np.ndarray, length: float) -> tuple[float, ...]:
    """A category's weight on its words, its line, and its estimated share of the documents."""
    if not (n := len(sample.rows)):
        return 0, by_topics.max(), 1
    # A rare seed's neighbours were learned from its own few documents, and a short text has too few words to hold one.
    belief, long_enough = n / (n + FEW_SEED_DOCUMENTS), _belief(length, SHORT_TEXT)
    lead = sample.weights @ np.log(sample.ranks(by_topics) / sample.ranks(by_words))
    lexical = np.clip(LEXICAL_FROM + (LEXICAL_BASE + LEXICAL_SLOPE * lead) * belief * long_enough, 0, MOST_LEXICAL)

    scores = _mixed(by_topics, by_words, np.float32(lexical))
    inside, outside = sample.quantile(scores, TYPICAL), float(np.quantile(scores, UNRELATED))
    line = outside + LINE * (inside - outside)
    # found ** k / taken peaks where what is sought becomes k times rarer than it was before.
    order = np.argsort(-scores[sample.rows])
    last = order[np.argmax(np.cumsum(sample.weights[order]) ** THINNEST / sample.ranks(scores)[order])]
    line += THINNING_SAY * belief * (scores[sample.rows[last]] - line)

    # Eq. F: the better half of the sample lies among the better half of the members.
    size = 2 * (np.median(sample.ranks(by_topics + by_words)) - 0.0029)
    return lexical, line, size / (long_enough * _belief(n, FEW_SEED_DOCUMENTS) * _belief(len(scores), SMALL_TEXT))


def _belief(amount: float, half: float) -> float:
    return amount**2 / (amount**2 + half**2)


def _lifts(columns: sparse.csr_array, topics: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Terms by topics: how many times commoner the term is there than in the whole text."""
    rows, usual = np.unique(columns.indices), np.diff(columns.indptr).clip(1)[:, None] / topics.shape[1]
    return (presence(columns[:, rows]) @ topics[:, rows].T + TOPIC_DOUBT) / (usual * (sizes + TOPIC_DOUBT))


def _log_lift(found: np.ndarray) -> np.ndarray:
    return WORD_SCALE * np.log((1 + found) / 2)


def _mixed(by_topics: np.ndarray, by_words: np.ndarray, lexical: np.ndarray | np.floating) -> np.ndarray:
    """Eq. D."""
    return (1 - lexical) * by_topics + lexical * by_words
