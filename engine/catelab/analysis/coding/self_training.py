"""Learning categories from the documents that the round before was sure of.

A score adds up three witnesses:

- anchors: the document's words that lie very close to the seeds;
- lexicon: its words that are seldom found outside the category's documents;
- gist: the direction of its mean vector.

The gist finds broad topics that no seed names, but drags close categories (countries, say) towards whatever their
documents are usually about. So it is trusted only as far as it agrees with the anchors' surest documents.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.analysis.coding.boundary import Boundary
from catelab.analysis.coding.choice import Choice
from catelab.analysis.coding.members import NOBODY, clear_members, still_anchored, surest_members, typical_members
from catelab.analysis.gist import Discriminant, Gist, discriminate, spread
from catelab.training.bags import Bags
from catelab.training.vectors import TermSets, flatten

OPEN = -2

ROUNDS = 7

PURITY_POWER = 1.6
PURITY_PRIOR = 3
"""Documents' worth of doubt about a word, so that one seen twice is not taken for a sure sign."""

LEXICON_WEIGHT = 1.4
GIST_WEIGHT = 2.3

AGREEMENT = (0.68, 0.79)
"""The gist's agreement with the anchors at which trust in it begins, and at which it is complete."""


@dataclass(frozen=True, eq=False)
class WordCoder:
    word_weights: np.ndarray  # terms by categories: anchors and lexicon together
    gist: Gist
    belonging: Discriminant  # learned from members: whether a document has a category at all
    choice: Choice  # learned from every document: which one
    trust: float  # in the gist, from 0 to 1
    members: np.ndarray  # for each row of the bags, the category that it is typical of, or NOBODY
    boundary: Boundary
    seed_ids: TermSets

    def judge(self, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Documents by categories: the scores, and how far inside each category's boundary they are."""
        gists = self.gist.of(weights)
        choice, belonging = self.choice(weights, gists), weights @ self.word_weights + self.belonging(gists)
        scores = choice - choice.max(axis=1, keepdims=True) + belonging.max(axis=1, keepdims=True)
        holding = np.column_stack([np.diff(weights[:, ids].indptr) > 0 for ids in self.seed_ids])
        return scores, self.boundary.margins(scores, gists, holding)


@dataclass(frozen=True, eq=False)
class Lesson:
    """What there is to learn from. Rows are those of the bags."""

    bags: Bags
    directions: np.ndarray  # centred unit word vectors
    seed_ids: TermSets
    anchors: np.ndarray  # terms by categories
    allowed: np.ndarray  # terms by categories: 0 for a rejected term
    settled: np.ndarray  # by row: a category that is not up for learning, NOBODY, or OPEN
    emphasis: np.ndarray  # by row: its weight
    belief: np.ndarray  # by category: how far its anchors may overrule the gist, from 0 to 1

    def settle(self, members: np.ndarray) -> np.ndarray:
        return np.where(self.settled == OPEN, members, self.settled)

    def membership(self, members: np.ndarray) -> np.ndarray:
        return (self.settle(members)[:, None] == np.arange(len(self.seed_ids))) * self.emphasis[:, None]


class Learned:
    """The witnesses after the last round, and their scores of the lesson's rows."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson, bags, seeds = lesson, lesson.bags, flatten(lesson.seed_ids)
        weights, holding, seed_weights = bags.weights, bags.holding(lesson.seed_ids), bags.weights[:, seeds]
        self.gist, self.gists = Gist.fit(weights, lesson.directions, hidden=seeds)
        anchors, self.by_anchors = _standardised(lesson.anchors * lesson.allowed, weights)
        by_anchors = self.by_anchors
        self.members = clear_members(by_anchors, by_anchors - seed_weights @ anchors[seeds], holding, by_anchors)
        surest = surest_members(self.members, by_anchors)
        for _ in range(ROUNDS):
            membership = lesson.membership(self.members)
            belonging = discriminate(self.gists, membership)
            self.trust = trust = _trust(belonging(self.gists).argmax(axis=1), surest, lesson.belief)
            self.belonging = belonging.times(GIST_WEIGHT * trust)
            lexicon, by_lexicon = _standardised(_lexicon(bags, membership, lesson.emphasis) * lesson.allowed, weights)
            self.word_weights = (1 - trust / 2) * anchors + LEXICON_WEIGHT * lexicon
            self.scores = (1 - trust / 2) * by_anchors + LEXICON_WEIGHT * by_lexicon + self.belonging(self.gists)
            self.hidden = self.scores - seed_weights @ self.word_weights[seeds]
            self.members = clear_members(self.scores, self.hidden, holding, by_anchors)

    def first_choice(self, nearest: np.ndarray) -> Choice:
        """With a gist that has learned from every row's nearest category, and not from the members alone."""
        voice = np.where(self.members == NOBODY, self.trust, 1).astype(np.float32)
        choosing = discriminate(self.gists, self.lesson.membership(nearest) * voice[:, None])
        return Choice(self.word_weights, choosing.times(GIST_WEIGHT * self.trust))

    def coder(self, choice: Choice) -> WordCoder:
        lesson, scores = self.lesson, self.scores
        vouched = lesson.bags.holding(lesson.seed_ids) | (lesson.settled[:, None] == np.arange(scores.shape[1]))
        inside = lesson.membership(self.members) > 0
        boundary = Boundary.fit(scores, self.hidden, self.gists, inside, vouched, self.trust)
        chosen, anchored = choice(lesson.bags.weights, self.gists), still_anchored(scores, self.by_anchors)
        typical = typical_members(chosen, lesson.settle(self.members), anchored, self.trust)
        witnesses = self.word_weights, self.gist, self.belonging, choice
        return WordCoder(*witnesses, self.trust, typical, boundary, lesson.seed_ids)


def settled_by_seeds(holding: np.ndarray) -> np.ndarray:
    """A row with the seeds of just one category belongs to it."""
    return np.where(holding.sum(axis=1) == 1, holding.argmax(axis=1), OPEN)


def allowed_terms(n_terms: int, rejected_ids: TermSets) -> np.ndarray:
    allowed = np.ones((n_terms, len(rejected_ids)), np.float32)
    for category, rejected in enumerate(rejected_ids):
        allowed[rejected, category] = 0
    return allowed


def _trust(guesses: np.ndarray, surest: np.ndarray, belief: np.ndarray) -> float:
    present = [category for category in range(len(belief)) if category in surest]
    recalls = np.array([(guesses[surest == category] == category).mean() for category in present])
    return (
        float(np.interp(np.mean(recalls + (1 - belief[present]) * (1 - recalls)), AGREEMENT, (0, 1)))
        if present
        else 0.0
    )


def _lexicon(bags: Bags, membership: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """Terms by categories: how far the category's share of a term's documents exceeds its share of all."""
    counts = bags.holders @ np.column_stack([membership, emphasis])
    inside, anywhere = counts[:, :-1], counts[:, -1:]
    usual = inside.sum(axis=0) / anywhere.sum()
    purity = ((inside + PURITY_PRIOR * usual) / (anywhere + PURITY_PRIOR) - usual).clip(0) ** PURITY_POWER
    typical = (purity * inside).sum(axis=0) / inside.sum(axis=0).clip(1)
    return purity / typical.clip(1e-9) ** 0.7  # most of the way to an equal voice for small and large categories


def _standardised(word_weights: np.ndarray, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The word weights scaled so that the scores they give have a spread of one, and those scores."""
    scores = weights @ word_weights
    scale = spread(scores)
    return word_weights / scale, scores / scale
