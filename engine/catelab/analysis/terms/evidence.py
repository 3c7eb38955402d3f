"""What the documents say about each term and category. Every array here is terms by categories."""

from __future__ import annotations

import numpy as np

from catelab.analysis.coding.members import NOBODY
from catelab.analysis.coding.words import word_coder
from catelab.training.model import Model
from catelab.training.selection import beside_seeds, seed_directions
from catelab.training.vectors import unit

PRIOR = 5
"""Documents' worth of doubt about a term."""

VAGUE_SHARE = 0.2

UNCODED_WEIGHT = 1.5
"""The documents outside every category are many topics in one, so their rate understates any one of them."""


def evidence_scores(model: Model) -> np.ndarray:
    """Close to the category, rare in its strongest rival's documents, common in its own, and found beside its seeds."""
    coder = model.derived(word_coder)
    columns = np.array([*range(len(model.labels)), NOBODY])
    membership = (coder.members[:, None] == columns).astype(np.float32)
    found = model.bags.holders @ membership
    # The more the documents are trusted, the less the seeds have to say, and vague seeds leave it all to them.
    trust, voice = coder.trust, 1 - coder.trust * _vague(model)
    closeness = _closeness(model, membership[:, :-1], voice * float(np.interp(trust, (0, 1), (0.85, 0.4))))
    company = beside_seeds(model) ** (voice * float(np.interp(trust, (0, 1), (1.5, 0.4))))
    return closeness**2 * _purity(found, membership) ** 3.5 * found[:, :-1] * company


def _vague(model: Model) -> np.ndarray:
    """By category: whether even its rarest seed is all over the corpus, as "good" is in reviews."""
    rarest = np.array([model.bags.frequency[ids].min() for ids in model.seed_ids])
    return (rarest > VAGUE_SHARE * len(model.bags.documents)).astype(np.float32)


def _closeness(model: Model, membership: np.ndarray, seed_share: np.ndarray) -> np.ndarray:
    """To a point between each category's seeds and its documents."""
    surplus = model.bags.weights.T @ (membership / membership.sum(axis=0).clip(1) - 1 / len(membership))
    by_documents = unit(surplus.T @ model.derived(word_coder).gist.directions)
    by_seeds = seed_directions(model.directions, model.seed_ids)
    return (model.directions @ (seed_share * by_seeds.T + (1 - seed_share) * by_documents.T)).clip(0)


def _purity(found: np.ndarray, membership: np.ndarray) -> np.ndarray:
    """A term's rate in the category against its rate in the runner-up; zero unless the category leads.

    The last column of both arguments is for the documents outside every category.
    """
    # Halfway between counting documents and counting words, so that long documents don't win every term.
    by_words = found.sum(axis=0) * len(membership) / max(found.sum(), 1)
    sizes = np.sqrt(membership.sum(axis=0) * by_words).clip(1)
    rates = found / sizes
    rates[:, -1] *= UNCODED_WEIGHT
    ranked, own = np.partition(rates, -2, axis=1), rates[:, :-1]
    return (own == ranked[:, -1:]) * own / (own + ranked[:, -2:-1] + PRIOR / sizes[:-1].mean())
