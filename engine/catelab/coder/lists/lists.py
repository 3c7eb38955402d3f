"""Term lists, and the table of a category's terms from broad to specific."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

import numpy as np
from msgspec import Struct

from catelab.coder.lists.ranking import select_terms
from catelab.coder.lists.specificity import specificities
from catelab.embedding.model import Model
from catelab.errors import InputError

BAND_EDGES = (1.0, 1.25, 1.5, 1.75)
"""Multiples of the name's kappa at which the paper's Tables 6 and 7 start a new row."""

BAND_POOL = 200
"""Bands are filled from this many of the best terms, so that a thin band stays empty, not irrelevant."""

_WHY_SHORT = {
    "evidence": "no other term is both close to it and found in its documents. More text or more seeds would help",
    "similarity": "the vocabulary holds no others. More text or a lower minimum count would help",
    "paper": "no other term is more specific than its seeds. Try a broader seed, or another ranking",
}


class Term(Struct, frozen=True, array_like=True):
    """Stored as a row, since field names would double a snapshot's size. So a new field goes last."""

    text: str
    similarity: float
    kappa: float | None  # only CatE learns one
    count: int
    rival: str | None  # another category that the term is closer to
    specificity: float | None = None  # where there is a kappa, except in format 1


class TermList(Struct, frozen=True, array_like=True):
    label: str
    terms: tuple[Term, ...]
    note: str | None = None  # why the list is shorter than was asked for


@dataclass(frozen=True)
class Band:
    """The best terms that measure from `low` to `high` times what the name does."""

    low: float
    high: float
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Scale:
    """What a category's bands are cut along."""

    measure: Literal["specificity", "kappa"]
    name: float  # the mean over the seeds

    def of(self, term: Term) -> float:
        return (term.kappa if self.measure == "kappa" else term.specificity) or 0.0

    def edges(self, terms: Sequence[Term]) -> list[float]:
        """The first band has the terms that are more general than the name, as in the paper.

        By specificity the rest are shared out equally: at fixed multiples, a broad name puts nearly all in the last.
        """
        narrower = [multiple for term in terms if (multiple := self._multiple(term)) >= 1]
        if self.measure == "kappa" or not narrower:
            return list(BAND_EDGES)
        return [1.0, *np.quantile(narrower, [0.25, 0.5, 0.75]).tolist()]

    def bands(self, terms: Sequence[Term], edges: Sequence[float] | None = None, count: int = 4) -> list[Band]:
        """Sort a category's `band_terms` into bands from broad to specific."""
        bounds = pairwise([0.0, *(self.edges(terms) if edges is None else sorted(set(edges))), np.inf])
        return [
            Band(low, high, tuple(islice((term for term in terms if low <= self._multiple(term) < high), count)))
            for low, high in bounds
        ]

    def _multiple(self, term: Term) -> float:
        return self.of(term) / max(self.name, 1e-9)


def describe(model: Model, category: int, term: int) -> Term:
    nearest, has_kappa = int(model.similarities[term].argmax()), model.plan.method.learns_kappa
    return Term(
        model.corpus.terms[term],
        float(model.similarities[term, category]),
        float(model.vectors.kappa[term]) if has_kappa else None,
        int(model.corpus.counts[term]),
        None if nearest == category else model.labels[nearest],
        float(model.derived(specificities)[term]) if has_kappa else None,
    )


def term_lists(model: Model, count: int = 10, ranking: str | None = None) -> list[TermList]:
    """A list for each category, in the user's order."""
    if count < 1:
        raise InputError(f"A list can't hold {count} terms. Ask for one or more.")
    ranking = ranking or model.plan.method.ranking
    chosen, lists = select_terms(model, ranking, count), []
    for category in model.shown_order:
        label, terms = model.labels[category], tuple(describe(model, category, term) for term in chosen[category])
        lists.append(first_terms(label, terms, count, ranking))
    return lists


def first_terms(label: str, terms: tuple[Term, ...], count: int, ranking: str) -> TermList:
    """Of all the terms that a ranking finds."""
    note = f'"{label}" has only {len(terms)} of {count} terms: {_WHY_SHORT[ranking]}.'
    return TermList(label, terms[:count], note if len(terms) < count else None)


def band_terms(model: Model) -> dict[str, list[Term]]:
    """By label, what bands are filled from, the best first. The paper takes the most similar, which brings in names."""
    if model.plan.method.ranking == "evidence":
        return {own.label: list(own.terms) for own in term_lists(model, BAND_POOL)}
    lists = term_lists(model, BAND_POOL, "similarity")
    return {own.label: [term for term in own.terms if term.rival is None] for own in lists}


def name_kappa(model: Model, label: str) -> float:
    return float(model.category_kappas[model.labels.index(label)])


def band_scale(model: Model, label: str) -> Scale:
    """The paper's preset keeps the paper's table, by kappa."""
    if not model.plan.method.learns_kappa:
        raise InputError("Only CatE learns how specific a term is. Train CatE to see its terms from broad to specific.")
    if model.plan.method.ranking == "paper":
        return Scale("kappa", name_kappa(model, label))
    return Scale("specificity", float(model.derived(specificities)[model.seed_ids[model.labels.index(label)]].mean()))
