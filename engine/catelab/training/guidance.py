"""The representative words S, and what the category regulariser pulls on in the next pass."""

from __future__ import annotations

from itertools import islice

import numpy as np

from catelab.training.coder import anchor_weights
from catelab.training.evidence import beside_seeds
from catelab.training.kernels.sweep import Guide
from catelab.training.members import NOBODY
from catelab.training.model import Model, TermSets, flatten
from catelab.training.selection import by_paper, descending, listable

WORDS_PER_ITERATION = 2


def next_representatives(model: Model) -> TermSets:
    """Lines 4 to 6 of Algorithm 1."""
    return _one_more_each(model) if model.plan.preset == "paper" else _chosen_afresh(model)


def _one_more_each(model: Model) -> TermSets:
    """The paper's rule: S only grows, by Eq. 11."""
    grown = [list(terms) for terms in model.representative_ids]
    for terms, order in zip(grown, by_paper(model, model.iteration), strict=True):
        taken = set(flatten(grown))
        terms.extend(map(int, islice((term for term in order if term not in taken), 1)))
    return grown


def _chosen_afresh(model: Model) -> TermSets:
    """Words close to the seeds that also share documents with them. A wrong pick lasts one iteration only."""
    scores = anchor_weights(model.directions, model.seed_ids) * beside_seeds(model) ** 1.5
    scores *= np.sqrt(model.bags.frequency)[:, None]
    owners, count = scores.argmax(axis=1), WORDS_PER_ITERATION * model.iteration
    orders = (descending(column, listable(model, at) & (owners == at), count) for at, column in enumerate(scores.T))
    return [list(map(int, islice(order, count))) for order in orders]


def guide_of(model: Model) -> Guide:
    """S, and beyond the paper, the documents that hold words of S.

    A document with one category's words pulls its other words towards that category, and one with nobody's towards
    an extra Other vector. That spreads the guidance from a few dozen words to the whole vocabulary.
    """
    members = [seeds + found for seeds, found in zip(model.seed_ids, model.representative_ids, strict=True)]
    word_labels = np.repeat(np.arange(len(members), dtype=np.int32), list(map(len, members)))
    holding = model.bags.holding(members)
    claims = holding.sum(axis=1)
    labels = np.select(
        [model.bags.held_out, claims == 0, claims == 1], [NOBODY, len(members), holding.argmax(axis=1)], NOBODY
    )
    document_labels = np.full(model.corpus.n_documents, NOBODY, np.int32)
    whole = np.bincount(model.bags.documents)[model.bags.documents] == 1  # passages of one text would disagree
    document_labels[model.bags.documents[whole]] = labels[whole]
    outside = np.ones(len(model.corpus.terms), np.int32)
    outside[flatten(members)] = 0
    return Guide(np.array(flatten(members), np.int32), word_labels, document_labels, outside)
