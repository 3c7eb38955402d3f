"""What Python callers hand over, as the engine takes it."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from catelab.codebook.categories import OTHER, Categories, Details, plain
from catelab.codebook.files import LAYOUTS, CodebookFile
from catelab.coder.labels import Codes, cell_names, read_labels
from catelab.errors import InputError
from catelab.findings.profiles.breakdown import Choices
from catelab.ingest.columns.dates import Order
from catelab.ingest.columns.periods import over_time
from catelab.ingest.table import Table, strings, unique_names

CategoryNames = Mapping[str, Details] | Iterable[str] | PathLike[str] | Categories
Column = str | Iterable[object]


class Splits(NamedTuple):
    by: Column | None
    dates: Column | None
    period: str | None
    date_order: Order | None
    weights: Column | None
    source: Column | None

    def applied_to(self, table: Table) -> tuple[Table, Choices]:
        """The table with any columns that were given as values. Nothing is split unasked."""
        if self.period and self.dates is None:
            raise InputError('A period needs dates. Give each text\'s date too: dates=frame["date"].')
        names, given = {}, {"group": self.by, "date": self.dates, "weight": self.weights, "source": self.source}
        for role, column in given.items():
            if column is not None:
                table, name = with_column(table, column, role)
                names[role] = table.spelling(name)
        if "date" in names:
            over_time(table, names["date"], self.period, self.date_order)  # a study would pass over a mistake
        splits = names.get("date", ""), self.period, self.date_order, names.get("group", "")
        return table, Choices(*splits, source=names.get("source"), weight=names.get("weight"))


def categories_of(given: CategoryNames) -> Categories:
    if isinstance(given, str):
        raise InputError(f'The categories are one string. Give a list of names, such as ["{given}"], or a Path.')
    if isinstance(given, Categories):
        return given
    if isinstance(given, PathLike):
        file = CodebookFile(Path(given))
        reading = file.read()
        doubt = (
            [f"The codebook was read as {LAYOUTS[reading.layout]}:\n{reading.summary()}"] if file.is_ambiguous else []
        )
        for note in (*reading.notes, *doubt):
            warnings.warn(note, stacklevel=3)
        return reading.categories
    labels = list(given)
    own = [label for label in labels if plain(str(label)) != plain(OTHER)]
    if len(own) < len(labels):
        warnings.warn(f'"{OTHER}" is taken as the automatic code of texts that fit no category.', stacklevel=3)
    return Categories.of({label: given[label] for label in own} if isinstance(given, Mapping) else own)


def labels_of(y: Iterable[object] | None, categories: Categories, n_texts: int, strict: bool) -> dict[int, Codes]:
    """A pipeline hands its target to every step, so a `y` that is plainly meant for a later one is passed over."""
    if y is None or not categories:
        return {}
    given = list(y.squeeze(axis=1).to_numpy() if isinstance(y, pd.DataFrame) else y)
    if len(given) != n_texts:
        raise InputError(f"There are {n_texts} texts and {len(given)} labels. Give one for each text, None if unread.")
    try:
        return read_labels(given, categories.labels, "y (counting from 0)", first_row=0)
    except InputError as error:
        known = set(map(plain, categories.labels))
        names = {plain(name) for cell in given for name in cell_names(cell, categories.labels)}
        is_complete = all(cell_names(cell, categories.labels) for cell in given)
        if strict and (names & known or not is_complete):
            raise
        warnings.warn(f"y does not teach the coder. {error}", stacklevel=4)
        return {}


def table_of(texts: Iterable[str]) -> Table:
    if isinstance(texts, str) or hasattr(texts, "columns"):
        raise InputError('The texts must be a list of strings, one a document, or one column such as frame["text"].')
    return Table.from_texts("" if is_missing(text) else text for text in texts)


def with_column(table: Table, column: Column, default_name: str) -> tuple[Table, str]:
    """The table with the column, which is named or given as values, and that column's name."""
    if isinstance(column, str):
        return table, column
    cells = ["" if is_missing(cell) else str(cell) for cell in column]
    if len(cells) != len(table):
        raise InputError(f"There are {len(table)} texts and {len(cells)} {default_name}s. Give one for each text.")
    name = unique_names([*table.columns, str(getattr(column, "name", None) or default_name)])[-1]
    return replace(table, data=table.data.append_column(name, strings(cells))), name


def is_missing(value: object) -> bool:
    return not isinstance(value, str) and pd.api.types.is_scalar(value) and pd.isna(value)
