"""The analyst's own codes and answers, as a column of a file or a Python list spells them."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from catelab.codebook.categories import OTHER, UNREAD, Categories, label_key, plain
from catelab.embedding.model import Answers
from catelab.errors import InputError
from catelab.ingest.csv_safety import guard_cell
from catelab.ingest.table import listing, name_key

T = TypeVar("T")

Codes = tuple[str, ...]
"""A row's labels, the main one first, or else Other alone."""


@dataclass(frozen=True)
class Told:
    """All that the analyst has said of some rows."""

    codes: Mapping[int, Codes] = field(default_factory=dict)  # the rows that were given their codes as a whole
    answers: Answers = field(default_factory=dict)  # what those say of each category, and the answers to questions

    @classmethod
    def of(cls, codes: Mapping[int, Codes], labels: Sequence[str]) -> Told:
        """From codes that were given among these labels."""
        return cls(codes, {label: {row: label in own for row, own in codes.items()} for label in labels if codes})

    def copied(self, sources: Mapping[int, int]) -> Told:
        """For other rows, each with the row of these that has its text."""

        def moved(said: Mapping[int, T]) -> dict[int, T]:
            return {row: said[source] for row, source in sources.items() if source in said}

        return Told(moved(self.codes), {label: moved(said) for label, said in self.answers.items()})

    @property
    def rows(self) -> list[int]:
        return sorted({*self.codes, *(row for said in self.answers.values() for row in said)})

    @cached_property
    def digest(self) -> str:
        """Of what teaches the coder. It is empty if nothing does."""
        said = sorted((label, sorted(own.items())) for label, own in self.answers.items() if own)
        return hashlib.sha256(json.dumps(said).encode()).hexdigest()[:20] if said else ""


_YES, _NO = ("yes", "y", "true", "1"), ("no", "n", "false", "0")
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
        names = [name for name in cell_names(cell, labels) if name not in UNREAD]
        if unknown := [name for name in names if plain(name) not in spelled]:
            raise InputError(
                f'Row {row + first_row:,} of {where} has the label "{unknown[0][:80]}", which is no category. Add it '
                f"as one, or use {listing(list(labels), 12)}, {OTHER} for none, or nothing for a row that is unread."
            )
        if names:
            found[row] = as_codes(spelled[plain(name)] for name in names)
    return found


def answers_in(
    columns: Any, categories: Categories, n_rows: int, where: str, first_row: int = 1
) -> dict[str, dict[int, bool]]:
    """By label and row, from a table of questions that maps names to columns. An empty answer is passed over."""
    names = {name_key(str(name)): name for name in columns}
    if missing := [name for name in ("category", "row", "answer") if name not in names]:
        raise InputError(
            f"There is no column {listing(missing)} in {where}. Take the table of questions that catelab asked, and "
            "add a column `answer` with yes or no."
        )
    labels = {label_key(spelled): label for label in categories.labels for spelled in (guard_cell(label), label)}
    found: dict[str, dict[int, bool]] = {}
    cells = (map(str, columns[names[name]]) for name in ("category", "row", "answer"))
    for line, (label, number, answer) in enumerate(zip(*cells, strict=True), first_row):
        place, row = f"Row {line:,} of {where}", number.strip().removesuffix(".0")
        if (said := answer.strip(" .!").lower().removesuffix(".0")) in ("", "none", "nan", "<na>"):
            continue
        if said not in _YES + _NO:
            raise InputError(f'{place} has the answer "{answer[:80]}". Write yes or no, or leave it empty.')
        if label_key(label) not in labels:
            raise InputError(f'{place} asks about "{label[:80]}". Use one of: {listing(categories.labels, 12)}.')
        if not (row.isdecimal() and 0 <= int(row) - first_row < n_rows):
            raise InputError(f'{place} names the row "{row[:80]}". Use {first_row} to {n_rows - 1 + first_row:,}.')
        found.setdefault(labels[label_key(label)], {})[int(row) - first_row] = said in _YES
    return found


def cell_names(cell: object, labels: Sequence[str]) -> list[str]:
    """As `split_cell`, for any value."""
    if isinstance(cell, Iterable) and not isinstance(cell, str):
        return list(map(str, cell)) or [OTHER]
    from pandas import isna  # slow to import, and `catelab terms` never gets here

    return [] if isna(cell) else split_cell(str(cell), labels)
