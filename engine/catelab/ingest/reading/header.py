"""Finds the header in the rows of a CSV file or a sheet, and makes a table of the rows below it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from statistics import median_high

import pyarrow as pa

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.columns import Row, from_rows, repeated
from catelab.ingest.reading.survey_headers import header_depth, is_number, labels_and_questions, stands_out
from catelab.ingest.reading.text_column import USUAL_NAMES
from catelab.ingest.table import ReadOptions, Table, counted, listing, name_key, unique_names

Sheet = tuple[Iterable[Row], int]  # its rows, and its height

_HEAD_ROWS = 100
_MOST_TITLE_ROWS = 20


def tabulate(rows: Iterable[Row], options: ReadOptions) -> Table:
    rows = iter(rows)
    if (options.header_row or 0) < 0 or (options.header_rows or 0) < 0:
        raise InputError("Rows are counted from 1. Choose the header's row, or 0 if there is no header.")
    head = list(islice(rows, min(_HEAD_ROWS + (options.header_row or 0) + (options.header_rows or 0), 1 << 30)))
    limits.COLUMNS.check(max(map(len, head), default=0))
    if (options.header_row or 0) > len(head):
        raise InputError(f"There is no row {options.header_row}: it has {len(head):,}. Choose another header row.")
    start, depth = find_header(head, options)
    labels, questions = labels_and_questions(list(filter(any, _trimmed(head[start : start + depth]))))

    notes = list(_header_notes(_trimmed(head), start, depth, options))

    # In a single column, an empty cell is a blank answer. Anywhere else an empty row is only spacing.
    single = all(len(row) <= 1 for row in head)
    header = [] if single else [row for row in head[start : start + depth] if _filled(row) > 1]
    repeats: list[Row] = []

    def is_document(row: Row) -> bool:
        repeats.extend([row] * (is_repeat := row in header))
        return not is_repeat and bool(row if single else any(map(str.strip, row)))

    data = from_rows(filter(is_document, chain(head[start + depth :], rows)))
    notes += [f"Left out {counted(len(repeats), 'row')} in which the header comes again."] * bool(repeats)
    columns = data.columns + [repeated("", len(data))] * (len(labels) - data.num_columns)
    names = unique_names(labels + [""] * (len(columns) - len(labels)))
    kept = [at for at in range(len(names)) if any(labels[at : at + 1]) or any(cell.as_py() for cell in columns[at])]
    if options.header_row is None and len(labels) == len(kept) == 1 and name_key(labels[0]) not in USUAL_NAMES:
        remedy = "If it is a document, set the header row to 0 (--header-row)."
        notes.append(f'"{labels[0][:60]}" was taken for the header. {remedy}')
    found = ReadOptions(header_row=start + 1 if depth else 0, header_rows=depth)
    asked = {name: question for name, question in zip(names, questions, strict=False) if question}
    return Table(pa.table({names[at]: columns[at] for at in kept}), found, questions=asked, notes=tuple(notes))


def tabulate_sheet(shown: dict[str, bool], load: Callable[[str], Sheet], options: ReadOptions) -> Table:
    """The sheet that is asked for, or else the visible one with the most text."""

    def amount_of_text(name: str) -> float:
        rows, height = load(name)
        sample = list(islice(filter(None, rows), _HEAD_ROWS))
        # Capped, so that a cover sheet with one long notice does not outweigh many short answers.
        letters = sum(sum(map(str.isalpha, cell[:100])) for cell in {cell for row in sample for cell in row})
        return letters * (height / _HEAD_ROWS if len(sample) == _HEAD_ROWS else 1)

    asked = [name for name in shown if name_key(name) == name_key(options.sheet or "")]
    if options.sheet and not asked:
        raise InputError(f'There is no sheet "{options.sheet}". Choose one of: {listing(list(shown))}.')
    names = asked or [name for name in shown if shown[name]] or list(shown)
    names.remove(best := max(names, key=amount_of_text))
    table = tabulate(load(best)[0], options).with_options(sheet=best)
    notes = (f'The sheet "{best}" was read. You can choose {listing(names)} instead.',) * bool(names)
    return replace(table, sheets=tuple(shown), notes=notes + table.notes)


def find_header(head: Sequence[Row], options: ReadOptions) -> tuple[int, int]:
    """The header's first row, counted from 0, and its depth, which is 0 if there is none."""
    if 0 in (options.header_row, options.header_rows):
        return 0, 0
    rows = _trimmed(head[: _HEAD_ROWS + (options.header_row or 0)])
    start = options.header_row - 1 if options.header_row else _table_start(rows)
    # Questions that each stand over several columns make a row that is short, like a title.
    is_below_questions = not options.header_row and start > 0 and _filled(rows[start - 1]) > 1
    if is_below_questions and not _is_caption(rows[start - 1]):
        start -= (options.header_rows or header_depth(rows[start - 1 :])) > header_depth(rows[start:])
    used = [at for at in range(start, len(rows)) if at == start or any(rows[at])]
    depth = used[header_depth([rows[at] for at in used]) - 1] + 1 - start if used else 1
    if not (options.header_row or options.header_rows or depth > 1 or _is_header(rows[start:])):
        return 0, 0
    return start, options.header_rows or depth


def _header_notes(rows: list[Row], start: int, depth: int, options: ReadOptions) -> Iterator[str]:
    remedy = "choose the header row (--header-row)."
    if options.header_row is None and options.header_rows is None and not depth:
        yield f"No header was found, so the first row is a document. If it is a header, {remedy}"
    elif options.header_row is None and (titles := sum(map(any, rows[:start]))):
        yield f"Row {start + 1} was taken for the header, and {titles} above it left out as titles. If not, {remedy}"
    if depth > 1 and not options.header_rows:
        yield f"The header was taken to be {depth} rows deep. If not, choose its depth (--header-rows)."
    elif depth and not options.header_rows and stands_out(rows[start + depth :]):
        remedy = "If it belongs to the header, choose the header's depth (--header-rows)."
        yield f"Row {start + depth + 1} was read as a document, but it is unlike the rest. {remedy}"


def _trimmed(rows: Iterable[Row]) -> list[Row]:
    return [[cell.strip() for cell in row] for row in rows]


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _extent(row: Row) -> int:
    return max((at for at, cell in enumerate(row, 1) if cell), default=0)


def _is_caption(row: Row) -> bool:
    """As in "Exported:", "1 May"."""
    return _filled(row) <= 2 and next(filter(None, row)).endswith(":")


def _is_labels(row: Row) -> bool:
    return _filled(row) > 1 and not any(" " in cell or is_number(cell) for cell in row)


def _table_start(rows: Sequence[Row]) -> int:
    """The first row that spans the table. Titles above it are narrower, or set off by an empty row."""
    used = [at for at, row in enumerate(rows) if any(row)]
    if not used:
        return 0
    wide = [rows[at] for at in used if _filled(rows[at]) > 1]
    if not wide or (len(wide) * 4 < len(used) and name_key(rows[used[0]][0]) in USUAL_NAMES):
        return _single_column_start(rows, used)
    width = median_high(map(_extent, wide))
    for at in used[:_MOST_TITLE_ROWS]:
        row = rows[at]
        cells = [cell for cell in row if cell]
        spans = _extent(row) >= width or len(cells) >= max(3, width / 2)
        is_set_off = at + 2 < len(rows) and not any(rows[at + 1]) and _is_labels(rows[at + 2]) and not _is_labels(row)
        unnamed_index = width == 2 and not row[0]
        names_the_text = len(cells) > 1 and any(name_key(cell) in USUAL_NAMES for cell in cells)
        if names_the_text or (spans and not (_is_caption(row) or is_set_off) and (len(cells) > 1 or unnamed_index)):
            return at
    return used[0]


def _single_column_start(rows: Sequence[Row], used: Sequence[int]) -> int:
    """The first row, unless a gap soon follows it and then a short label."""
    openers = [at for at in used[:4] if at == used[0] or not any(rows[at - 1])]
    labels = {at: name_key("".join(rows[at])) for at in openers}
    named = [at for at in openers if labels[at] in USUAL_NAMES]
    is_titled = len(labels[openers[-1]].split()) < len(labels[used[0]].split()) and "?" not in labels[used[0]]
    return named[0] if named else openers[-1] if is_titled and len(openers) == 2 else used[0]


def _is_header(rows: Sequence[Row]) -> bool:
    """A first row is a header unless it looks like the rows below it."""
    if not rows or any(name_key(cell) in USUAL_NAMES or cell.endswith("?") for cell in rows[0]):
        return True
    like_data = False
    for first, *rest in zip_longest(rows[0], *(row for row in rows if any(row) and row != rows[0]), fillvalue=""):
        below = [cell for cell in rest if cell]
        if below and sum(is_number(cell) for cell in below) >= 0.8 * len(below):
            if not is_number(first):
                return True
            like_data = like_data or not re.fullmatch(r"(19|20)\d\d", first)  # years do head columns
        elif first in below or len(first.split()) >= 8 or (" " in first and first.endswith((".", "!"))):
            like_data = True
    return not like_data
