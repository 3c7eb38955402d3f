"""What the documents say about each term and category. Every array here is terms by categories."""

from __future__ import annotations

import numpy as np

from catelab.training.coder import NOBODY, seed_directions
from catelab.training.model import Model
from catelab.training.vectors import unit

PRIOR = 5
"""Documents' worth of doubt about a term."""

UNCODED_WEIGHT = 1.5
"""The documents outside every category are many topics in one, so their rate understates any one of them."""


def evidence_scores(model: Model) -> np.ndarray:
    """Close to the category, rare in its strongest rival's documents, common in its own, and found beside its seeds."""
    columns = np.array([*range(len(model.labels)), NOBODY])
    membership = (model.coder.members[:, None] == columns).astype(np.float32)
    found = model.bags.holders @ membership
    company = beside_seeds(model) ** (1 - model.coder.trust / 2)
    return _closeness(model, membership[:, :-1]) ** 3 * _purity(found, membership) ** 4 * found[:, :-1] * company


def beside_seeds(model: Model) -> np.ndarray:
    """The share of a term's documents that also hold one of the category's seeds."""
    return (model.bags.company(model.seed_ids) + 0.5) / (model.bags.frequency[:, None] + PRIOR)


def _closeness(model: Model, membership: np.ndarray) -> np.ndarray:
    """To a point between the seeds and the category's documents: nearer the documents the more they are trusted."""
    surplus = model.bags.weights.T @ (membership / membership.sum(axis=0).clip(1) - 1 / len(membership))
    by_documents = unit(surplus.T @ model.coder.gist.directions)
    share = float(np.interp(model.coder.trust, (0, 1), (0.15, 0.6)))
    centres = (1 - share) * seed_directions(model.directions, model.seed_ids) + share * by_documents
    return (model.directions @ centres.T).clip(0)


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
