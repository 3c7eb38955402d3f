"""Term lists and kappa tables."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from catelab.coder.lists.lists import Term, TermList, band_scale, band_terms, name_kappa, term_lists
from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.export.sheets import Cell, Sheet, write_sheets

_TERM_COLUMNS = ["term", "similarity", "kappa", "count", "specificity"]


def write_terms(path: Path, model: Model, count: int = 10, ranking: str | None = None) -> list[str]:
    """Write .xlsx or .csv, a term a row, without the seeds."""
    check_has_categories(model)
    lists = term_lists(model, count, ranking)
    return _notes(lists) + write_sheets(path, [terms_sheet(lists)])


def terms_sheet(lists: Sequence[TermList]) -> Sheet:
    rows = [(listed.label, rank, *_cells(term)) for listed in lists for rank, term in enumerate(listed.terms, 1)]
    return Sheet("Terms", ["category", "rank", *_TERM_COLUMNS], rows)


def write_kappa_table(path: Path, model: Model, edges: Sequence[float] | None = None) -> list[str]:
    """Write .xlsx or .csv, a term a row. A band's bounds multiply `name_specificity` or, without one, `name_kappa`."""
    check_has_categories(model)
    return write_sheets(path, [kappa_sheet(model, edges)])


def kappa_sheet(model: Model, edges: Sequence[float] | None = None) -> Sheet:
    scales = {label: band_scale(model, label) for label in model.labels}
    rows: list[tuple[Cell, ...]] = []
    for label, terms in band_terms(model).items():
        scale, kappa = scales[label], round(name_kappa(model, label), 4)
        specificity = round(scale.name, 4) if scale.measure == "specificity" else None
        for band in scale.bands(terms, edges):
            low, high = round(band.low, 4), None if math.isinf(band.high) else round(band.high, 4)
            rows += [(label, kappa, low, high, *_cells(term), specificity) for term in band.terms]
    columns = ["category", "name_kappa", "band_from", "band_to", *_TERM_COLUMNS, "name_specificity"]
    return Sheet("Kappa", columns, rows)


def check_has_categories(model: Model) -> None:
    if not model.labels:
        raise InputError("This export needs categories, and the model has none. Name some and train again.")


def _cells(term: Term) -> tuple[Cell, ...]:
    kappa, specificity = (value and round(value, 4) for value in (term.kappa, term.specificity))
    return term.text, round(term.similarity, 4), kappa, term.count, specificity


def _notes(lists: list[TermList]) -> list[str]:
    return [listed.note for listed in lists if listed.note]
