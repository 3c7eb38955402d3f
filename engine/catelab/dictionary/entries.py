"""What each entry brings in, and how often it is right."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, takewhile
from os.path import commonprefix
from typing import NamedTuple

import numpy as np

from catelab.codebook.categories import Categories
from catelab.dictionary.lookup import Lookup, Uses, is_pattern
from catelab.dictionary.tokens import folded, spans
from catelab.findings.checks.accuracy import Estimate, proportion
from catelab.ingest.table import Table
from catelab.text.stemming import stem_key

FEWEST_CHECKED = 3
_SHORTEST_STEM = 4  # letters before a wildcard
_REACH = 170  # characters on each side of a use


@dataclass(frozen=True, eq=False)
class Entry:
    text: str
    uses: Uses
    alone: int  # texts that no other entry of its category matches
    shared: tuple[str, ...]  # the other categories that count one of its forms
    checked: int
    precision: Estimate | None

    @property
    def texts(self) -> int:
        return len(self.uses.rows)


class Passage(NamedTuple):
    row: int
    pieces: list[str]  # before the use, the use, and after it


def entries_of(lookup: Lookup, categories: Categories, label: str, answers: Mapping[int, bool]) -> list[Entry]:
    """`answers` say of some rows whether they are about the category."""
    matches = lookup.matches(categories[label])
    holders = np.bincount(np.concatenate([uses.rows for uses in matches.values()]))
    others = {each.label: lookup.forms(each) for each in categories if each.label != label}

    def entry(text: str, uses: Uses) -> Entry:
        said = [answers[row] for row in takewhile(answers.__contains__, map(int, shuffled(uses.rows)))]
        is_checked = len(said) >= min(FEWEST_CHECKED, len(uses.rows))
        shared = tuple(other for other, forms in others.items() if not forms.isdisjoint(uses.forms))
        precision = proportion(sum(said), len(said)) if is_checked else None
        return Entry(text, uses, int(np.sum(holders[uses.rows] == 1)), shared, len(said), precision)

    return [entry(text, uses) for text, uses in matches.items()]


def shuffled(rows: np.ndarray) -> np.ndarray:
    """One random order for all entries. Only answers from its start make a precision: the coder picks hard texts."""
    mixed = (rows.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    return rows[np.argsort((mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9))]


def passages(table: Table, uses: Uses, rows: np.ndarray) -> list[Passage]:
    """The first use in each of these rows, with the words around it."""
    found, offsets = [], uses.tokens.offsets
    for row, text in zip(rows.tolist(), table.texts(rows), strict=True):
        at = np.searchsorted(uses.starts, offsets[row])
        words = list(islice(spans(text), uses.starts[at] - offsets[row], uses.ends[at] - offsets[row])) or [(0, 0)]
        start, end = words[0][0], words[-1][1]
        before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH]
        before = "… " + before.partition(" ")[2] if start > _REACH else before
        after = after.rpartition(" ")[0] + " …" if end + _REACH < len(text) else after
        found.append(Passage(row, [before, text[start:end], after]))
    return found


def wildcard_for(lookup: Lookup, entry: str, languages: tuple[str, ...]) -> str | None:
    """Such as "school*" for "schools": what its forms start with, if that matches more than it does."""
    *head, last = folded(entry).split()
    if is_pattern(entry) or len(last) < _SHORTEST_STEM:
        return None
    stem = stem_key(last, languages)
    forms = [form for form in lookup.find(f"{last[:_SHORTEST_STEM]}*").forms if stem_key(form, languages) == stem]
    start = commonprefix([last, *forms])  # noqa: RUF071
    pattern = " ".join([*head, f"{start}*"])
    return pattern if len(lookup.find(pattern)) > len(lookup.find(entry)) else None
