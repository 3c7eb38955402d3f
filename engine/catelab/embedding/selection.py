"""What methods and rankings choose terms with."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from catelab.embedding.model import Model
from catelab.embedding.vectors import flatten
from catelab.text.corpus import Corpus


def company(corpus: Corpus, term: int) -> list[int]:
    """The content words around a rare term's uses."""
    around = (np.flatnonzero(corpus.tokens == term)[:, None] + np.arange(-10, 11)).clip(0, corpus.n_tokens - 1)
    neighbours = corpus.tokens[around.ravel()]
    return neighbours[~corpus.is_stop[neighbours] & (neighbours <= corpus.lexicon.unit_term.max())].tolist()


def listable(model: Model, category: int) -> np.ndarray:
    """Which terms may appear in a category's lists."""
    allowed = ~model.corpus.is_stop
    allowed[flatten(model.seed_ids) + model.rejected_ids[category]] = False
    return allowed


def descending(scores: np.ndarray, allowed: np.ndarray, expected: int) -> Iterator[int]:
    """The allowed terms from the highest score down. Sorts only the head unless more is asked for."""
    rest, size = np.flatnonzero(allowed), 4 * expected + 20
    while len(rest):
        split = np.argpartition(-scores[rest], min(size, len(rest) - 1))
        head, rest = np.sort(rest[split[:size]]), rest[split[size:]]
        yield from head[np.argsort(-scores[head], kind="stable")]
        size *= 4


def by_paper(model: Model, count: int) -> Iterator[Iterator[int]]:
    """Eq. 11: the least product of the two ranks, among the terms more specific than the name."""
    kappa = model.vectors.kappa
    specificity_rank = _ranks(kappa)
    for category, similarity in enumerate(model.similarities.T):
        allowed = listable(model, category) & (kappa > model.category_kappas[category])
        yield descending(-_ranks(-similarity) * specificity_rank, allowed, count)


def _ranks(values: np.ndarray) -> np.ndarray:
    ranks = np.empty(len(values))
    ranks[np.argsort(values, kind="stable")] = np.arange(1, len(values) + 1)
    return ranks
