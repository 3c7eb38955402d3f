"""Guesses which column holds the documents."""

import re

from catelab.text.reading.known_tables import with_known_text_columns
from catelab.text.table import TEXT, Table, listing, name_key

USUAL_NAMES = frozenset(
    name + plural
    for name in (
        *("text", "comment", "response", "answer", "review", "body", "content", "message", "feedback", "verbatim"),
        *("document", "description", "abstract", "tweet", "post", "sentence", "note", "kommentar", "texte", "texto"),
    )
    for plural in ("", "s")
)
_SAMPLE_ROWS = 300
_SAMPLE_CHARACTERS = 2000
_CODE = re.compile(r"[\d/@_]")  # in a cell without spaces: an id, a date, an address or a file name


def with_guessed_text_column(table: Table) -> Table:
    """The column where a known source keeps it, the one called "text", or else the one with the most varied prose."""
    if known := with_known_text_columns(table):
        return known
    named = [name for name in table.columns if name_key(name) == TEXT]
    if named or len(table.columns) == 1:
        return table.with_text_columns(named or table.columns)
    scores = {name: _prose(table, name) * (3 if name_key(name) in USUAL_NAMES else 1) for name in table.columns}
    best, *others = sorted(scores, key=lambda name: -scores[name])
    note = f'"{best}" was taken for the text column.'
    if not scores[best]:
        return table.with_text_columns([best]).with_warnings(f"No column has words in it. {note} Check the file.")
    if rivals := [name for name in others if scores[name] > scores[best] / 5]:
        note += f" You can also choose {listing(rivals, 5)}."
    return table.with_text_columns([best]).with_notes(note)


def _prose(table: Table, name: str) -> int:
    column = table.data[name]
    rows = range(0, len(table), max(1, len(table) // _SAMPLE_ROWS))
    cells = {column[row].as_py()[:_SAMPLE_CHARACTERS] for row in rows}
    return sum(sum(map(str.isalpha, cell)) for cell in cells if not _is_code(cell))


def _is_code(cell: str) -> bool:
    return cell.isascii() and " " not in cell and bool(_CODE.search(cell))
