"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import count, islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from catelab.errors import InputError
from catelab.text.reading import limits
from catelab.text.reading.columns import Row
from catelab.text.reading.header import choose_sheet, tabulate
from catelab.text.reading.office import LostCell, cell_place, check_workbook
from catelab.text.reading.records import cell_text
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table, places

_SAMPLE_ROWS = 200
_CARRIAGE_RETURN = re.compile(r"(?:_x000[dD]_|\r)+\n?")


def read_workbook(source: Source, options: ReadOptions) -> Table:
    content = source.read()
    lost, plain = check_workbook(content), cache(partial(_without_formats, content))
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in about]
        visible = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible] or names
        load = lru_cache(1)(book.get_sheet_by_name)
        name, notes = choose_sheet(names, visible, options, lambda name: _amount_of_text(load(name), plain))
        sheet = load(name)
        table = tabulate(_rows(sheet, lost.get(sheet.name, ()), plain), options)
    if recovered := [cell.name for cell in lost.get(sheet.name, ()) if cell.is_answer]:
        notes += (f"Excel took the text in {places('cell', recovered)} for a formula. It was read as the text it is.",)
    found = replace(table.options, sheet=sheet.name)
    return replace(table, options=found, sheets=tuple(names), notes=notes + table.notes)


def _without_formats(content: bytes, sheet: str) -> list[Any]:
    """A sheet's rows with its dates and durations as plain numbers."""
    if not content.startswith(b"PK"):
        raise InputError("A cell that is formatted as a duration holds a huge number. Save the workbook as .xlsx.")
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as package, zipfile.ZipFile(out, "w") as copy:
        for name in package.namelist():
            if not name.endswith("styles.xml"):
                copy.writestr(name, package.read(name))
    out.seek(0)
    return list(CalamineWorkbook.from_filelike(out).get_sheet_by_name(sheet).iter_rows())


def _rows(sheet: CalamineSheet, lost: Sequence[LostCell], plain: Callable[[str], list[Any]]) -> Iterator[Row]:
    """Rows from the sheet's first, so that their numbers are the ones that Excel shows."""
    if sheet.start is None:
        return
    by_row: dict[int, dict[int, str]] = {}
    for cell in lost:
        number, column = cell_place(cell.name)
        by_row.setdefault(number - 1, {})[column - 1] = cell.text
    size, rows = 0, sheet.iter_rows()
    for number in count():
        try:
            row = [_cell(value) for value in next(rows)]
        except StopIteration:
            return
        except OverflowError:  # a duration that is longer than Python's longest
            row = [_cell(value) for value in plain(sheet.name)[number]]
        for column, text in by_row.get(number, {}).items():
            if (at := column - sheet.start[1]) >= 0 and (at >= len(row) or not row[at] or text.isdigit()):
                row += [""] * (at + 1 - len(row))
                row[at] = text
        size += sum(map(len, row))
        limits.UNPACKED_BYTES.check(size)
        yield row if any(row) else ()


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return _CARRIAGE_RETURN.sub("\n", value) if isinstance(value, str) else cell_text(value)


def _amount_of_text(sheet: CalamineSheet, plain: Callable[[str], list[Any]]) -> float:
    sample = list(islice(filter(None, _rows(sheet, (), plain)), _SAMPLE_ROWS))
    # Capped, so that a cover sheet with one long notice does not outweigh many short answers.
    letters = sum(sum(map(str.isalpha, cell[:100])) for cell in {cell for row in sample for cell in row})
    return letters * (sheet.height / _SAMPLE_ROWS if len(sample) == _SAMPLE_ROWS else 1)
