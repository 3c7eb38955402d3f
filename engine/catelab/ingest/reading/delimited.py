"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from statistics import mode
from typing import Any

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.decoding import open_text, read_text
from catelab.ingest.reading.header import find_header, tabulate
from catelab.ingest.reading.mending import RowReader
from catelab.ingest.reading.sources import Source
from catelab.ingest.table import ReadOptions, Table

ONE_COLUMN = "none"
"""The separator of a file that has one column, and commas in its text."""

_NEVER_TYPED = "\uffff"
_SAMPLE_CHARACTERS = 1 << 20
_SAMPLE_ROWS = 200
_EVEN_SHARE = 0.9
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)


def read_delimited(source: Source, options: ReadOptions) -> Table:
    sample = read_text(source, options.encoding, _SAMPLE_CHARACTERS)
    declared = _DECLARATION.match(sample)
    sample = sample[declared.end() if declared else 0 :]
    separator = options.separator or (declared[1] if declared else _detect_separator(sample))
    separator = {"\\t": "\t", "tab": "\t"}.get(separator, separator)
    if separator != ONE_COLUMN and (len(separator) != 1 or separator in '"\\\r\n'):
        raise InputError(f'"{separator}" can\'t separate columns. Choose one character, such as a comma, or "none".')
    reader = _row_reader(sample, _NEVER_TYPED if separator == ONE_COLUMN else separator, options)
    _check_cells(source, options, reader)
    with open_text(source, options.encoding) as file:
        table = tabulate(reader.rows(islice(file, 1, None), 2) if declared else reader.rows(file), options)
    table = table.with_options(separator=separator, mend=reader.mend if reader.could_mend else None)
    return table.with_warnings(*reader.warnings())


def looks_tabular(sample: str) -> bool:
    """Whether a .txt file is really a table, as Excel's "Unicode Text" is. Rows may end in a spare tab."""
    if "\t" not in sample or sample.startswith("\t"):
        return False
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_NONE):
        header, *rows = _sample_rows(sample, "\t", quoting=quoting)
        width = len(header) - (not header[-1].strip())
        fitting = [len(row) >= width and not "".join(row[len(header) :]).strip() for row in rows[:-1] or rows]
        if width > 1 and rows and sum(fitting) >= _EVEN_SHARE * len(fitting):
            return True
    return False


def _check_cells(source: Source, options: ReadOptions, reader: RowReader) -> None:
    """Counting rows is far quicker than keeping their cells. Only a large or wide file needs it."""
    limits.COLUMNS.check(reader.width)
    if source.size * reader.width > limits.CELLS.most:
        with open_text(source, options.encoding) as file:
            if sum(1 for _ in file) * reader.width <= limits.CELLS.most:
                return
        with open_text(source, options.encoding) as file:  # a cell may hold line breaks
            for height, _ in enumerate(filter(None, csv.reader(file, delimiter=reader.separator, **reader.style))):
                limits.CELLS.check(height * reader.width)


def _row_reader(sample: str, separator: str, options: ReadOptions) -> RowReader:
    style = _style(sample, separator)
    head = _sample_rows(sample, separator, keep_blank=True, **style)
    start, depth = find_header(head, options)
    header = head[start : start + depth]
    width = max(map(len, header)) if header else mode(map(len, list(filter(None, head)) or [[""]]))
    return RowReader(separator, style, width, start + depth if header else 0, mend=options.mend is not False)


def _style(sample: str, separator: str) -> dict[str, Any]:
    """Databases escape quotation marks with a backslash, and Web of Science's tables quote nothing."""
    if sample.startswith("PT\tAU\t"):
        return {"quoting": csv.QUOTE_NONE}
    usual: dict[str, Any] = {"skipinitialspace": _is_padded(sample, separator)}
    for style in (usual, usual | {"escapechar": "\\"}) if '\\"' in sample else ():
        try:
            list(csv.reader(io.StringIO(sample), delimiter=separator, strict=True, **style))
        except csv.Error as error:
            if "end of data" not in str(error):  # the sample may stop inside a cell
                continue
        return style
    return usual


def _sample_rows(sample: str, separator: str, keep_blank: bool = False, **style: Any) -> list[list[str]]:
    rows = csv.reader(io.StringIO(sample), delimiter=separator, **style)
    return list(islice(rows if keep_blank else filter(None, rows), _SAMPLE_ROWS))


def _is_padded(sample: str, separator: str) -> bool:
    """Whether a space follows each separator in the first line and most others, as in "id, text" and in prose."""
    lines = [line for line in sample.split("\n", _SAMPLE_ROWS)[:_SAMPLE_ROWS] if separator in line]
    padded = [line.count(separator) == line.count(separator + " ") for line in lines]
    return 2 * sum(padded) > len(padded) and padded[0]


def _detect_separator(sample: str) -> str:
    """The one that divides most rows alike, and is not the punctuation of prose. Of equals, the rarer in text wins."""

    def even_rows(separator: str) -> float:
        is_padded = _is_padded(sample, separator)
        widths = list(map(len, _sample_rows(sample, separator, skipinitialspace=is_padded)))
        even = max(Counter(width for width in widths if width > 1).values(), default=0)
        fewest = len(widths) if is_padded and separator != "\t" else max(2, len(widths) / 3) if widths[:1] == [1] else 1
        return even / len(widths) if even >= max(1, fewest) else 0

    return separator if even_rows(separator := max("\t;,|", key=even_rows)) else ONE_COLUMN
