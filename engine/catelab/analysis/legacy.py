"""The coders and the term ranking of formats 1 and 2, whose rounds stored none and are coded when they are opened.

Frozen: tests pin the results. It must not import the live coder, and nothing else may build on it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from catelab.analysis.sampling import sample
from catelab.text.building import encode_texts
from catelab.text.categories.codebook import Category, plain
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.pretrained.encoder import load_encoder
from catelab.training.pretrained.passages import Passages
from catelab.training.vectors import TermSets, flatten, unit


def old_coder(model: Model) -> WordCoder:
    """Ask for it through `model.derived`, which keeps it."""
    if model.plan.edition == 1:
        return fit_format1(model, {})
    return _fit_format2(model.bags, model.directions, model.seed_ids, model.rejected_ids, _hints(model, model.bags))


# Mean vectors


WHITENING_SHRINKAGE = 4
DISCRIMINANT_SHRINKAGE = 2


@dataclass(frozen=True, eq=False)
class Gist:
    directions: np.ndarray
    centre: np.ndarray
    whitener: np.ndarray

    @classmethod
    def fit(cls, weights: sparse.csr_array, directions: np.ndarray, hidden: list[int]) -> tuple[Gist, np.ndarray]:
        directions = directions.copy()
        directions[hidden] = 0
        means = unit(weights @ directions)
        centred = means - means.mean(axis=0)
        variances, axes = np.linalg.eigh(_shrunk(centred.T @ centred, WHITENING_SHRINKAGE))
        whitener = axes / np.sqrt(variances)
        return cls(directions, means.mean(axis=0), whitener), unit(centred @ whitener)

    def of(self, weights: sparse.csr_array) -> np.ndarray:
        return unit((unit(weights @ self.directions) - self.centre) @ self.whitener)


@dataclass(frozen=True, eq=False)
class Discriminant:
    axes: np.ndarray  # dimensions by categories
    offsets: np.ndarray

    def __call__(self, gists: np.ndarray) -> np.ndarray:
        return gists @ self.axes + self.offsets

    def times(self, factor: float) -> Discriminant:
        return Discriminant(factor * self.axes, factor * self.offsets)


def discriminate(gists: np.ndarray, membership: np.ndarray) -> Discriminant:
    sums = gists.T @ membership
    means = sums / membership.sum(axis=0).clip(1)
    weighted = gists * np.sqrt(membership.sum(axis=1, keepdims=True))
    within = weighted.T @ weighted - sums @ means.T
    axes = unit(np.linalg.solve(_shrunk(within, DISCRIMINANT_SHRINKAGE), means).T).T
    scores = gists @ axes
    return Discriminant(axes, -scores.mean(axis=0)).times(1 / spread(scores))


def spread(scores: np.ndarray) -> float:
    return float(np.sqrt(scores.var(axis=0).mean())) or 1.0


def _shrunk(scatter: np.ndarray, shrinkage: float) -> np.ndarray:
    mean_variance = np.abs(scatter.diagonal()).mean() + np.float32(1e-9)
    return scatter + shrinkage * mean_variance * np.eye(len(scatter), dtype=scatter.dtype)


# Anchors


ANCHOR_POWER = 2.8
PRIOR = 5


def anchor_weights(directions: np.ndarray, seed_ids: list[list[int]]) -> np.ndarray:
    anchors = (directions @ seed_directions(directions, seed_ids).T).clip(0) ** ANCHOR_POWER
    for category, ids in enumerate(seed_ids):
        anchors[ids, category] = 1
    return anchors


def seed_directions(directions: np.ndarray, seed_ids: list[list[int]]) -> np.ndarray:
    return unit(np.stack([directions[ids].mean(axis=0) for ids in seed_ids]))


def beside_seeds(model: Model) -> np.ndarray:
    return (model.bags.company(model.seed_ids) + 0.5) / (model.bags.frequency[:, None] + PRIOR)


# Members


NOBODY = -1

SPY_QUANTILE = 0.15

LEANING_SHARES, DILUTIONS = (0.2, 0.45), (6, 3.5)

TYPICAL_SHARE = 0.7


def clear_members(scores: np.ndarray, hidden: np.ndarray, holding: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    best = scores.argmax(axis=1)
    spies = (hidden[holding[:, category] & (best == category), category] for category in range(scores.shape[1]))
    bars = np.array([np.quantile(each, SPY_QUANTILE) if len(each) else 0 for each in spies])
    return np.where((scores.max(axis=1) >= bars[best]) & still_anchored(scores, anchored), best, NOBODY)


def still_anchored(scores: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    best, ends = scores.argmax(axis=1), np.full(scores.shape[1], -np.inf)
    for category in np.unique(best):
        leaning = np.flatnonzero(best == category)
        leaning = leaning[np.argsort(-scores[leaning, category], kind="stable")]
        dilution = float(np.interp(len(leaning) / len(best), LEANING_SHARES, DILUTIONS))
        ends[category] = scores[leaning[densest_head(anchored[leaning, category], dilution)], category]
    return scores.max(axis=1) >= ends[best]


def surest_members(members: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    bars = medians(anchored, members[:, None] == np.arange(anchored.shape[1]))
    return np.where(anchored.max(axis=1) >= bars[members], members, NOBODY)


def typical_members(choice: np.ndarray, members: np.ndarray, eligible: np.ndarray, trust: float) -> np.ndarray:
    best, share = choice.argmax(axis=1), float(np.interp(trust, (0.7, 1), (0, TYPICAL_SHARE)))
    owns = (choice[best == category, category] for category in range(choice.shape[1]))
    bars = np.array([np.quantile(own, 1 - share) if len(own) else 0 for own in owns])
    return np.where((members != NOBODY) | (eligible & (choice.max(axis=1) > bars[best])), best, NOBODY)


# The boundary with Other


OTHER_LINE = 0.28

THINNEST = 3

HIGHEST_REACH = 0.6

EVEN_SEEDS = 40


@dataclass(frozen=True, eq=False)
class Boundary:
    lines: np.ndarray
    spans: np.ndarray  # how much more a typical member scores than a typical outsider
    cores: np.ndarray  # categories by dimensions: the mean gist of the documents with a seed, scaled
    reaches: np.ndarray  # the least likeness to the core

    @classmethod
    def fit(
        cls,
        scores: np.ndarray,
        hidden: np.ndarray,
        gists: np.ndarray,
        inside: np.ndarray,
        holding: np.ndarray,
        trust: float,
    ) -> Boundary:
        outside = medians(scores, ~inside)
        spans = (medians(scores, inside) - outside).clip(0.1)
        broad, narrow = OTHER_LINE * spans, 1.25 * (medians(hidden, holding) - outside)
        lines = outside + broad + float(np.interp(trust, (0, 0.7), (1, 0))) * (narrow - broad).clip(0, 2 * spans)
        claimed = (scores >= lines) & (scores == scores.max(axis=1, keepdims=True))

        sums = holding.T.astype(np.float32) @ gists
        lengths = np.linalg.norm(sums, axis=1).clip(1e-6)
        likeness = gists @ unit(sums).T - holding / lengths  # no document is its own evidence
        scales = 1 / medians(likeness, holding).clip(0.1)
        columns = zip((likeness * scales).T, holding.T, claimed.T, strict=True)
        reaches = np.array([_reach(alike[own], holds[own]) for alike, holds, own in columns])
        return cls(lines, spans, unit(sums) * scales[:, None], reaches)

    def margins(self, scores: np.ndarray, gists: np.ndarray, holding: np.ndarray) -> np.ndarray:
        by_score, by_likeness = (scores - self.lines) / self.spans, gists @ self.cores.T - self.reaches
        return np.where(holding, by_score, np.minimum(by_score, 2 * by_likeness))


def medians(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return np.array([np.median(each[rows]) if rows.any() else 0 for each, rows in zip(values.T, chosen.T, strict=True)])


def densest_head(found: np.ndarray, thinnest: float) -> int:
    return int(np.argmax(np.cumsum(found, dtype=float) ** thinnest / np.arange(1, len(found) + 1)))


def _reach(likeness: np.ndarray, holds: np.ndarray) -> float:
    if not len(likeness):
        return -np.inf
    order = np.argsort(-likeness, kind="stable")
    last = densest_head(holds[order] + EVEN_SEEDS / len(order), THINNEST)
    return min(float(likeness[order[last]]), HIGHEST_REACH) if last < len(order) - 1 else -np.inf


# The nearest category


CLOSE_CALLS = 0.3

SECOND_OPINION = 0.6

SIZE_WEIGHT = 0.15

RIDGE, RIDGE_STEPS = 2, 5

Regression = Callable[[sparse.csr_array, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Choice:
    word_weights: np.ndarray  # terms by categories
    by_gist: Discriminant

    def __call__(self, weights: sparse.csr_array, gists: np.ndarray) -> np.ndarray:
        return weights @ self.word_weights + self.by_gist(gists)

    def refined(self, weights: sparse.csr_array, gists: np.ndarray, allowed: np.ndarray, regress: Regression) -> Choice:
        scores = self(weights, gists)
        if scores.shape[1] == 1:
            return self
        scale, sizes = spread(scores), np.float32(0)
        for _ in range(3):
            sizes = SIZE_WEIGHT * scale * np.log1p(_winners(scores + sizes).sum(axis=0))
        second = regress(weights, _clear_cases(scores + sizes))
        second = np.where(allowed, second, second.clip(max=0)) * scale / spread(weights @ second)
        first = Discriminant(self.by_gist.axes, self.by_gist.offsets + sizes).times(1 - SECOND_OPINION)
        return Choice((1 - SECOND_OPINION) * self.word_weights + SECOND_OPINION * second, first)


def _winners(scores: np.ndarray) -> np.ndarray:
    return np.eye(scores.shape[1], dtype=np.float32)[scores.argmax(axis=1)]


def _clear_cases(scores: np.ndarray) -> np.ndarray:
    winners, leads = _winners(scores), np.diff(np.partition(scores, -2, axis=1)[:, -2:], axis=1)
    bars = [np.quantile(leads[own > 0], CLOSE_CALLS) if own.any() else 0 for own in winners.T]
    return winners * (leads >= bars) / np.sqrt(winners.sum(axis=0).clip(1) / winners.sum(axis=0).mean())


def ridge(weights: sparse.csr_array, teachers: np.ndarray) -> np.ndarray:
    from scipy.sparse.linalg import lsqr

    voices = teachers.sum(axis=1)
    rows = np.flatnonzero(voices)
    roots = np.sqrt(voices[rows, None])
    design = sparse.diags_array(roots[:, 0]) @ weights[rows]
    targets = (teachers[rows] / roots - roots * teachers.sum(axis=0) / voices.sum()).astype(np.float32)
    solutions = [lsqr(design, target, damp=RIDGE**0.5, iter_lim=RIDGE_STEPS)[0] for target in targets.T]
    return np.column_stack(solutions).astype(np.float32)


# Self-training


OPEN = -2

ROUNDS = 7

PURITY_POWER = 1.6
PURITY_PRIOR = 3

LEXICON_WEIGHT = 1.4
GIST_WEIGHT = 2.3

AGREEMENT = (0.68, 0.79)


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

    def read(self, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        """As the live classifier answers: the log-odds of each category, and the mean vectors."""
        return 4.0 * word_margins(self, weights), self.gist.of(weights)

    def judge(self, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
        gists = self.gist.of(weights)
        choice, belonging = self.choice(weights, gists), weights @ self.word_weights + self.belonging(gists)
        scores = choice - choice.max(axis=1, keepdims=True) + belonging.max(axis=1, keepdims=True)
        holding = np.column_stack([np.diff(weights[:, ids].indptr) > 0 for ids in self.seed_ids])
        return scores, self.boundary.margins(scores, gists, holding)


@dataclass(frozen=True, eq=False)
class Lesson:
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
    counts = bags.holders @ np.column_stack([membership, emphasis])
    inside, anywhere = counts[:, :-1], counts[:, -1:]
    usual = inside.sum(axis=0) / anywhere.sum()
    purity = ((inside + PURITY_PRIOR * usual) / (anywhere + PURITY_PRIOR) - usual).clip(0) ** PURITY_POWER
    typical = (purity * inside).sum(axis=0) / inside.sum(axis=0).clip(1)
    return purity / typical.clip(1e-9) ** 0.7  # most of the way to an equal voice for small and large categories


def _standardised(word_weights: np.ndarray, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    scores = weights @ word_weights
    scale = spread(scores)
    return word_weights / scale, scores / scale


# Seeded k-means


STEPS = 10
PRIOR_SHARE = 0.25
TEMPERATURE = 0.03


def fit_centres(
    vectors: np.ndarray,
    prior: np.ndarray,
    start: np.ndarray,
    size_weight: float = 0.0,
    teaches: np.ndarray | bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    shares = np.eye(prior.shape[1], dtype=np.float32)[start]
    for _ in range(STEPS):
        centres, offsets = unit((shares * teaches).T @ vectors), size_weight * np.log1p(shares.sum(axis=0))
        scores = blend(vectors, centres, prior) + offsets
        shares = np.exp((scores - scores.max(axis=1, keepdims=True)).clip(-1) / TEMPERATURE)
        shares /= shares.sum(axis=1, keepdims=True)
    return centres, offsets


def blend(vectors: np.ndarray, centres: np.ndarray, prior: np.ndarray) -> np.ndarray:
    return (1 - PRIOR_SHARE) * (vectors @ centres.T) + PRIOR_SHARE * prior


def leads(scores: np.ndarray) -> np.ndarray:
    top = np.partition(scores, -2, axis=1)[:, -2:]
    return scores - np.where(scores == top[:, 1:], top[:, :1], top[:, 1:])


# Format 2: words


SEED_DOUBT = 25

CLUSTER_AGREEMENT = (0.73, 0.8)

CLUSTER_SHARE, RARE_NAME = 0.7, 100

HINT_WEIGHT = 0.5

LONG_TEXT = 30

DILUTION, LEAST_VOICE = 0.1, 0.45


def _fit_format2(
    bags: Bags, directions: np.ndarray, seed_ids: TermSets, rejected_ids: TermSets, hints: np.ndarray | float = 0.0
) -> WordCoder:
    holding, allowed = bags.holding(seed_ids), allowed_terms(len(directions), rejected_ids)
    anchors = np.maximum(anchor_weights(directions, seed_ids), hints)
    length = min(1.0, 2 * float(wordiness(bags.weights).mean()))
    belief = length * holding.sum(axis=0) / (holding.sum(axis=0) + SEED_DOUBT)
    emphasis = np.ones(len(holding), np.float32)
    learned = Learned(Lesson(bags, directions, seed_ids, anchors, allowed, settled_by_seeds(holding), emphasis, belief))
    nearest = _with_clusters(learned.scores, learned.gists, int(holding.sum(axis=0).min()))
    choice = learned.first_choice(nearest).refined(bags.weights, learned.gists, allowed, ridge)
    return learned.coder(choice)


def word_margins(coder: WordCoder, weights: sparse.csr_array) -> np.ndarray:
    scores, margins = coder.judge(weights)
    best = scores.argmax(axis=1)[:, None]
    own = np.take_along_axis(margins, best, axis=1)
    behind = (scores.max(axis=1, keepdims=True) - scores) / coder.boundary.spans[best]
    voices = weights @ (coder.word_weights * (coder.word_weights == coder.word_weights.max(axis=1, keepdims=True)))
    further = np.minimum(margins + DILUTION, voices / voices.max(axis=1, keepdims=True).clip(1e-9) - LEAST_VOICE)
    others = np.where((further > 0) & (own > 0), np.minimum(further, own / 2), np.minimum(further, own - behind))
    return np.where(np.arange(scores.shape[1]) == best, own, others)


def wordiness(weights: sparse.csr_array) -> np.ndarray:
    squares = np.diff(weights.indptr).astype(np.float32) ** 2
    return squares / (squares + LONG_TEXT**2)


def _with_clusters(scores: np.ndarray, gists: np.ndarray, rarest: int) -> np.ndarray:
    nearest, prior = scores.argmax(axis=1), scores / spread(scores) / np.float32(np.sqrt(gists.shape[1]))
    clustered = blend(gists, fit_centres(gists, prior, nearest)[0], prior)
    found, n = clustered.argmax(axis=1), scores.shape[1]
    both, either = (
        np.bincount(found[found == nearest], minlength=n),
        np.bincount(np.append(found, nearest), minlength=n),
    )
    most = CLUSTER_SHARE * RARE_NAME / (RARE_NAME + rarest)
    share = np.interp(np.mean(2 * both / either.clip(1)), CLUSTER_AGREEMENT, (0, most))
    return ((1 - share) * scores / spread(scores) + share * clustered / spread(clustered)).argmax(axis=1)


def _hints(model: Model, bags: Bags) -> np.ndarray | float:
    described = [model.categories[label] for label in model.labels]
    texts = [". ".join([each.description, *each.examples]) for each in described]
    if not any(texts):
        return 0.0
    rows = encode_texts(model.corpus, lambda: texts)
    weights = bags.weigh(rows.tokens, np.append(rows.offsets, rows.offsets[-1]))[rows.row_document].toarray()
    weights = unit(weights * np.log1p(bags.frequency))  # a word that the text hardly uses anchors nothing
    own = (2 * weights - weights.sum(axis=0)).clip(0)
    return (HINT_WEIGHT * own / weights.max(axis=1, keepdims=True).clip(1e-9)).T


# Format 2: meaning


WORD_WEIGHT = 0.6

UNNAMED = 8
UNNAMED_LEVEL = 0.25

FEW_AND_MANY, SIZE_WEIGHTS = (10, 40), (0.02, -0.01)

LEAST_LEAD, KINSHIP = 0.03, 0.8

OVERLAP = 0.3

REJECTION = 0.25
FITTED_TEXTS = 20_000


@dataclass(frozen=True, eq=False)
class Space:
    bags: Bags
    directions: np.ndarray
    centre: np.ndarray
    word_centre: np.ndarray

    def join(self, encoded: np.ndarray, means: np.ndarray) -> np.ndarray:
        words = unit(unit(means) - self.word_centre) * means.any(axis=1, keepdims=True)
        return unit(np.hstack([unit(encoded.astype(np.float32) - self.centre), WORD_WEIGHT * words]))

    def read(self, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        parts, starts, means = _word_means(self.bags, self.directions, passages, texts)
        wholes = self.join(passages.wholes[texts], np.add.reduceat(means, starts))
        return wholes, self.join(passages.parts[parts], means), starts


@dataclass(frozen=True, eq=False)
class OldMeaning:
    passages: Passages  # of the model's own text
    space: Space
    names: np.ndarray  # a vector for each category
    level: float  # the unnamed clusters' prior
    centres: np.ndarray  # the categories', then the unnamed clusters'
    offsets: np.ndarray

    def judge(self, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        wholes, parts, starts = self.space.read(passages, texts)
        owners = np.repeat(np.arange(len(texts)), np.diff(starts, append=len(parts)))
        by_text = blend(wholes, self.centres, _prior(wholes, parts, starts, self.names, self.level)) + self.offsets
        alone = blend(parts, self.centres, _with_unnamed(parts @ self.names.T, self.level)) + self.offsets
        margins, n = leads(by_text), len(self.names)
        context = by_text - margins.clip(0) * (np.arange(len(self.centres)) < n)
        by_clause = np.maximum.reduceat(leads((alone + context[owners]) / 2), starts)
        kinship = (self.centres @ self.centres.T).clip(0)[by_text.argmax(axis=1)]
        margins = np.maximum(margins, by_clause - (LEAST_LEAD + KINSHIP * kinship) * (margins < 0))
        return margins[:, :n], _best_parts(leads(alone)[:, :n], starts, owners), wholes


def fit_old_meaning(model: Model, passages: Passages) -> OldMeaning:
    texts = sample(len(passages.wholes), FITTED_TEXTS)
    _, starts, means = _word_means(model.bags, model.directions, passages, texts)
    centre = passages.wholes[texts].mean(axis=0, dtype=np.float32)
    space = Space(model.bags, model.directions, centre, unit(np.add.reduceat(means, starts)).mean(axis=0))
    wholes, parts, starts = space.read(passages, texts)

    names = np.stack([_name(model, model.categories[label], passages.word_centre, centre) for label in model.labels])
    names = unit(names - names.sum(axis=0) / (len(names) + 2))  # what all names share tells none apart
    prior = _prior(wholes, parts, starts, names, 0)[:, : len(names)]
    level = UNNAMED_LEVEL * float(np.quantile(prior, 0.995, axis=0).mean())
    unclaimed, n = prior.max(axis=1) <= level, len(names)
    start = np.where(unclaimed, n + np.random.default_rng(0).integers(UNNAMED, size=len(prior)), prior.argmax(axis=1))
    teaches = unclaimed[:, None] | (np.arange(n + UNNAMED) < n)
    size_weight = float(np.interp(n, FEW_AND_MANY, SIZE_WEIGHTS))
    centres, offsets = fit_centres(wholes, _with_unnamed(prior, level), start, size_weight, teaches)
    offsets[n:] -= OVERLAP * (centres[n:] @ centres[:n].T).max(axis=1).clip(0)
    return OldMeaning(passages, space, names, level, centres, offsets)


def _name(model: Model, category: Category, short: np.ndarray, usual: np.ndarray) -> np.ndarray:
    seeds = [seed for seed in category.seeds if seed != plain(category.label)]
    kinds = (
        ([category.label], short, 1.0),
        (seeds, short, 1.0),
        ([category.description] * bool(category.description), usual, 1.0),
        (list(category.examples), usual, 1.0),
        (list(category.rejected), short, -REJECTION),
    )
    encoder, total = load_encoder(str(model.plan.pretrained), as_in_format_2=True), np.float32(0)
    for phrases, centre, weight in filter(lambda kind: kind[0], kinds):
        rows = encode_texts(model.corpus, phrases.copy)
        means = model.bags.weigh_some(rows.tokens, rows.offsets, rows.row_document) @ model.directions
        vectors = np.hstack([unit(encoder.encode(phrases) - centre), WORD_WEIGHT * unit(means)])
        total += weight * unit(unit(vectors).sum(axis=0))
    return unit(np.asarray(total))


def _word_means(bags: Bags, directions: np.ndarray, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, ...]:
    counts = np.diff(passages.starts)[texts]
    starts = np.cumsum(counts) - counts
    parts = np.arange(counts.sum()) + np.repeat(passages.starts[texts] - starts, counts)
    weights = bags.weigh_some(passages.tokens, passages.offsets, passages.part_document[parts])
    return parts, starts, (weights @ directions) * np.sqrt(np.diff(weights.indptr), dtype=np.float32)[:, None]


def _prior(wholes: np.ndarray, parts: np.ndarray, starts: np.ndarray, names: np.ndarray, level: float) -> np.ndarray:
    closest = np.maximum.reduceat(parts @ names.T, starts)
    return _with_unnamed((closest + wholes @ names.T) / 2, level)


def _with_unnamed(prior: np.ndarray, level: float) -> np.ndarray:
    return np.pad(prior, ((0, 0), (0, UNNAMED)), constant_values=level)


def _best_parts(scores: np.ndarray, starts: np.ndarray, owners: np.ndarray) -> np.ndarray:
    places = (np.arange(len(owners)) - starts[owners]).astype(np.int16)[:, None]
    is_best = scores == np.maximum.reduceat(scores, starts)[owners]
    return np.maximum.reduceat(np.where(is_best, places, 0), starts)


# Format 1


_CORRECTION_WEIGHT = 3
_RIDGE, _RIDGE_STEPS = 2, 5
_DILUTION, _LEAST_VOICE = 0.1, 0.45


def fit_format1(model: Model, corrections: Mapping[int, str]) -> WordCoder:
    bags, directions, seed_ids = model.bags, model.directions, model.seed_ids
    categories = {label: category for category, label in enumerate(model.labels)}
    known = {int(model.corpus.row_document[row]): categories.get(code, NOBODY) for row, code in corrections.items()}
    settled, emphasis = settled_by_seeds(bags.holding(seed_ids)), np.ones(len(bags.documents), np.float32)
    rows = np.flatnonzero(np.isin(bags.documents, list(known)))
    settled[rows], emphasis[rows] = [known[document] for document in bags.documents[rows]], _CORRECTION_WEIGHT

    anchors, allowed = anchor_weights(directions, seed_ids), allowed_terms(len(directions), model.rejected_ids)
    lesson = Lesson(bags, directions, seed_ids, anchors, allowed, settled, emphasis, np.ones(len(seed_ids)))
    learned = Learned(lesson)
    regress = partial(_ridge, lesson.membership(learned.members) * (emphasis > 1)[:, None])
    choice = learned.first_choice(learned.scores.argmax(axis=1)).refined(bags.weights, learned.gists, allowed, regress)
    return learned.coder(choice)


def judge_format1(coder: WordCoder, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    raw, margins = coder.judge(weights)
    best = raw.argmax(axis=1)
    behind = (raw.max(axis=1, keepdims=True) - raw) / coder.boundary.spans[best, None]
    scores = _squashed(np.take_along_axis(margins, best[:, None], axis=1) - behind)
    own_words = coder.word_weights * (coder.word_weights == coder.word_weights.max(axis=1, keepdims=True))
    voices = weights @ own_words
    voices /= voices.max(axis=1, keepdims=True).clip(1e-9)
    further = _squashed(np.minimum(margins + _DILUTION, voices - _LEAST_VOICE))
    further = np.minimum(further, scores.max(axis=1, keepdims=True))
    empty = np.diff(weights.indptr) == 0
    best[empty], scores[empty], further[empty] = -1, np.nan, 0
    return best, scores, further


def _squashed(margins: np.ndarray) -> np.ndarray:
    return (0.5 + np.arctan(2 * margins) / np.pi).astype(np.float32)


def _ridge(taught: np.ndarray, weights: sparse.csr_array, teachers: np.ndarray) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, cg

    teachers = np.where(taught.any(axis=1, keepdims=True), taught, teachers)
    voices = teachers.sum(axis=1, keepdims=True)
    target = weights.T @ (teachers - voices * teachers.sum(axis=0) / voices.sum())

    def normal_equations(flat: np.ndarray) -> np.ndarray:
        guess = flat.reshape(target.shape)
        return (weights.T @ (voices * (weights @ guess)) + _RIDGE * guess).ravel()

    operator = LinearOperator((target.size, target.size), normal_equations, dtype=np.float32)
    return cg(operator, target.ravel(), maxiter=_RIDGE_STEPS)[0].reshape(target.shape)


# Term lists


VAGUE_SHARE = 0.2

UNCODED_WEIGHT = 1.5


def old_evidence_scores(model: Model) -> np.ndarray:
    coder = model.derived(old_coder)
    columns = np.array([*range(len(model.labels)), NOBODY])
    membership = (coder.members[:, None] == columns).astype(np.float32)
    found = model.bags.holders @ membership
    trust, voice = coder.trust, 1 - coder.trust * _vague(model)
    closeness = _closeness(model, membership[:, :-1], voice * float(np.interp(trust, (0, 1), (0.85, 0.4))))
    company = beside_seeds(model) ** (voice * float(np.interp(trust, (0, 1), (1.5, 0.4))))
    return closeness**2 * _purity(found, membership) ** 3.5 * found[:, :-1] * company


def _vague(model: Model) -> np.ndarray:
    rarest = np.array([model.bags.frequency[ids].min() for ids in model.seed_ids])
    return (rarest > VAGUE_SHARE * len(model.bags.documents)).astype(np.float32)


def _closeness(model: Model, membership: np.ndarray, seed_share: np.ndarray) -> np.ndarray:
    surplus = model.bags.weights.T @ (membership / membership.sum(axis=0).clip(1) - 1 / len(membership))
    by_documents = unit(surplus.T @ model.derived(old_coder).gist.directions)
    by_seeds = seed_directions(model.directions, model.seed_ids)
    return (model.directions @ (seed_share * by_seeds.T + (1 - seed_share) * by_documents.T)).clip(0)


def _purity(found: np.ndarray, membership: np.ndarray) -> np.ndarray:
    by_words = found.sum(axis=0) * len(membership) / max(found.sum(), 1)
    sizes = np.sqrt(membership.sum(axis=0) * by_words).clip(1)
    rates = found / sizes
    rates[:, -1] *= UNCODED_WEIGHT
    ranked, own = np.partition(rates, -2, axis=1), rates[:, :-1]
    return (own == ranked[:, -1:]) * own / (own + ranked[:, -2:-1] + PRIOR / sizes[:-1].mean())
