"""All that the pages show of one iteration, small enough to keep for every iteration once the vectors are gone."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from catelab.analysis.diagnostics import diagnose
from catelab.analysis.maps.mapper import Mapper
from catelab.analysis.maps.projection import Frame, Point, map_points, pca_frame, umap_frame
from catelab.analysis.separation import Separation, measure_separation
from catelab.analysis.terms.lists import (
    BAND_EDGES,
    Band,
    Term,
    TermList,
    band_terms,
    kappa_bands,
    name_kappa,
    term_lists,
)
from catelab.analysis.terms.ranking import RANKINGS
from catelab.errors import InputError
from catelab.training.model import Model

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
        return [TermList(own.label, own.terms[:count], _note(own, count)) for own in self.ranked[ranking]]

    def bands(self, label: str, edges: Sequence[float] = BAND_EDGES, count: int = 4) -> list[Band]:
        if label not in self.nearest:
            raise InputError(f'There are no kappa bands for "{label}". Train CatE with this category to see them.')
        return kappa_bands(self.nearest[label], self.name_kappas[label], edges, count)

    def to_json(self) -> dict[str, Any]:
        """Ready for `json.dumps`. Terms and points are rows, as their field names would double the size."""
        return vars(self) | {
            "ranked": {
                ranking: [(own.label, _rows(own.terms), own.note) for own in lists]
                for ranking, lists in self.ranked.items()
            },
            "nearest": {label: _rows(terms) for label, terms in self.nearest.items()},
            "separation": asdict(self.separation),
            "frame": {"method": self.frame.method, "points": [list(point) for point in self.frame.points]},
        }

    @classmethod
    def from_json(cls, record: Any) -> Snapshot:
        try:
            separation, frame = record["separation"], record["frame"]
            return cls(
                record["iteration"],
                {label: tuple(seeds) for label, seeds in record["seeds"].items()},
                record["ranking"],
                {
                    ranking: tuple(TermList(label, _terms(rows), note) for label, rows, note in lists)
                    for ranking, lists in record["ranked"].items()
                },
                {label: _terms(rows) for label, rows in record["nearest"].items()},
                dict(record["name_kappas"]),
                Separation(**separation | {"pairs": tuple(map(tuple, separation["pairs"]))}),
                tuple(record["warnings"]),
                Frame(tuple(Point(*row) for row in frame["points"]), frame["method"]),
            )
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"A stored iteration is damaged ({error!r}). Train again.") from error


def take_snapshot(model: Model, previous: Snapshot | None = None) -> Snapshot:
    """The map is by PCA, turned to match that of `previous`."""
    has_kappa, default, labels = model.plan.method.learns_kappa, model.plan.method.ranking, model.categories.labels
    ranked = {
        ranking: tuple(replace(own, terms=_rounded(own.terms)) for own in term_lists(model, SNAPSHOT_TERMS, ranking))
        for ranking in RANKINGS
        if has_kappa or ranking != "paper"
    }
    separation = measure_separation(model)
    return Snapshot(
        model.iteration,
        {category.label: category.seeds for category in model.categories},
        default,
        ranked,
        {label: _rounded(terms) for label, terms in band_terms(model).items()} if has_kappa else {},
        {label: name_kappa(model, label) for label in labels if has_kappa},
        separation,
        (*model.warnings, *diagnose(model, separation)),
        pca_frame(model, map_points(model, ranked[default]), previous.frame if previous else None),
    )


def with_umap(snapshot: Snapshot, model: Model, previous: Snapshot | None, mapper: Mapper | None) -> Snapshot:
    """The snapshot with its map by UMAP, or the very same snapshot while the mapper isn't ready."""
    frame = umap_frame(model, snapshot.frame, previous.frame if previous else None, mapper)
    return snapshot if frame is snapshot.frame else replace(snapshot, frame=frame)


def _note(stored: TermList, count: int) -> str | None:
    if len(stored.terms) >= count:
        return None
    if stored.note is None:
        return f'"{stored.label}" shows {SNAPSHOT_TERMS} of {count} terms: no more are kept for each iteration.'
    return f" of {count} terms".join(stored.note.rsplit(f" of {SNAPSHOT_TERMS} terms", 1))


def _rounded(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(replace(t, similarity=round(t.similarity, 4), kappa=t.kappa and round(t.kappa, 4)) for t in terms)


def _rows(terms: Iterable[Term]) -> list[list[Any]]:
    return [list(vars(term).values()) for term in terms]


def _terms(rows: Iterable[Sequence[Any]]) -> tuple[Term, ...]:
    return tuple(Term(*row) for row in rows)
