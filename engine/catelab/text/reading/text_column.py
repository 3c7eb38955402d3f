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
_CODE = re.compile(r"[\d/@_]|\.\w")  # in a cell without spaces: an id, a date, an address or a file name
_WORD = re.compile(r"[^\W\d_][^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_REPLYING = frozenset(("reply", "replies", "developer", "owner", "seller", "management", "company", "agent", "support"))


def with_guessed_text_column(table: Table) -> Table:
    """The column where a known source keeps it, the one called "text", or else the one with the most varied prose."""
    if known := with_known_text_columns(table):
        return known
    named = [name for name in table.columns if name_key(name) == TEXT]
    if named or len(table.columns) == 1:
        return table.with_text_columns(named or table.columns)
    words = {name: {word.lower() for word in _WORD.findall(name)} for name in table.columns}
    scores = {name: _prose(table, name) * (3 if name_key(name) in USUAL_NAMES else 1) for name in table.columns}
    # A business's replies are often longer than what they answer.
    replies = {name for name in scores if words[name] & _REPLYING and len(words[name]) < 5}
    is_answered = any(
        words[name] & USUAL_NAMES and 20 * scores[name] > max(scores.values()) for name in words.keys() - replies
    )
    best, *others = sorted(scores, key=lambda name: (is_answered and name in replies, -scores[name]))
    table, note = table.with_text_columns([best]), f'"{best}" was taken for the text column.'
    if not scores[best]:
        return table.with_warnings(f"No column has words in it. {note} Check the file.")
    rivals = sorted((name for name in others if scores[name] > scores[best] / 5), key=lambda name: -scores[name])
    if rivals and scores[rivals[0]] > scores[best] / 2:
        return table.with_warnings(
            f"{note} There is text in {listing(rivals, 5)} too: check the choice (--text-column)."
        )
    return table.with_notes(f"{note} You can also choose {listing(rivals, 5)}." if rivals else note)


def _prose(table: Table, name: str) -> int:
    column = table.data[name]
    rows = range(0, len(table), max(1, len(table) // _SAMPLE_ROWS))
    cells = {column[row].as_py()[:_SAMPLE_CHARACTERS] for row in rows}
    return sum(sum(map(str.isalpha, cell)) for cell in cells if not _is_code(cell))


def _is_code(cell: str) -> bool:
    return cell.isascii() and " " not in cell and bool(_CODE.search(cell))
