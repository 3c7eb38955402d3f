"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from catelab.errors import InputError
from catelab.text.reading import limits
from catelab.text.reading.columns import Row
from catelab.text.reading.header import tabulate
from catelab.text.reading.office import check_workbook
from catelab.text.reading.records import cell_text
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table, listing, name_key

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
        table = tabulate(_rows(sheet), options)
    found = replace(table.options, sheet=sheet.name)
    return replace(table, options=found, sheets=tuple(names), notes=notes + table.notes)


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """Rows from the sheet's first, so that their numbers are the ones that Excel shows."""
    if sheet.start is None:
        return
    size = 0
    for values in sheet.iter_rows():
        row = [_cell(value) for value in values]
        size += sum(map(len, row))
        limits.UNPACKED_BYTES.check(size)
        yield row if any(row) else ()


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return _CARRIAGE_RETURN.sub("\n", value) if isinstance(value, str) else cell_text(value)


def _amount_of_text(sheet: CalamineSheet) -> float:
    sample = list(islice(filter(None, _rows(sheet)), _SAMPLE_ROWS))
    # Capped, so that a cover sheet with one long notice does not outweigh many short answers.
    letters = sum(sum(map(str.isalpha, cell[:100])) for cell in {cell for row in sample for cell in row})
    return letters * (sheet.height / _SAMPLE_ROWS if len(sample) == _SAMPLE_ROWS else 1)
