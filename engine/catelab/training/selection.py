"""Choosing the terms that stand for a category: the three ranking rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from catelab.errors import InputError
from catelab.text.stemming import stem_key
from catelab.training.coder import NOBODY, seed_directions
from catelab.training.model import Model, TermSets, flatten
from catelab.training.vectors import unit

RANKINGS = {
    "evidence": "similarity with document evidence",
    "similarity": "plain similarity",
    "paper": "the paper's rule (Eq. 11)",
}

EVIDENCE_PRIOR = 5
"""Documents' worth of doubt about a term."""

UNCODED_WEIGHT = 1.5
"""The documents outside every category are many topics in one, so their rate understates any one of them."""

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
    """Close to the category, common in its documents, rare in its strongest rival's, and found beside its seeds."""
    bags, coder, n = model.bags, model.coder, len(model.labels)
    membership = (coder.members[:, None] == np.array([*range(n), NOBODY])).astype(np.float32)
    found = bags.holders @ membership
    # Halfway between counting documents and counting words, so that long documents don't win every term.
    sizes = np.sqrt(membership.sum(axis=0) * found.sum(axis=0) * len(membership) / max(found.sum(), 1)).clip(1)
    rates = found / sizes
    rates[:, n] *= UNCODED_WEIGHT
    runner_up, leader = np.partition(rates, -2, axis=1)[:, -2:].T[:, :, None]
    own = rates[:, :n]
    purity = (own == leader) * own / (own + runner_up + EVIDENCE_PRIOR / sizes[:n].mean())

    # Where the gist of the documents is trusted, it says more about the category than its seeds do.
    by_documents = unit(
        (bags.weights.T @ (membership / membership.sum(axis=0).clip(1))[:, :n] - bags.mass[:, None] / len(membership)).T
        @ coder.gist.directions
    )
    share = float(np.interp(coder.trust, (0, 1), (0.15, 0.6)))
    centres = (1 - share) * seed_directions(model.directions, model.seed_ids) + share * by_documents
    closeness = (model.directions @ centres.T).clip(0)
    scores = closeness**3 * purity**4 * found[:, :n] * beside_seeds(model) ** (1 - coder.trust / 2)
    for category, column in enumerate(scores.T):
        yield descending(column, listable(model, category) & (column > 0), count)


def beside_seeds(model: Model) -> np.ndarray:
    """Terms by categories: the share of a term's documents that also hold one of the category's seeds."""
    return (model.bags.company(model.seed_ids) + 0.5) / (model.bags.frequency[:, None] + EVIDENCE_PRIOR)


def _ranks(values: np.ndarray) -> np.ndarray:
    ranks = np.empty(len(values))
    ranks[np.argsort(values, kind="stable")] = np.arange(1, len(values) + 1)
    return ranks
