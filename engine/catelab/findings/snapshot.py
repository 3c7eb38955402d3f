"""All that the pages show of one iteration, small enough to keep for every iteration once the vectors are gone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from catelab.coder.coder import coder_of
from catelab.coder.lists.lists import (
    Band,
    Scale,
    Term,
    TermList,
    band_scale,
    band_terms,
    first_terms,
    name_kappa,
    term_lists,
)
from catelab.coder.lists.ranking import rankings_of
from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.findings.maps.projection import Frame, map_points, pca_frame
from catelab.findings.separation import Separation, measure_separation
from catelab.findings.shares.outline import Outline
from catelab.findings.signs import Sign, signs_of
from catelab.findings.topics.other_topics import Topic, other_topics
from catelab.tasks import Task

SNAPSHOT_TERMS = 30


@dataclass(frozen=True)
class Snapshot:
    """Mappings are by label, in the user's order."""

    iteration: int
    seeds: dict[str, tuple[str, ...]]  # as typed
    ranking: str  # the default
    ranked: dict[str, tuple[TermList, ...]]  # by ranking
    nearest: dict[str, tuple[Term, ...]]  # what bands are filled from. This and the next are empty without kappa
    name_kappas: dict[str, float]
    separation: Separation
    warnings: tuple[str, ...]
    frame: Frame
    shares: dict[str, float] = field(default_factory=dict)  # of the rows, also for parents and Other
    scales: dict[str, Scale] = field(default_factory=dict)  # format 1 has none, and goes by kappa
    signs: dict[str, Sign] = field(default_factory=dict)
    other_topics: tuple[Topic, ...] = ()

    @property
    def labels(self) -> list[str]:
        return list(self.seeds)

    @property
    def rankings(self) -> list[str]:
        return list(self.ranked)

    def lists(self, ranking: str | None = None, count: int = 10) -> list[TermList]:
        """What `term_lists` gave for the model, up to SNAPSHOT_TERMS deep."""
        ranking = ranking or self.ranking
        if ranking not in self.ranked:
            raise InputError(f'This model has no ranking "{ranking}". Choose one of: {", ".join(self.ranked)}.')
        if count < 1:
            raise InputError(f"A list can't hold {count} terms. Ask for one or more.")
        return [_shortened(own, count, ranking) for own in self.ranked[ranking]]

    def scale(self, label: str, by_kappa: bool = False) -> Scale:
        if label not in self.nearest:
            raise InputError(f'There are no bands for "{label}". Train CatE with this category to see them.')
        return (None if by_kappa else self.scales.get(label)) or Scale("kappa", self.name_kappas[label])

    def bands(self, label: str, edges: Sequence[float] | None = None, count: int = 4) -> list[Band]:
        """From broad to specific. `edges` are multiples of the name's measure; without them the scale chooses."""
        return self.scale(label).bands(self.nearest[label], edges, count)


def take_snapshot(model: Model, previous: Snapshot | None = None) -> Snapshot:
    """The map is by PCA, turned to match that of `previous`."""
    has_kappa, default, labels = model.plan.method.learns_kappa, model.plan.method.ranking, model.categories.labels
    if labels:
        coder_of(model)  # which both threads read
    beside = Task(lambda _: (measure_separation(model), other_topics(model)))  # since an analyst may be waiting
    ranked = {
        ranking: tuple(replace(own, terms=_rounded(own.terms)) for own in term_lists(model, SNAPSHOT_TERMS, ranking))
        for ranking in rankings_of(model)
    }
    separation, topics = beside.result()
    return Snapshot(
        model.iteration,
        {category.label: category.seeds for category in model.categories},
        default,
        ranked,
        {label: _rounded(terms) for label, terms in band_terms(model).items()} if has_kappa else {},
        {label: name_kappa(model, label) for label in labels if has_kappa},
        separation,
        model.warnings,
        pca_frame(model, map_points(model, ranked[default]), previous.frame if previous else None),
        _shares(model) if labels else {},
        {label: band_scale(model, label) for label in labels if has_kappa},
        signs_of(model),
        topics,
    )


def _shares(model: Model) -> dict[str, float]:
    """Among the documents that the coder learned from, which are all unless there are very many."""
    outline, of_rows = Outline.of(model.labels, model.categories), model.corpus.row_document
    rows = np.bincount(of_rows[of_rows >= 0])[model.bags.documents]
    shares = rows @ outline.roll_up(coder_of(model).margins.T > 0) / rows.sum()
    return dict(zip(outline.labels, shares.tolist(), strict=True))


def _shortened(kept: TermList, count: int, ranking: str) -> TermList:
    if count > len(kept.terms) >= SNAPSHOT_TERMS:
        note = f'"{kept.label}" shows {SNAPSHOT_TERMS} of {count} terms: no more are kept for each iteration.'
        return replace(kept, note=note)
    return first_terms(kept.label, kept.terms, count, ranking)


def _rounded(terms: Iterable[Term]) -> tuple[Term, ...]:
    def short(value: float | None) -> float | None:
        return value and round(value, 4)

    return tuple(
        replace(term, similarity=short(term.similarity), kappa=short(term.kappa), specificity=short(term.specificity))
        for term in terms
    )
