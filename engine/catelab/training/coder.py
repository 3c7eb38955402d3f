"""Scoring documents against categories, from word vectors and seeds alone.

A score adds up three witnesses:

- anchors: the document's words that lie very close to the seeds;
- lexicon: its words that are seldom found outside the category's documents;
- gist: the direction of its mean vector.

The last two learn from the documents that the round before was sure of. The gist finds broad topics that no seed
names, but drags close categories (countries, say) towards whatever their documents are usually about. So it is
trusted only as far as it agrees with the documents that the anchors are surest of.

The constants are one set for all corpora; docs/method.md says how they were chosen.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.training.bags import Bags
from catelab.training.vectors import unit

NOBODY = -1
ROUNDS = 7

ANCHOR_POWER = 2.8
PURITY_POWER = 1.6
PURITY_PRIOR = 3
"""Documents' worth of doubt about a word, so that one seen twice is not taken for a sure sign."""

GIST_WEIGHT = 2.3
GIST_SHRINKAGE = 4
"""Added to each variance before whitening, in mean variances."""

AGREEMENT = (0.68, 0.79)
"""The gist's agreement with the anchors at which trust in it begins, and at which it is complete."""

SPY_QUANTILE = 0.15
"""A member scores as well as all but this share of the documents that hold a seed do with the seed hidden."""

OTHER_LINE = 0.35
"""How far along the way from a typical outsider to a typical member a document must be to get the category."""

CORRECTION_WEIGHT = 5


@dataclass(frozen=True, eq=False)
class Gist:
    """A document's mean word vector, centred and partly whitened."""

    directions: np.ndarray  # by term; zero for seeds
    centre: np.ndarray
    whitener: np.ndarray

    @classmethod
    def fit(cls, weights: sparse.csr_array, directions: np.ndarray) -> tuple[Gist, np.ndarray]:
        means = unit(weights @ directions)
        centred = means - means.mean(axis=0)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
        whitener = axes / np.sqrt(variances.clip(0) + GIST_SHRINKAGE * variances.mean() + 1e-12)
        return cls(directions, means.mean(axis=0), whitener), unit(centred @ whitener)

    def of(self, weights: sparse.csr_array) -> np.ndarray:
        return unit((unit(weights @ self.directions) - self.centre) @ self.whitener)


@dataclass(frozen=True, eq=False)
class Coder:
    word_weights: np.ndarray  # terms by categories: anchors and lexicon together
    gist: Gist
    centroids: np.ndarray  # categories by dimensions
    offsets: np.ndarray
    trust: float  # in the gist, from 0 to 1
    members: np.ndarray  # for each row of the bags, the category that it clearly belongs to, or NOBODY
    line: np.ndarray  # by category, the score below which a document is better left as Other
    span: np.ndarray  # how much more a typical member scores than a typical outsider
    word_span: np.ndarray  # what a typical member's words alone score

    def scores(self, weights: sparse.csr_array) -> np.ndarray:
        return weights @ self.word_weights + self.gist.of(weights) @ self.centroids.T + self.offsets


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
    allowed = np.ones((len(directions), n), np.float32)
    for category, rejected in enumerate(rejected_ids):
        allowed[rejected, category] = 0

    anchors = anchor_weights(directions, seed_ids) * allowed
    anchored = weights @ anchors
    anchors, anchored = anchors / _spread(anchored), anchored / _spread(anchored)
    unseeded = directions.copy()
    unseeded[seeds] = 0
    gist, gists = Gist.fit(weights, unseeded)
    settled, emphasis = _settled(bags, holding, known or {})

    scores, word_weights, surest = anchored, anchors, None
    for _ in range(ROUNDS):
        members = _members(scores, scores - seed_weights @ word_weights[seeds], holding)
        surest = _surest(members, anchored) if surest is None else surest
        members = np.where(settled >= NOBODY, settled, members)
        membership = (members[:, None] == np.arange(n)) * emphasis[:, None]

        centroids = unit(membership.T @ gists)
        by_gist = gists @ centroids.T
        trust = _trust(by_gist.argmax(axis=1), surest, n)
        gist_scale = GIST_WEIGHT * trust / _spread(by_gist)
        lexicon = _lexicon(bags, membership, emphasis) * allowed
        by_lexicon = weights @ lexicon
        lexicon_scale, anchor_scale = 1 / _spread(by_lexicon), 1 - trust / 2

        word_weights = anchor_scale * anchors + lexicon_scale * lexicon
        # The lexicon is only partly centred: a large category has earned some of its higher mean.
        offsets = -gist_scale * by_gist.mean(axis=0) - 0.3 * lexicon_scale * by_lexicon.mean(axis=0)
        scores = anchor_scale * anchored + lexicon_scale * by_lexicon + gist_scale * by_gist + offsets

    hidden = scores - seed_weights @ word_weights[seeds]
    members = np.where(settled >= NOBODY, settled, _members(scores, hidden, holding))
    inside = members[:, None] == np.arange(n)
    outside = _medians(scores, ~inside)
    span = (_medians(scores, inside) - outside).clip(0.1)
    # A broad category takes all that lean its way. A narrow one wants a match for the documents with its seeds.
    broad, narrow = OTHER_LINE * span, 1.25 * (_medians(hidden, holding) - outside)
    line = outside + broad + np.interp(trust, (0, 0.7), (1, 0)) * (narrow - broad).clip(0, 2 * span)
    word_span = _medians(anchor_scale * anchored + lexicon_scale * by_lexicon, inside).clip(0.1)
    return Coder(word_weights, gist, gist_scale * centroids, offsets, trust, members, line, span, word_span)


def anchor_weights(directions: np.ndarray, seed_ids: list[list[int]]) -> np.ndarray:
    """Terms by categories: one for a seed, and falling steeply with the angle from the seeds' mean."""
    anchors = (directions @ seed_directions(directions, seed_ids).T).clip(0) ** ANCHOR_POWER
    for category, ids in enumerate(seed_ids):
        anchors[ids, category] = 1
    return anchors


def seed_directions(directions: np.ndarray, seed_ids: list[list[int]]) -> np.ndarray:
    return unit(np.stack([directions[ids].mean(axis=0) for ids in seed_ids]))


def _settled(bags: Bags, holding: np.ndarray, known: Mapping[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The rows whose category is not up for learning (below NOBODY for the others), and every row's weight."""
    settled = np.where(holding.sum(axis=1) == 1, holding.argmax(axis=1), NOBODY - 1)
    emphasis = np.ones(len(settled), np.float32)
    rows = np.flatnonzero(np.isin(bags.documents, list(known)))
    settled[rows], emphasis[rows] = [known[document] for document in bags.documents[rows]], CORRECTION_WEIGHT
    return settled, emphasis


def _members(scores: np.ndarray, hidden: np.ndarray, holding: np.ndarray) -> np.ndarray:
    """Documents that hold a seed act as spies: with it hidden, they show what a member without one scores."""
    best = scores.argmax(axis=1)
    spies = (hidden[holding[:, category] & (best == category), category] for category in range(scores.shape[1]))
    bars = np.array([np.quantile(each, SPY_QUANTILE) if len(each) else 0 for each in spies])
    return np.where(scores.max(axis=1) >= bars[best], best, NOBODY)


def _surest(members: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    """The better half of each category's members."""
    medians = _medians(anchored, members[:, None] == np.arange(anchored.shape[1]))
    return np.where(anchored.max(axis=1) >= medians[members], members, NOBODY)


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


def _spread(scores: np.ndarray) -> float:
    return float(np.sqrt(scores.var(axis=0).mean())) or 1.0


def _medians(scores: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Each column's median over its chosen rows."""
    return np.array([np.median(each[rows]) if rows.any() else 0 for each, rows in zip(scores.T, chosen.T, strict=True)])
