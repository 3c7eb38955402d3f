"""Term lists, kappa tables and dictionaries."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

from catelab.analysis.terms.lists import Term, TermList, band_scale, band_terms, name_kappa, term_lists
from catelab.errors import InputError
from catelab.project.exports.files import drafting, suffix_of
from catelab.project.exports.sheets import Cell, Sheet, write_sheets
from catelab.text.categories.files import Form, write_categories, write_dictionary, writing_notes
from catelab.training.model import Model

_TERM_COLUMNS = ["term", "similarity", "kappa", "count", "specificity"]
_DICTIONARY_FORMS: dict[str, Form] = {".csv": "csv", ".yaml": "yaml", ".yml": "yaml", ".dic": "dic", ".txt": "txt"}
_CODEBOOK_FORMS: dict[str, Form] = {".xlsx": "xlsx", ".qdc": "qdc", **_DICTIONARY_FORMS}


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


def write_dictionary_file(path: Path, model: Model, count: int = 10, ranking: str | None = None) -> list[str]:
    """Write each category's seeds and listed terms as .csv, .yaml, LIWC .dic or a categories .txt."""
    form = _DICTIONARY_FORMS[suffix_of(path, _DICTIONARY_FORMS)]
    check_has_categories(model)
    lists = term_lists(model, count, ranking)
    # A term goes where it is most similar: a seed of two categories could not be read back as a category set.
    ranked = sorted((term.similarity, term.text, listed.label) for listed in lists for term in listed.terms)
    owner = {text: label for _, text, label in ranked}
    terms = {
        category.label: [*category.seeds, *(term.text for term in listed.terms if owner[term.text] == listed.label)]
        for category, listed in zip(model.categories, lists, strict=True)
    }
    with drafting(path) as draft:
        draft.write_bytes(write_dictionary(terms, form, model.categories))
    shared = ", ".join(sorted({text for _, text, label in ranked if owner[text] != label}))
    notes = _notes(lists) + writing_notes(model.categories, form, terms)
    return notes + [f"Terms in several lists are kept in the closest category only: {shared}."] * bool(shared)


def write_codebook(path: Path, model: Model) -> list[str]:
    """Write the categories as the analyst set them up."""
    form = _CODEBOOK_FORMS[suffix_of(path, _CODEBOOK_FORMS)]
    check_has_categories(model)
    with drafting(path) as draft:
        draft.write_bytes(write_categories(model.categories, form))
    is_cut = form in ("yaml", "dic") and any(
        each.description or each.examples or each.rejected for each in model.categories
    )
    cut = "This format holds only seeds and nesting. For descriptions too, write .xlsx, .csv, .txt or .qdc."
    return [cut] * is_cut + writing_notes(model.categories, form)


def check_has_categories(model: Model) -> None:
    if not model.labels:
        raise InputError("This export needs categories, and the model has none. Name some and train again.")


def _cells(term: Term) -> tuple[Cell, ...]:
    kappa, specificity = (value and round(value, 4) for value in (term.kappa, term.specificity))
    return term.text, round(term.similarity, 4), kappa, term.count, specificity


def _notes(lists: list[TermList]) -> list[str]:
    return [listed.note for listed in lists if listed.note]
