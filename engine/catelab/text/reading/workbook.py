"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from catelab.errors import InputError
from catelab.text.reading import limits
from catelab.text.reading.columns import Row
from catelab.text.reading.header import tabulate
from catelab.text.reading.lost_cells import lost_cells
from catelab.text.reading.office import check_workbook, open_package
from catelab.text.reading.records import cell_text
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table, listing, name_key, places

_SAMPLE_ROWS = 200
_CARRIAGE_RETURN = re.compile(r"(?:_x000[dD]_|\r)+\n?")


def read_workbook(source: Source, options: ReadOptions) -> Table:
    content = source.read()
    check_workbook(content)
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
        about = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in about]
        notes: tuple[str, ...] = ()
        if options.sheet is None:
            visible = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible] or names
            sheet = max(map(book.get_sheet_by_name, visible), key=_amount_of_text)
            if others := [name for name in visible if name != sheet.name]:
                notes = (f'The sheet "{sheet.name}" was read. You can choose {listing(others)} instead.',)
        elif matches := [name for name in names if name_key(name) == name_key(options.sheet)]:
            sheet = book.get_sheet_by_name(matches[0])
        else:
            raise InputError(f'There is no sheet "{options.sheet}". Choose one of: {listing(names)}.')
        lost, recovered = lost_cells(open_package(content), sheet.name) if content.startswith(b"PK") else ({}, [])
        table = tabulate(_rows(sheet, lost), options)
    if recovered:
        notes += (f"Excel took the text in {places('cell', recovered)} for a formula. It was read as the text it is.",)
    found = replace(table.options, sheet=sheet.name)
    return replace(table, options=found, sheets=tuple(names), notes=notes + table.notes)


def _rows(sheet: CalamineSheet, lost: Mapping[int, Mapping[int, str]]) -> Iterator[Row]:
    """Rows from the sheet's first, so that their numbers are the ones that Excel shows."""
    if sheet.start is None:
        return
    size = 0
    for number, values in enumerate(sheet.iter_rows()):
        row = [_cell(value) for value in values]
        for column, text in lost.get(number, {}).items():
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


def _amount_of_text(sheet: CalamineSheet) -> float:
    sample = list(islice(filter(None, _rows(sheet, {})), _SAMPLE_ROWS))
    # Capped, so that a cover sheet with one long notice does not outweigh many short answers.
    letters = sum(sum(map(str.isalpha, cell[:100])) for cell in {cell for row in sample for cell in row})
    return letters * (sheet.height / _SAMPLE_ROWS if len(sample) == _SAMPLE_ROWS else 1)
