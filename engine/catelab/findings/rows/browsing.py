"""Finding coded rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from catelab.coder.coding import STRICTNESS, Coding
from catelab.errors import InputError
from catelab.findings.shares.tally import check_rows
from catelab.ingest.columns.closed_answers import EMPTY
from catelab.ingest.table import Table

ORDERS = {"uncertain": "Least certain first", "score": "Most likely first", "file": "File order"}
_LONGEST_SEARCH = 1000


@dataclass(frozen=True)
class Query:
    """What is left empty lets every row through."""

    codes: tuple[str, ...] = ()  # labels, Other, or the values for blanks and non-answers
    further: bool = False  # also rows with one of `codes` as a further category
    scores: tuple[float, float] = (0.0, 1.0)  # the highest probability among the categories asked for, or among all
    column: str | None = None
    values: tuple[str, ...] = ()  # of that column, as `column_values` gives them
    search: str = ""  # found anywhere in the text, literally, whatever the case
    corrected_only: bool = False
    order: str = "uncertain"


class Page(NamedTuple):
    rows: list[int]
    number: int  # from 1
    pages: int
    total: int  # rows on all pages


def column_values(table: Table, column: str, most: int = 200) -> list[str]:
    """A column's most common values, to choose from."""
    cells, positions = table.distinct(column)
    ranked = np.argsort(-np.bincount(positions), kind="stable")[:most]
    return list(dict.fromkeys(cells[at].strip() or EMPTY for at in ranked))


def find_rows(table: Table, coding: Coding, query: Query, strictness: float = STRICTNESS) -> np.ndarray:
    """The matching rows in the query's order. Ties keep file order, and rows without a score come last."""
    check_rows(table, coding)
    if query.order not in ORDERS:
        raise InputError(f'There is no order "{query.order}". Choose one of: {", ".join(ORDERS)}.')
    asked = np.array([code in query.codes for code in coding.codes])
    categories = np.flatnonzero(asked[: len(coding.labels)])
    scores = (coding.probabilities[:, categories] if len(categories) else coding.probabilities).max(axis=1)
    keep = asked[coding.positions(strictness)] if query.codes else np.ones(len(table), bool)
    if query.further:
        keep |= coding.further_categories(strictness)[:, categories].any(axis=1)
    if tuple(query.scores) != Query.scores:
        keep &= (scores >= query.scores[0]) & (scores <= query.scores[1])
    if query.column and query.values:
        cells, positions = table.distinct(query.column)
        keep &= np.array([(cell.strip() or EMPTY) in query.values for cell in cells], bool)[positions]
    if query.corrected_only:
        keep &= coding.is_corrected
    if search := query.search.strip():
        if len(search) > _LONGEST_SEARCH:
            raise InputError(f"The search is over {_LONGEST_SEARCH:,} characters long. Search for a part of it.")
        found = (pc.match_substring(table.data[name], search, ignore_case=True) for name in table.text_columns)
        keep &= np.any([column.to_numpy() for column in found], axis=0)
    rows = np.flatnonzero(keep)
    if query.order == "file":
        return rows
    keys = coding.certainty(strictness) if query.order == "uncertain" else -scores
    return rows[np.argsort(keys[rows], kind="stable")]


def page_of(rows: np.ndarray, number: int, size: int) -> Page:
    """A page past the end gives the last one, since a correction can shorten the list under the reader."""
    pages = max(1, -(-len(rows) // size))
    number = min(max(number, 1), pages)
    return Page(rows[(number - 1) * size : number * size].tolist(), number, pages, len(rows))
