"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import Any

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.columns import Row
from catelab.ingest.reading.header import tabulate_sheet
from catelab.ingest.reading.office import LostCells, cell_place, check_workbook
from catelab.ingest.reading.records import cell_text
from catelab.ingest.reading.sources import Source
from catelab.ingest.table import ReadOptions, Table, places

_CARRIAGE_RETURN = re.compile(r"(?:_x000[dD]_|\r)+\n?")


def read_workbook(source: Source, options: ReadOptions) -> Table:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = source.read()
    lost, book = check_workbook(content), CalamineWorkbook.from_filelike(io.BytesIO(content))
    load = lru_cache(1)(book.get_sheet_by_name)
    about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    shown = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in about}
    table = tabulate_sheet(shown, lambda name: (_rows(load(name), lost, content), load(name).height), options)
    if cells := [name for name, (_, is_answer) in lost.get(table.options.sheet or "", {}).items() if is_answer]:
        return table.with_notes(f"Excel took the text in {places('cell', cells)} for a formula. It was read as text.")
    return table


def _rows(sheet: Any, lost: dict[str, LostCells], content: bytes) -> Iterator[Row]:
    """Rows from the sheet's first, so that their numbers are the ones that Excel shows."""
    by_row: dict[int, dict[int, str]] = {}
    for name, (text, _) in lost.get(sheet.name, {}).items():
        number, column = cell_place(name)
        by_row.setdefault(number, {})[column - 1] = text
    size, rows, unformatted = 0, sheet.iter_rows() if sheet.start else iter(()), None
    for number in count(1):
        try:
            row = list(map(_cell, next(rows)))
        except StopIteration:
            return
        except OverflowError:  # a duration that is longer than Python's longest
            unformatted = unformatted or _without_formats(content, sheet.name)
            row = list(map(_cell, unformatted[number - 1]))
        for column, text in by_row.get(number, {}).items():
            if (at := column - sheet.start[1]) >= 0 and (at >= len(row) or not row[at] or text.isdigit()):
                row += [""] * (at + 1 - len(row))
                row[at] = text
        size += sum(map(len, row))
        limits.UNPACKED_BYTES.check(size)
        yield row if any(row) else ()


def _without_formats(content: bytes, sheet: str) -> list[Any]:
    from python_calamine import CalamineWorkbook

    if not content.startswith(b"PK"):
        raise InputError("A cell that is formatted as a duration holds a huge number. Save the workbook as .xlsx.")
    with zipfile.ZipFile(io.BytesIO(content)) as package, zipfile.ZipFile(out := io.BytesIO(), "w") as copy:
        for name in (name for name in package.namelist() if not name.endswith("styles.xml")):
            copy.writestr(name, package.read(name))
    return list(CalamineWorkbook.from_filelike(io.BytesIO(out.getvalue())).get_sheet_by_name(sheet).iter_rows())


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return _CARRIAGE_RETURN.sub("\n", value) if isinstance(value, str) else cell_text(value)
