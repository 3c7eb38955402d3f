"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from catelab.errors import InputError
from catelab.text.reading.columns import Row
from catelab.text.reading.decoding import choose_encoding, open_text
from catelab.text.reading.header import tabulate
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table

SEPARATORS = (",", ";", "\t", "|")
ONE_COLUMN = "none"
"""The separator of a file that has one column, and commas in its text."""

_NEVER_TYPED = "\uffff"
_SAMPLE_CHARACTERS = 1 << 20
_SAMPLE_ROWS = 200
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_QUOTING_STYLES: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})

csv.field_size_limit(2**31 - 1)


class _BrokenQuotesError(InputError):
    pass


def read_delimited(source: Source, options: ReadOptions) -> Table:
    encoding, notes = choose_encoding(source, options.encoding)
    with open_text(source, encoding) as file:
        sample = file.read(_SAMPLE_CHARACTERS)
    declared = _DECLARATION.match(sample)
    separator = options.separator or (declared[1] if declared else _detect_separator(sample, source.suffix))
    separator = {"\\t": "\t", "tab": "\t"}.get(separator, separator)
    if separator != ONE_COLUMN and (len(separator) != 1 or separator in '"\\\r\n'):
        raise InputError(f'"{separator}" can\'t separate columns. Choose one character, such as a comma, or "none".')
    # Only where every separator is followed by a space is that space not part of the cell.
    padded = sample.count(separator) == sample.count(separator + " ") > 0

    failures = []
    for style in _QUOTING_STYLES:
        with open_text(source, encoding) as file:
            lines = islice(file, 1 if declared else 0, None)
            rows = _rows(lines, separator, skipinitialspace=padded, **style)
            try:
                table = tabulate(_evenly_wide(rows) if style else rows, options)
            except _BrokenQuotesError as failure:
                failures.append(failure)
                continue
        if "quoting" in style:
            notes += ("Its quotation marks don't pair up, so they were kept as text and each line is a row.",)
        found = replace(table.options, encoding=encoding, separator=separator)
        return replace(table, options=found, notes=notes + table.notes)
    raise failures[0]


def looks_tabular(sample: str) -> bool:
    """Whether a .txt file is really a table, as Excel's "Unicode Text" is."""
    widths = _widths(sample, "\t")
    return len(widths) > 1 and min(widths[:-1]) > 1 and len(set(widths[:-1])) == 1 and not sample.startswith("\t")


def _rows(lines: Iterable[str], separator: str, **style: Any) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=_NEVER_TYPED if separator == ONE_COLUMN else separator, strict=True, **style)
    last_good_line = 0
    try:
        for row in reader:
            last_good_line = reader.line_num
            yield row
    except csv.Error as error:
        raise _BrokenQuotesError(
            f"The row that starts at line {last_good_line + 1:,} has a quotation mark that is not closed or not "
            'doubled. Correct it (write "" for a quotation mark in a quoted cell), or choose another separator.'
        ) from error


def _evenly_wide(rows: Iterable[Row]) -> Iterator[Row]:
    """An unusual quoting style is believed only if it gives every row the same number of cells."""
    width = 0
    for row in rows:
        width = width or len(row)
        if row and len(row) != width:
            raise _BrokenQuotesError
        yield row


def _widths(sample: str, separator: str) -> list[int]:
    return [len(row) for row in _sample_rows(sample, separator)]


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    return list(islice(filter(None, csv.reader(io.StringIO(sample), delimiter=separator)), _SAMPLE_ROWS))


def _detect_separator(sample: str, suffix: str) -> str:
    """The separator that gives most rows the same number of cells."""
    usual = "," if suffix == ".csv" else "\t"

    def fit(separator: str) -> float:
        rows = _sample_rows(sample, separator)
        widths = [len(row) for row in rows]
        counts = Counter(width for width in widths if width > 1)
        if not counts:
            return 0
        width, count = counts.most_common(1)[0]
        start = next(at for at, cells in enumerate(widths) if cells > 1)
        # Punctuation in prose is followed by a space; a separator seldom is, least of all in the header.
        is_prose = separator != "\t" and all(cell[:1] in " " for cell in rows[start][1:])
        if is_prose and (widths[0] == 1 or count < len(rows)):
            return 0
        header_fits = width in widths[start : start + 3]
        if start > 20 or (count < len(rows) / 3 and start > 0):
            return 0
        stray_quotes = sum(cell.startswith('"') != cell.endswith('"') for row in rows for cell in row[:1] + row[-1:])
        return (
            count / len(rows) + header_fits / 2 + (start == 0) / 4 - is_prose / 2 - min(stray_quotes / len(rows), 0.1)
        )

    fits = {separator: fit(separator) for separator in (usual, "\t", ";", ",", "|")}
    best = max(fits, key=lambda separator: fits[separator])
    if fits[best] > 0:
        return best
    return usual if max(_widths(sample, usual), default=1) == 1 and len(sample) < _SAMPLE_CHARACTERS else ONE_COLUMN
