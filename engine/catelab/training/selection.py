"""Choosing the terms that stand for a category: the three ranking rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from catelab.errors import InputError
from catelab.text.stemming import stem_key
from catelab.training.evidence import evidence_scores
from catelab.training.model import Model, TermSets, flatten

RANKINGS = {
    "evidence": "similarity with document evidence",
    "similarity": "plain similarity",
    "paper": "the paper's rule (Eq. 11)",
}

MOST_ECHOES = 2
"""Terms in a list that may contain one of its seeds."""


def default_ranking(model: Model) -> str:
    return "paper" if model.plan.model == "cate" and model.plan.preset == "paper" else "evidence"


def select_terms(model: Model, ranking: str, count: int) -> TermSets:
    """The best terms of each category, never a seed, a rejected term or a stop word."""
    if ranking not in RANKINGS:
        raise InputError(f'There is no ranking "{ranking}". Choose one of: {", ".join(RANKINGS)}.')
    if ranking == "paper" and model.plan.model != "cate":
        raise InputError('The paper\'s rule needs kappa, which only CatE learns. Rank by "evidence" or "similarity".')
    if not model.labels:
        return []
    orders = {"evidence": by_evidence, "similarity": by_similarity, "paper": by_paper}[ranking](model, count)
    return [list(islice(varied(model, category, order), count)) for category, order in enumerate(orders)]


def listable(model: Model, category: int) -> np.ndarray:
    """Which terms may appear in a category's lists."""
    allowed = ~model.corpus.is_stop
    allowed[flatten(model.seed_ids) + model.rejected_ids[category]] = False
    return allowed


def varied(model: Model, category: int, order: Iterable[int]) -> Iterator[int]:
    """Skip other forms of a seed, a rejected term or an earlier term, and all but a few echoes of the seeds."""
    terms, languages = model.corpus.terms, model.corpus.languages
    seeds = [terms[term] for term in model.seed_ids[category]]
    seen = {stem_key(terms[term], languages) for term in model.seed_ids[category] + model.rejected_ids[category]}
    echoes = 0
    for term in order:
        key, echo = stem_key(terms[term], languages), any(seed in terms[term] for seed in seeds)
        if key not in seen and not (echo and echoes == MOST_ECHOES):
            seen.add(key)
            echoes += echo
            yield int(term)


def descending(scores: np.ndarray, allowed: np.ndarray, expected: int) -> Iterator[int]:
    """The allowed terms from the highest score down. Sorts only the head unless more is asked for."""
    rest, size = np.flatnonzero(allowed), 4 * expected + 20
    while len(rest):
        split = np.argpartition(-scores[rest], min(size, len(rest) - 1))
        head, rest = np.sort(rest[split[:size]]), rest[split[size:]]
        yield from head[np.argsort(-scores[head], kind="stable")]
        size *= 4


def by_similarity(model: Model, count: int) -> Iterator[Iterator[int]]:
    for category, similarity in enumerate(model.similarities.T):
        yield descending(similarity, listable(model, category), count)


def by_paper(model: Model, count: int) -> Iterator[Iterator[int]]:
    """Eq. 11: the least product of the two ranks, among the terms more specific than the name."""
    kappa = model.vectors.kappa
    specificity_rank = _ranks(kappa)
    for category, similarity in enumerate(model.similarities.T):
        allowed = listable(model, category) & (kappa > model.category_kappas[category])
        yield descending(-_ranks(-similarity) * specificity_rank, allowed, count)


def by_evidence(model: Model, count: int) -> Iterator[Iterator[int]]:
    for category, scores in enumerate(evidence_scores(model).T):
        yield descending(scores, listable(model, category) & (scores > 0), count)


def _ranks(values: np.ndarray) -> np.ndarray:
    ranks = np.empty(len(values))
    ranks[np.argsort(values, kind="stable")] = np.arange(1, len(values) + 1)
    return ranks
