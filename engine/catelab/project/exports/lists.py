"""Term lists, kappa tables and dictionaries."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from catelab.analysis.terms.lists import BAND_EDGES, Term, TermList, band_terms, kappa_bands, name_kappa, term_lists
from catelab.errors import InputError
from catelab.project.exports.files import drafting, suffix_of
from catelab.project.exports.sheets import Cell, Sheet, write_sheets
from catelab.text.categories.files import Form, write_dictionary
from catelab.training.model import Model

_TERM_COLUMNS = ["term", "similarity", "kappa", "count"]
_DICTIONARY_FORMS: dict[str, Form] = {".csv": "csv", ".yaml": "yaml", ".yml": "yaml", ".dic": "dic", ".txt": "txt"}


def write_terms(path: Path, model: Model, count: int = 10, ranking: str | None = None) -> list[str]:
    """Write .xlsx or .csv, a term a row, without the seeds."""
    check_has_categories(model)
    lists = term_lists(model, count, ranking)
    rows = [(listed.label, rank, *_cells(term)) for listed in lists for rank, term in enumerate(listed.terms, 1)]
    return _notes(lists) + write_sheets(path, [Sheet("Terms", ["category", "rank", *_TERM_COLUMNS], rows)])


def write_kappa_table(path: Path, model: Model, edges: Sequence[float] = BAND_EDGES) -> list[str]:
    """Write .xlsx or .csv, a term a row. A band's bounds are multiples of the name's kappa."""
    check_has_categories(model)
    if not model.plan.method.learns_kappa:
        raise InputError("Only CatE learns how specific a term is. Train CatE to get a kappa table.")
    bands_by_label = {
        label: kappa_bands(terms, name_kappa(model, label), edges) for label, terms in band_terms(model).items()
    }
    rows = [
        (label, round(name_kappa(model, label), 4), band.low, None if band is bands[-1] else band.high, *_cells(term))
        for label, bands in bands_by_label.items()
        for band in bands
        for term in band.terms
    ]
    return write_sheets(
        path, [Sheet("Kappa", ["category", "name_kappa", "band_from", "band_to", *_TERM_COLUMNS], rows)]
    )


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
        draft.write_bytes(write_dictionary(terms, form))
    shared = ", ".join(sorted({text for _, text, label in ranked if owner[text] != label}))
    return _notes(lists) + [f"Terms in several lists are kept in the closest category only: {shared}."] * bool(shared)


def check_has_categories(model: Model) -> None:
    if not model.labels:
        raise InputError("This export needs categories, and the model has none. Name some and train again.")


def _cells(term: Term) -> tuple[Cell, ...]:
    return term.text, round(term.similarity, 4), None if term.kappa is None else round(term.kappa, 4), term.count


def _notes(lists: list[TermList]) -> list[str]:
    return [listed.note for listed in lists if listed.note]
