"""The analyst's own codes, as a column of a file or a Python list spells them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from catelab.errors import InputError
from catelab.text.categories.codebook import BLANK, NON_ANSWER, OTHER, plain
from catelab.text.table import listing

Codes = tuple[str, ...]
"""A row's labels, the main one first, or else Other alone."""

Corrections = Mapping[int, str | Sequence[str]]
"""The analyst's codes by row: one label, several, or Other."""

_QUOTED = re.compile(r"""(['"])((?:\\.|(?!\1)[^\\])*)\1""")
_LIST = re.compile(rf"[\[({{](?:[\s,]*(?:{_QUOTED.pattern}))*[\s,]*[\])}}]")
_SEPARATOR = re.compile(r"([;,|\n；，、])")


def as_codes(given: str | Iterable[str]) -> Codes:
    """Other says that no label applies, so it gives way to any that does."""
    names = [given] if isinstance(given, str) else given
    return tuple(name for name in dict.fromkeys(names) if name != OTHER) or (OTHER,)


def split_cell(cell: str, known: Collection[str] = ()) -> list[str]:
    """The names in a cell: none if it is empty, and Other for an empty list. A `known` name is never cut."""
    cell, whole = cell.strip(), set(map(plain, known))
    if plain(cell) in whole:
        return [cell]
    if _LIST.fullmatch(cell):
        names = [re.sub(r"\\(.)", r"\1", name).strip() for _, name in _QUOTED.findall(cell)]
        return list(filter(None, names)) or [OTHER]
    if cell[:1] + cell[-1:] in ("[]", "{}"):
        cell = cell[1:-1]
    pieces, names, start = _SEPARATOR.split(cell), [], 0
    longest = max((len(_SEPARATOR.split(name)) for name in whole), default=1)
    while start < len(pieces):
        ends = range(min(len(pieces), start + longest), start, -2)
        end = next((end for end in ends if plain("".join(pieces[start:end])) in whole), start + 1)
        names.append("".join(pieces[start:end]).strip())
        start = end + 1
    return list(filter(None, names))


def read_labels(cells: Iterable[object], labels: Sequence[str], where: str, first_row: int = 1) -> dict[int, Codes]:
    """The codes of the rows that were read, by position. A cell is text, a list of labels, or missing."""
    spelled = {plain(label): label for label in (*labels, OTHER)}
    found = {}
    for row, cell in enumerate(cells):
        names = [name for name in cell_names(cell, labels) if name not in (BLANK, NON_ANSWER)]
        if unknown := [name for name in names if plain(name) not in spelled]:
            raise InputError(
                f'Row {row + first_row:,} of {where} has the label "{unknown[0][:80]}", which is no category. Add it '
                f"as one, or use {listing(list(labels), 12)}, {OTHER} for none, or nothing for a row that is unread."
            )
        if names:
            found[row] = as_codes(spelled[plain(name)] for name in names)
    return found


def cell_names(cell: object, labels: Sequence[str]) -> list[str]:
    """As `split_cell`, for any value."""
    if isinstance(cell, Iterable) and not isinstance(cell, str):
        return list(map(str, cell)) or [OTHER]
    from pandas import isna  # slow to import, and `catelab terms` never gets here

    return [] if isna(cell) else split_cell(str(cell), labels)
