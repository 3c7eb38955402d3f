"""The coder that word vectors and seeds alone make. Guidance and the ranking of terms use it too.

Self-training (self_training.py) says whether a document has a category at all (boundary.py). Which one is then
refined (choice.py). The constants are one set for all corpora; docs/coding.md says how they were chosen.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from catelab.analysis.coding import format1
from catelab.analysis.coding.choice import ridge
from catelab.analysis.coding.mixture import blend, fit_centres
from catelab.analysis.coding.self_training import Learned, Lesson, WordCoder, allowed_terms, settled_by_seeds
from catelab.analysis.gist import spread
from catelab.text.building import encode_texts
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.selection import anchor_weights
from catelab.training.vectors import TermSets, unit

SEED_DOUBT = 25
"""Documents. The neighbours of a name that the text seldom uses are poor witnesses of what the user means by it."""

CLUSTER_AGREEMENT = (0.73, 0.8)
"""The agreement with k-means at which it begins to have a say, and at which it has all of it."""

CLUSTER_SHARE, RARE_NAME = 0.7, 100
"""That say, which is halved if the rarest name is in so many documents."""

HINT_WEIGHT = 0.5
"""Of a description's or example's most telling word, where a seed has one."""

LONG_TEXT = 30
"""Distinct terms. A text of this length gives its bag of words half of the say."""

# A further category has only part of the text, so it may fall this far short of its boundary, but its own words
# must say this share of what the loudest category's do.
DILUTION, LEAST_VOICE = 0.1, 0.45


def word_coder(model: Model) -> WordCoder:
    """Ask for it through `model.derived`, which keeps it."""
    return format1.fit_coder(model, {}) if model.plan.edition == 1 else coder_from(model, model.bags)


def coder_from(model: Model, bags: Bags) -> WordCoder:
    """Learned from these rows alone."""
    return fit_coder(bags, model.directions, model.seed_ids, model.rejected_ids, _hints(model, bags))


def fit_coder(
    bags: Bags, directions: np.ndarray, seed_ids: TermSets, rejected_ids: TermSets, hints: np.ndarray | float = 0.0
) -> WordCoder:
    """`directions` are centred unit word vectors. `hints` are further anchors, terms by categories."""
    holding, allowed = bags.holding(seed_ids), allowed_terms(len(directions), rejected_ids)
    anchors = np.maximum(anchor_weights(directions, seed_ids), hints)
    # In short texts the gist disagrees with the anchors whatever the categories are, which is no reason to drop it.
    length = min(1.0, 2 * float(wordiness(bags.weights).mean()))
    belief = length * holding.sum(axis=0) / (holding.sum(axis=0) + SEED_DOUBT)
    emphasis = np.ones(len(holding), np.float32)
    learned = Learned(Lesson(bags, directions, seed_ids, anchors, allowed, settled_by_seeds(holding), emphasis, belief))
    nearest = _with_clusters(learned.scores, learned.gists, int(holding.sum(axis=0).min()))
    choice = learned.first_choice(nearest).refined(bags.weights, learned.gists, allowed, ridge)
    return learned.coder(choice)


def word_margins(coder: WordCoder, weights: sparse.csr_array) -> np.ndarray:
    """Documents by categories: above zero for each code, and highest for the nearest category."""
    scores, margins = coder.judge(weights)
    best = scores.argmax(axis=1)[:, None]
    own = np.take_along_axis(margins, best, axis=1)
    behind = (scores.max(axis=1, keepdims=True) - scores) / coder.boundary.spans[best]
    voices = weights @ (coder.word_weights * (coder.word_weights == coder.word_weights.max(axis=1, keepdims=True)))
    further = np.minimum(margins + DILUTION, voices / voices.max(axis=1, keepdims=True).clip(1e-9) - LEAST_VOICE)
    others = np.where((further > 0) & (own > 0), np.minimum(further, own / 2), np.minimum(further, own - behind))
    return np.where(np.arange(scores.shape[1]) == best, own, others)


def wordiness(weights: sparse.csr_array) -> np.ndarray:
    """By document, from 0 to 1: how far it is long enough to be judged as a bag of words."""
    squares = np.diff(weights.indptr).astype(np.float32) ** 2
    return squares / (squares + LONG_TEXT**2)


def _with_clusters(scores: np.ndarray, gists: np.ndarray, rarest: int) -> np.ndarray:
    """Each row's nearest category. If categories are the corpus's own clusters, those say where a vague name ends."""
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
    """The terms of each category's description and examples, as far as no other category's use them as much."""
    described = [model.categories[label] for label in model.labels]
    texts = [". ".join([each.description, *each.examples]) for each in described]
    if not any(texts):
        return 0.0
    rows = encode_texts(model.corpus, lambda: texts)
    weights = bags.weigh(rows.tokens, np.append(rows.offsets, rows.offsets[-1]))[rows.row_document].toarray()
    weights = unit(weights * np.log1p(bags.frequency))  # a word that the text hardly uses anchors nothing
    own = (2 * weights - weights.sum(axis=0)).clip(0)
    return (HINT_WEIGHT * own / weights.max(axis=1, keepdims=True).clip(1e-9)).T
