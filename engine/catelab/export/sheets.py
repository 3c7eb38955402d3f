"""Rows to a workbook or a CSV file, a row at a time, with text kept as text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import numpy as np

from catelab.errors import InputError
from catelab.export.files import drafting, suffix_of
from catelab.ingest.csv_safety import guard_cell

SHEET_SUFFIXES = (".xlsx", ".csv")
EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL = 32_767

_LONGEST_WRAPPED = 400  # characters; longer text would make its row fill the screen
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_x[\dA-Fa-f]{4}_")  # twice, by XlsxWriter in coloured text
_WIDE, _LINE_HEIGHT = 60, 15  # in characters, and in points
_FITTED_ROWS = 50_000  # a height costs memory, and only LibreOffice needs to be told it

Cell = str | float | np.ndarray | None
"""An array is a run of cells, with numbers from 0 to 1 or else all NaN."""

Style = Callable[..., Any]


class Coloured(str):
    """Text whose parts a workbook shows in bold and in colour. Anywhere else it is plain text."""

    parts: list[tuple[str, str | None]]

    @classmethod
    def of(cls, parts: Iterable[tuple[str, str | None]]) -> Coloured:
        """Each part comes with its colour, or None."""
        parts = [part for part in parts if part[0]]
        joined = cls("".join(text for text, _ in parts))
        joined.parts = parts
        return joined


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    wide: Sequence[str] = ()  # the columns that hold long text
    percents: Sequence[str] = ()  # and those that hold shares from 0 to 1


def write_sheets(path: Path, sheets: Sequence[Sheet], guard: bool = True) -> list[str]:
    """A workbook holds every sheet, and a CSV file the first."""
    suffix = suffix_of(path, SHEET_SUFFIXES)
    with drafting(path) as draft:
        return _write_workbook(draft, sheets) if suffix == ".xlsx" else _write_csv(draft, sheets[0], guard)


def check_fits(path: Path, n_rows: int, n_columns: int) -> None:
    """Refuse a table that is too large for a workbook, before any of it is written."""
    for count, most, what in ((n_rows, EXCEL_ROWS - 1, "rows"), (n_columns, EXCEL_COLUMNS, "columns")):
        if count > most and path.suffix.lower() == ".xlsx":
            raise InputError(f"The table has {count:,} {what} and Excel holds {most:,}. Write a .csv file instead.")


def csv_text(sheet: Sheet) -> str:
    """Guarded against formulas."""
    _write_rows(text := io.StringIO(), sheet, True)
    return text.getvalue()


def _write_rows(file: TextIO, sheet: Sheet, guard: bool) -> int:
    """Returns how many cells were guarded."""
    guarded, writer = 0, csv.writer(file)
    for row in chain([sheet.header], sheet.rows):
        cells = [guard_cell(cell) if guard and isinstance(cell, str) else cell for cell in row]
        guarded += sum(isinstance(cell, str) and cell != typed for cell, typed in zip(cells, row, strict=True))
        writer.writerow(chain.from_iterable(map(_spread, cells)))
    return guarded


def _spread(cell: Cell) -> list[Any]:
    if not isinstance(cell, np.ndarray):
        return [cell]
    return [None] * len(cell) if np.isnan(cell[0]) else cell.tolist()


def _write_csv(path: Path, sheet: Sheet, guard: bool) -> list[str]:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        guarded = _write_rows(file, sheet, guard)
    note = (
        f"Text that a spreadsheet would run as a formula was given a leading apostrophe, in {_cells(guarded)}. "
        "An .xlsx file keeps such text exactly."
    )
    return [note] if guarded else []


def _write_workbook(path: Path, sheets: Sequence[Sheet]) -> list[str]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError
    from xlsxwriter.utility import xl_rowcol_to_cell

    from catelab.export.worksheet import WideWorksheet

    cut: list[str] = []
    try:
        with (
            TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as scratch,
            Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}) as book,
        ):
            style = cache(lambda **properties: book.add_format(properties | {"valign": "top", "align": "left"}))
            for sheet in sheets:
                places = _fill(book.add_worksheet(sheet.name, WideWorksheet), sheet, style)
                cut += [f'{xl_rowcol_to_cell(*place)} of "{sheet.name}"' for place in places]
    except FileCreateError as error:
        raise error.args[0] from None
    if not cut:
        return []
    return [
        f"Text was cut at Excel's limit of {EXCEL_CELL:,} characters in {_cells(len(cut))}, starting with {cut[0]}. "
        "A .csv file keeps it whole."
    ]


def _fill(page: Any, sheet: Sheet, style: Style) -> list[tuple[int, int]]:
    """Returns the row and column of each cell that was cut."""
    page.freeze_panes(1, 0)
    page.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    page.set_row(0, None, style(bold=True, bottom=1))
    for column, name in enumerate(sheet.header):
        width = _WIDE if name in sheet.wide else min(max(len(name) + 4, 16), 40)
        page.set_column(column, column, width, style(num_format="0.0%") if name in sheet.percents else style())
    wide = {column for column, name in enumerate(sheet.header) if name in sheet.wide}
    cut, number = [], 0
    for number, row in enumerate(chain([sheet.header], sheet.rows)):
        starts = accumulate((len(cell) if isinstance(cell, np.ndarray) else 1 for cell in row), initial=0)
        cells = list(zip(starts, row, strict=False))
        wrapped = {at: len(cell) for at, cell in cells if at in wide and isinstance(cell, str)}
        wrapped = {at: length for at, length in wrapped.items() if _WIDE < length <= _LONGEST_WRAPPED}
        if wrapped and 0 < number < _FITTED_ROWS:
            page.set_row(number, _LINE_HEIGHT * ceil(max(wrapped.values()) / _WIDE))
        for column, cell in cells:
            if isinstance(cell, np.ndarray):
                if not np.isnan(cell[0]):
                    page.write_fractions(number, column, cell)
            elif not isinstance(cell, str):
                page.write(number, column, cell)
            elif isinstance(cell, Coloured) and 0 < len(cell) <= EXCEL_CELL // 2 and not _ESCAPED.search(cell):
                _write_coloured(page, number, column, cell, style, column in wrapped)
            elif (
                cell
                and _write_text(page, number, column, cell, style(text_wrap=True) if column in wrapped else None)
                != cell
            ):
                cut.append((number, column))
    page.autofilter(0, 0, number, len(sheet.header) - 1)
    return cut


def _write_coloured(page: Any, row: int, column: int, cell: Coloured, style: Style, wrap: bool) -> None:
    fonts = [style(text_wrap=wrap, bold=bool(colour), font_color=colour or "#000000") for _, colour in cell.parts]
    if len(fonts) == 1:
        _write_text(page, row, column, str(cell), fonts[0])
    else:
        fragments = (each for font, (text, _) in zip(fonts, cell.parts, strict=True) for each in (font, text))
        page.write_rich_string(row, column, *fragments, style(text_wrap=wrap))


def _write_text(page: Any, row: int, column: int, text: str, look: Any) -> str:
    """Returns as much of the text as fitted."""
    if len(text) > EXCEL_CELL // 2:  # Excel counts an emoji as two characters
        text = text.encode("utf-16-le", "replace")[: 2 * EXCEL_CELL].decode("utf-16-le", "ignore")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup
        page.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        page.write_string(row, column, text, look)
    return text


def _cells(count: int) -> str:
    return "1 cell" if count == 1 else f"{count:,} cells"
