"""Scoring documents against categories, from word vectors and seeds alone.

A score adds up three witnesses:

- anchors: the document's words that lie very close to the seeds;
- lexicon: its words that are seldom found outside the category's documents;
- gist: the direction of its mean vector.

The last two learn from the documents that the round before was sure of. The gist finds broad topics that no seed
names, but drags close categories (countries, say) towards whatever their documents are usually about. So it is
trusted only as far as it agrees with the documents that the anchors are surest of. Those scores say whether a
document has a category at all (boundary.py); which one is then refined (choice.py).

The constants are one set for all corpora; docs/method.md says how they were chosen.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.analysis.coding.boundary import Boundary
from catelab.analysis.coding.choice import Choice
from catelab.analysis.coding.members import NOBODY, clear_members, still_anchored, surest_members, typical_members
from catelab.analysis.gist import Discriminant, Gist, discriminate, spread
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.selection import anchor_weights

_OPEN = -2

ROUNDS = 7

PURITY_POWER = 1.6
PURITY_PRIOR = 3
"""Documents' worth of doubt about a word, so that one seen twice is not taken for a sure sign."""

LEXICON_WEIGHT = 1.4
GIST_WEIGHT = 2.3

AGREEMENT = (0.68, 0.79)
"""The gist's agreement with the anchors at which trust in it begins, and at which it is complete."""

CORRECTION_WEIGHT = 3


@dataclass(frozen=True, eq=False)
class Coder:
    word_weights: np.ndarray  # terms by categories: anchors and lexicon together
    gist: Gist
    belonging: Discriminant  # learned from members: whether a document has a category at all
    choice: Choice  # learned from every document: which one
    trust: float  # in the gist, from 0 to 1
    members: np.ndarray  # for each row of the bags, the category that it is typical of, or NOBODY
    boundary: Boundary
    seed_ids: list[list[int]]

    def judge(self, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """Documents by categories: the scores, and how far inside each category's boundary they are."""
        gists = self.gist.of(weights)
        choice, belonging = self.choice(weights, gists), weights @ self.word_weights + self.belonging(gists)
        scores = choice - choice.max(axis=1, keepdims=True) + belonging.max(axis=1, keepdims=True)
        holding = np.column_stack([np.diff(weights[:, ids].indptr) > 0 for ids in self.seed_ids])
        return scores, self.boundary.margins(scores, gists, holding)


def word_coder(model: Model) -> Coder:
    """The coder that the seeds alone make. Ask for it through `model.derived`, which keeps it."""
    return fit_coder(model.bags, model.directions, model.seed_ids, model.rejected_ids)


def fit_coder(
    bags: Bags,
    directions: np.ndarray,
    seed_ids: list[list[int]],
    rejected_ids: list[list[int]],
    known: Mapping[int, int] | None = None,
) -> Coder:
    """`directions` are centred unit word vectors. `known` gives the category, or NOBODY, of some documents."""
    weights, n = bags.weights, len(seed_ids)
    seeds = [seed for ids in seed_ids for seed in ids]
    holding, seed_weights = bags.holding(seed_ids), weights[:, seeds]
    settled, emphasis = _settled(bags, holding, known or {})
    gist, gists = Gist.fit(weights, directions, hidden=seeds)
    allowed = np.ones((len(directions), n), np.float32)
    for category, rejected in enumerate(rejected_ids):
        allowed[rejected, category] = 0

    def settle(members: np.ndarray) -> np.ndarray:
        return np.where(settled == _OPEN, members, settled)

    def membership(members: np.ndarray) -> np.ndarray:
        return (settle(members)[:, None] == np.arange(n)) * emphasis[:, None]

    anchors, by_anchors = _standardised(anchor_weights(directions, seed_ids) * allowed, weights)
    members = clear_members(by_anchors, by_anchors - seed_weights @ anchors[seeds], holding, by_anchors)
    surest = surest_members(members, by_anchors)
    for _ in range(ROUNDS):
        belonging = discriminate(gists, membership(members))
        trust = _trust(belonging(gists).argmax(axis=1), surest, n)
        belonging = belonging.times(GIST_WEIGHT * trust)
        lexicon, by_lexicon = _standardised(_lexicon(bags, membership(members), emphasis) * allowed, weights)
        word_weights = (1 - trust / 2) * anchors + LEXICON_WEIGHT * lexicon
        by_words = (1 - trust / 2) * by_anchors + LEXICON_WEIGHT * by_lexicon
        scores = by_words + belonging(gists)
        hidden = scores - seed_weights @ word_weights[seeds]
        members = clear_members(scores, hidden, holding, by_anchors)

    voice = np.where(members == NOBODY, trust, 1).astype(np.float32)
    choosing = discriminate(gists, membership(scores.argmax(axis=1)) * voice[:, None]).times(GIST_WEIGHT * trust)
    corrections = membership(members) * (emphasis > 1)[:, None]
    choice = Choice(word_weights, choosing).refined(weights, gists, corrections, allowed)

    inside = membership(members) > 0
    vouched = holding | (settled[:, None] == np.arange(n))
    boundary = Boundary.fit(scores, hidden, gists, inside, vouched, trust)
    typical = typical_members(choice(weights, gists), settle(members), still_anchored(scores, by_anchors), trust)
    return Coder(word_weights, gist, belonging, choice, trust, typical, boundary, seed_ids)


def _settled(bags: Bags, holding: np.ndarray, known: Mapping[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose category is not up for learning (_OPEN for the others), and every row's weight."""
    settled = np.where(holding.sum(axis=1) == 1, holding.argmax(axis=1), _OPEN)
    emphasis = np.ones(len(settled), np.float32)
    rows = np.flatnonzero(np.isin(bags.documents, list(known)))
    settled[rows], emphasis[rows] = [known[document] for document in bags.documents[rows]], CORRECTION_WEIGHT
    return settled, emphasis


def _trust(guesses: np.ndarray, surest: np.ndarray, n: int) -> float:
    recalls = [(guesses[surest == category] == category).mean() for category in range(n) if category in surest]
    return float(np.interp(np.mean(recalls), AGREEMENT, (0, 1))) if recalls else 0.0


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
