"""Signs that a table's text was garbled or cut short, here or by the software that it has been through."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from catelab.ingest.reading.decoding import ENCODINGS
from catelab.ingest.table import Table, places, strings

# The RE2 syntax of Arrow. The second is what UTF-8's accents, quotes and emoji turn into when read as Western text.
_LOST_LETTERS = r"\x{fffd}"
_READ_AS_WESTERN = r"[a-z]Ã[\x{a0}-\x{bf}Ÿ]|â€[™œ“”¦˜]|ðŸ|[ÐÑ][\x{a0}-\x{bf}][ÐÑ]"
_LONGEST_CELLS = {255: "SPSS, Access and old Excel files", 32_767: "Excel"}
_MOST_ROWS = {65_536: "an .xls sheet", 1_048_576: "an Excel sheet"}
_EXAMPLE_CHARACTERS = 40


def encoding_warnings(table: Table, encoding: str | None, flag: str = "--encoding") -> Iterator[str]:
    """Only Unicode shows itself for certain, so any other encoding that was detected is a guess."""
    if encoding and not encoding.startswith("utf") and (example := _example(table, r"[^\x00-\x7f]")):
        name = f"{ENCODINGS[encoding]}, {encoding}" if encoding in ENCODINGS else encoding
        remedy = f"If letters look wrong, choose another encoding ({flag})."
        yield f'It is not Unicode, so its encoding is a guess: {name}. That gives "{example}". {remedy}'


def damage_warnings(table: Table) -> Iterator[str]:
    remedy = "Export it again as UTF-8" + ", or choose another encoding (--encoding)" * bool(table.options.encoding)
    again = "If so, export it again from its source as CSV."
    for pattern, cause in (
        (_LOST_LETTERS, "Letters were lost to a wrong or mixed encoding"),
        (_READ_AS_WESTERN, "Letters look garbled by a wrong encoding"),
    ):
        if rows := _rows_with(table, pattern):
            yield f'{cause} in {places("row", rows)}, as in "{_example(table, pattern)}". {remedy}.'
    if rows := _rows_with(table, r"^#(NAME|NOM)\?$"):
        why = "as it does with an answer that starts with -, + or =. Use the export as it was before Excel saved it"
        yield f"Excel has put #NAME? in the place of the text in {places('row', rows)}, {why}."
    for name in table.text_columns:
        lengths = pc.utf8_length(table.data[name])
        longest = pc.max(lengths).as_py()
        if longest in _LONGEST_CELLS and len(rows := _row_numbers(pc.equal(lengths, pc.max(lengths)))) > 2:
            cause = f"where {_LONGEST_CELLS[longest]} may cut it"
            yield f"The text in {places('row', rows)} stops at {longest:,} characters, {cause}. {again}"
    height = len(table) + (table.options.header_rows or 0)
    if height in _MOST_ROWS and table.options.header_row is not None:
        yield f"It has {height:,} rows, exactly what {_MOST_ROWS[height]} holds, so later rows may be lost. {again}"


def _example(table: Table, pattern: str) -> str:
    """A stretch around the first match, in the text columns, the others or the header."""
    columns = (table.data[name] for name in dict.fromkeys([*table.text_columns, *table.columns]))
    for chunk in (*(chunk for column in columns for chunk in column.chunks), strings(table.columns)):
        for cell in chunk.filter(pc.match_substring_regex(chunk, pattern))[:1]:
            before = pc.split_pattern_regex(cell, pattern, max_splits=1).as_py()[0]
            start = max(0, len(before) - _EXAMPLE_CHARACTERS // 2)
            return " ".join(cell.as_py()[start : start + _EXAMPLE_CHARACTERS].split())
    return ""


def _rows_with(table: Table, pattern: str) -> list[int]:
    matches = (pc.match_substring_regex(table.data[name], pattern) for name in table.text_columns)
    return sorted({row for each in matches for row in _row_numbers(each)})


def _row_numbers(marked: pa.ChunkedArray) -> list[int]:
    return [row + 1 for row in pc.indices_nonzero(marked).to_pylist()]
