"""Finding coded rows, and reading one with its evidence."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from catelab.analysis.coding.codes import STRICTNESS, Coding
from catelab.analysis.coding.dates import distinct_cells
from catelab.analysis.coding.shares import EMPTY, check_rows, code_positions, codes_of
from catelab.errors import InputError
from catelab.text.highlighting import find_spans
from catelab.text.table import Table

ORDERS = {"uncertain": "Least certain first", "score": "Highest score first", "file": "File order"}
_SEARCHED = 100_000  # characters of one text in which evidence is marked: a book would take seconds
_LONGEST_SEARCH = 1000


@dataclass(frozen=True)
class Query:
    """What is left empty lets every row through."""

    codes: tuple[str, ...] = ()  # labels, Other, or the values for blanks and non-answers
    further: bool = False  # also rows with one of `codes` as a further category
    scores: tuple[float, float] = (0.0, 1.0)  # of the category if just one is asked for, or else the best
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


@dataclass(frozen=True)
class RowView:
    row: int  # from 0
    text: str
    spans: tuple[tuple[int, int, str], ...]  # the start, end and term of each piece of evidence in `text`
    evidence: tuple[str, ...]
    code: str
    further: tuple[str, ...]
    scores: dict[str, float]  # the highest first; empty for a row without usable words
    by_user: bool
    cells: dict[str, str]  # the other columns

    def pieces(self, most: int | None = None) -> list[tuple[str, bool]]:
        """The text in order, and whether each piece is evidence. `most` keeps the stretch with the most evidence."""
        start, stop = self._stretch(most) if most and len(self.text) > most else (0, len(self.text))
        pieces, at = [("… " if start else "", False)], start
        for begin, end, _ in self.spans:
            if start <= begin and end <= stop:
                pieces += [(self.text[at:begin], False), (self.text[begin:end], True)]
                at = end
        pieces += [(self.text[at:stop], False), (" …" if stop < len(self.text) else "", False)]
        return [piece for piece in pieces if piece[0]]

    def _stretch(self, most: int) -> tuple[int, int]:
        begins = np.array([span[0] for span in self.spans], int)
        starts = np.append(0, begins - most // 5).clip(0, len(self.text) - most)
        start = int(starts[np.argmax(np.searchsorted(begins, starts + most * 0.9) - np.searchsorted(begins, starts))])
        stop, slack = start + most, most // 10
        # Cut between words, where the script has spaces.
        if start:
            start = max(start, self.text.find(" ", start, start + slack) + 1)
        space = self.text.rfind(" ", stop - slack, stop) if stop < len(self.text) else -1
        return start, stop if space < 0 else space


def column_values(table: Table, column: str, most: int = 200) -> list[str]:
    """A column's most common values, to choose from."""
    cells, positions = distinct_cells(table, column)
    ranked = np.argsort(-np.bincount(positions), kind="stable")[:most]
    return list(dict.fromkeys(cells[at].strip() or EMPTY for at in ranked))


def find_rows(table: Table, coding: Coding, query: Query, strictness: float = STRICTNESS) -> np.ndarray:
    """The matching rows in the query's order. Ties keep file order, and rows without a score come last."""
    check_rows(table, coding)
    if query.order not in ORDERS:
        raise InputError(f'There is no order "{query.order}". Choose one of: {", ".join(ORDERS)}.')
    asked = np.array([code in query.codes for code in codes_of(coding)])
    categories = np.flatnonzero(asked[: len(coding.labels)])
    scores = coding.scores[:, categories[0]] if len(query.codes) == len(categories) == 1 else coding.scores.max(axis=1)
    keep = asked[code_positions(coding, strictness)] if query.codes else np.ones(len(table), bool)
    if query.further:
        keep |= coding.further_categories(strictness)[:, categories].any(axis=1)
    if tuple(query.scores) != Query.scores:
        keep &= (scores >= query.scores[0]) & (scores <= query.scores[1])
    if query.column and query.values:
        cells, positions = distinct_cells(table, query.column)
        keep &= np.array([(cell.strip() or EMPTY) in query.values for cell in cells], bool)[positions]
    if query.corrected_only:
        keep &= coding.corrected != ""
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


def view_row(table: Table, coding: Coding, row: int, strictness: float = STRICTNESS) -> RowView:
    check_rows(table, coding)
    if not 0 <= row < len(table):
        raise InputError(f"There is no row {row + 1:,}. Choose one from 1 to {len(table):,}.")
    # A coding of this row alone, so that reading a page doesn't cost a pass over the file for each row.
    arrays: dict[str, Any] = {name: v[row : row + 1] for name, v in vars(coding).items() if isinstance(v, np.ndarray)}
    own = replace(coding, **arrays)
    (text,), evidence = table.texts([row]), own.evidence(0)
    scores = zip(own.labels, own.scores[0].tolist(), strict=True) if own.best[0] >= 0 else ()
    return RowView(
        int(row),
        text,
        tuple(find_spans(text[:_SEARCHED], evidence)),
        tuple(evidence),
        own.categories(strictness)[0],
        tuple(compress(own.labels, own.further_categories(strictness)[0])),
        dict(sorted(scores, key=lambda pair: -pair[1])),
        bool(own.corrected[0]),
        {name: table.data[name][int(row)].as_py() for name in table.columns if name not in table.text_columns},
    )
