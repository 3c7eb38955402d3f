"""The three rules that choose the terms which stand for a category."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from catelab.coder.lists.evidence import evidence_scores
from catelab.embedding.model import Model
from catelab.embedding.selection import by_paper, descending, listable
from catelab.embedding.vectors import TermSets, flatten
from catelab.errors import InputError
from catelab.text.stemming import stem_key

RANKINGS = {
    "evidence": "similarity with document evidence",
    "similarity": "plain similarity",
    "paper": "the paper's rule (Eq. 11)",
}

MOST_ECHOES = 2
"""Terms in a list that may contain one of its seeds."""


def rankings_of(model: Model) -> list[str]:
    return [ranking for ranking in RANKINGS if ranking != "paper" or model.plan.method.learns_kappa]


def select_terms(model: Model, ranking: str, count: int) -> TermSets:
    """The best terms of each category, never a seed, a rejected term or a stop word."""
    if ranking not in RANKINGS:
        raise InputError(f'There is no ranking "{ranking}". Choose one of: {", ".join(RANKINGS)}.')
    if ranking not in rankings_of(model):
        raise InputError('The paper\'s rule needs kappa, which only CatE learns. Rank by "evidence" or "similarity".')
    if not model.labels:
        return []
    orders = {"evidence": by_evidence, "similarity": by_similarity, "paper": by_paper}[ranking](model, count)
    return [list(islice(varied(model, order, category), count)) for category, order in enumerate(orders)]


def varied(model: Model, order: Iterable[int], category: int | None = None) -> Iterator[int]:
    """Skip other forms of any seed, a rejected term or an earlier term, and all but a few echoes of the own seeds."""
    terms, languages = model.corpus.terms, model.corpus.languages

    def key_of(term: int) -> str:
        return stem_key(terms[term].replace("-", " "), languages)

    seeds, rejected = ([], []) if category is None else (model.seed_ids[category], model.rejected_ids[category])
    seen, echoes = set(map(key_of, flatten(model.seed_ids) + rejected)), 0
    for term in order:
        key, echo = key_of(term), any(terms[seed] in terms[term] for seed in seeds)
        if key not in seen and not (echo and echoes == MOST_ECHOES):
            seen.add(key)
            echoes += echo
            yield int(term)


def by_similarity(model: Model, count: int) -> Iterator[Iterator[int]]:
    for category, similarity in enumerate(model.similarities.T):
        yield descending(similarity, listable(model, category), count)


def by_evidence(model: Model, count: int) -> Iterator[Iterator[int]]:
    for category, scores in enumerate(model.derived(evidence_scores).T):
        yield descending(scores, listable(model, category) & (scores > 0), count)
