"""How far a term is one class's own. Guidance, the term lists and the words of a topic all go by this."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.embedding.bags import presence
from catelab.embedding.clustering import membership

TERM_DOUBT = 5
"""Documents' worth of doubt about a term, so that one seen twice is not taken for a sure sign."""


class Exclusivity(NamedTuple):
    """Both are terms by classes."""

    found: np.ndarray  # the class's documents that hold the term
    purity: np.ndarray  # Eq. J: 1 for a term of that class alone, and 0 unless the class uses it most


def exclusivity(weights: sparse.csr_array, classes: np.ndarray, n_classes: int) -> Exclusivity:
    """Of the terms in these TF-IDF rows, each of which is in one class."""
    n = len(classes)  # a spare class is the rival where there is only one
    members = membership(classes, n_classes + 1).tocsr()
    found = (members @ presence(weights)).toarray()
    # Halfway between counting documents and counting words, so that long documents don't win every term.
    sizes = np.sqrt(members.sum(axis=1) * found.sum(axis=1) * n / max(weights.nnz, 1)).clip(1)[:, None]
    rates = found / (sizes + TERM_DOUBT)
    best = rates.max(axis=0)
    is_best = rates.argmax(axis=0) == np.arange(len(rates))[:, None]
    rival = np.where(is_best, 0, rates).max(axis=0)
    purity = is_best * (best - rival) / (best + rival + TERM_DOUBT / sizes)
    return Exclusivity(found[:-1].T, purity[:-1].T.astype(np.float32))
