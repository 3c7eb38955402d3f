"""What the category regulariser pulls on in the next pass."""

from __future__ import annotations

import numpy as np

from catelab.training.kernels.sweep import Guide
from catelab.training.model import Model, TermSets, flatten
from catelab.training.selection import by_paper, select_terms


def next_representatives(model: Model) -> TermSets:
    """Lines 4 to 6 of Algorithm 1."""
    if model.plan.preset != "paper":
        return select_terms(model, "evidence", model.iteration)
    grown = [list(terms) for terms in model.representative_ids]
    for terms, order in zip(grown, by_paper(model, model.iteration), strict=True):
        taken = set(flatten(grown))
        terms += [int(term) for term in [next((term for term in order if term not in taken), None)] if term is not None]
    return grown


def guide_of(model: Model) -> Guide:
    members = [seeds + found for seeds, found in zip(model.seed_ids, model.representative_ids, strict=True)]
    labels = np.repeat(np.arange(len(members), dtype=np.int32), list(map(len, members)))
    return Guide(np.array(flatten(members), np.int32), labels, np.full(model.corpus.n_documents, -1, np.int32))
