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

ONE_COLUMN = "none"
"""The separator of a file that has one column, and commas in its text."""

_NEVER_TYPED = "\uffff"
_SAMPLE_CHARACTERS = 1 << 20
_SAMPLE_ROWS = 200
_MOST_TITLES = 20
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
    padded = _is_padded(sample, separator)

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


def _is_padded(sample: str, separator: str) -> bool:
    """Whether a space follows each separator in the first line and most others, as in "id, text" and in prose."""
    lines = [line for line in sample.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS] if separator in line]
    padded = [line.count(separator) == line.count(separator + " ") for line in lines]
    return 2 * sum(padded) > len(padded) and padded[0]


def _widths(sample: str, separator: str) -> list[int]:
    rows = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=_is_padded(sample, separator))
    return [len(row) for row in islice(filter(None, rows), _SAMPLE_ROWS)]


def _detect_separator(sample: str, suffix: str) -> str:
    usual = "," if suffix == ".csv" else "\t"
    fits = {separator: _fit(sample, separator) for separator in (usual, "\t", ";", ",", "|")}
    best = max(fits, key=lambda separator: fits[separator])
    return best if fits[best] > 0 else ONE_COLUMN


def _fit(sample: str, separator: str) -> float:
    """How evenly a separator divides the rows; 0 if it is only punctuation in a single column."""
    widths = _widths(sample, separator)
    divided = [width for width in widths if width > 1]
    if not divided:
        return 0
    width, count = Counter(divided).most_common(1)[0]
    titles = widths.index(divided[0])
    like_prose = separator != "\t" and _is_padded(sample, separator)
    if like_prose and count < len(widths):
        return 0
    if titles > _MOST_TITLES or (titles and count < max(2, len(widths) / 3)):
        return 0
    return count / len(widths) + (width in divided[:3]) / 2 + (not titles) / 4 - like_prose / 2
