"""A dictionary for other tools, and its appendix for a paper."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from catelab.codebook.categories import Categories
from catelab.codebook.files import Form, write_categories, writing_notes
from catelab.coder.lists.lists import term_lists
from catelab.dictionary.editing import without_exclusions
from catelab.dictionary.entries import entries_of
from catelab.dictionary.lookup import Lookup, excludes, exclusions
from catelab.embedding.model import Answers, Model
from catelab.errors import InputError
from catelab.export.files import drafting, suffix_of
from catelab.export.sheets import Cell, Sheet

FORMS: dict[str, Form] = {
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".dic": "dic",
    ".txt": "txt",
    ".qdc": "qdc",
}


def write_dictionary(path: Path, categories: Categories, lookup: Callable[[], Lookup]) -> list[str]:
    """The `lookup` is asked for only if the format has no way to leave something out."""
    form, notes = FORMS[suffix_of(path, FORMS)], list[str]()
    if not categories:
        raise InputError("This export needs categories, and there are none. Name some first.")
    if form in ("yaml", "dic") and any(map(exclusions, categories)):
        categories, notes = without_exclusions(lookup(), categories)
    with drafting(path) as draft:
        draft.write_bytes(write_categories(categories, form))
    return notes + writing_notes(categories, form)


def with_suggestions(
    categories: Categories, model: Model, count: int, ranking: str | None, passed: Mapping[str, Collection[str]]
) -> tuple[Categories, list[str]]:
    """A listed term goes where it is most similar, unless it is an entry or was passed over there."""
    lists = [own for own in term_lists(model, count, ranking) if own.label in categories.labels]
    ranked = sorted((term.similarity, term.text, own.label) for own in lists for term in own.terms)
    owner = {text: label for _, text, label in ranked}
    for own in lists:
        unwanted = {*categories.seeds, *categories[own.label].rejected, *passed.get(own.label, ())}
        terms = [term.text for term in own.terms if owner[term.text] == own.label and term.text not in unwanted]
        categories = categories.add_seeds(own.label, terms)
    notes = [own.note for own in lists if own.note]
    if shared := ", ".join(sorted({text for _, text, label in ranked if owner[text] != label})):
        notes.append(f"Terms in several lists are kept in the closest category only: {shared}.")
    return categories, notes


def appendix_sheet(lookup: Lookup, categories: Categories, answers: Answers) -> Sheet:
    rows: list[list[Cell]] = []
    for category in categories:
        left_out = exclusions(category)
        for entry in entries_of(lookup, categories, category.label, answers.get(category.label, {})):
            forms = "; ".join(f"{form} ({uses})" for form, uses in entry.uses.forms.items())
            without = "; ".join(term for term in left_out if excludes(term, entry.text))
            figures = [entry.checked, *entry.precision] if entry.precision else [None] * 4
            rows.append([category.label, entry.text, forms, without, entry.texts, entry.alone, *figures])
    precision = ["precision", "precision_low", "precision_high"]
    header = ["category", "entry", "matched_forms", "left_out", "texts", "texts_by_it_alone", "checked", *precision]
    return Sheet("Dictionary", header, rows, wide=["matched_forms"], percents=precision)
