"""A coded row as it is read: its codes, and its text with the clause that earned each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from catelab.coder.coding import STRICTNESS, Coding
from catelab.coder.evidence import Reason
from catelab.errors import InputError
from catelab.findings.shares.tally import check_rows
from catelab.ingest.table import Table
from catelab.text.highlighting import find_spans

_SEARCHED = 100_000  # characters of one text in which words are marked: a book would take seconds

Span = tuple[int, int]


class Piece(NamedTuple):
    text: str
    labels: tuple[str, ...] = ()  # the codes that its clause earned
    telling: bool = False  # a word that speaks for a code, or else for the nearest category


@dataclass(frozen=True)
class RowView:
    row: int  # from 0
    text: str
    codes: tuple[str, ...]  # the main one first
    clauses: Mapping[str, Span]  # by code
    words: tuple[Span, ...]
    probabilities: dict[str, float]  # the highest first; empty for a row without usable words
    by_user: bool
    cells: dict[str, str]  # the other columns
    reasons: Mapping[str, list[Reason]]  # by code

    def pieces(self, most: int | None = None, around: str = "") -> list[Piece]:
        """The text in order. `most` keeps the stretch with the most evidence, or with that of the code `around`."""
        start, stop = self._stretch(most, around) if most and len(self.text) > most else (0, len(self.text))
        pieces = cut_into_pieces(self.text, (start, stop), self.clauses, self.words)
        return [Piece("… ")] * (start > 0) + pieces + [Piece(" …")] * (stop < len(self.text))

    def _stretch(self, most: int, around: str) -> Span:
        spans = [self.clauses[around]] if around in self.clauses else self.clauses.values() or self.words
        begins = np.sort([start for start, _ in spans]).astype(int)
        starts = np.append(0, begins - most // 5).clip(0, len(self.text) - most)
        start = int(starts[np.argmax(np.searchsorted(begins, starts + most * 0.9) - np.searchsorted(begins, starts))])
        stop, slack = start + most, most // 10
        # Cut between words, where the script has spaces.
        if start:
            start = max(start, self.text.find(" ", start, start + slack) + 1)
        space = self.text.rfind(" ", stop - slack, stop) if stop < len(self.text) else -1
        return start, stop if space < 0 else space


def cut_into_pieces(text: str, within: Span, clauses: Mapping[str, Span], words: Sequence[Span] = ()) -> list[Piece]:
    """A stretch of the text, cut wherever a clause or a word begins or ends."""
    cuts = {*within, *(at for span in (*clauses.values(), *words) for at in span if within[0] < at < within[1])}
    return [
        Piece(
            text[start:stop],
            tuple(label for label, (first, last) in clauses.items() if first <= start < last),
            any(first <= start < last for first, last in words),
        )
        for start, stop in pairwise(sorted(cuts))
    ]


def view_rows(table: Table, coding: Coding, rows: Iterable[int], strictness: float = STRICTNESS) -> list[RowView]:
    check_rows(table, coding)
    main, further, likely = coding.categories(strictness), coding.further_categories(strictness), coding.probabilities

    def view(row: int) -> RowView:
        if not 0 <= row < len(table):
            raise InputError(f"There is no row {row + 1:,}. Choose one from 1 to {len(table):,}.")
        (text,) = table.texts([row])
        chances = (
            zip(coding.labels, likely[row].tolist(), strict=True)
            if coding.best[row] >= 0 and not coding.is_exact
            else ()
        )
        codes = main[row], *compress(coding.labels, further[row])
        reasons = {code: coding.reasons(row, code) for code in codes if code in coding.labels}
        telling = [each.term for own in reasons.values() for each in own] or coding.evidence(row)
        return RowView(
            row,
            text,
            codes,
            coding.spans(row, text, strictness),
            tuple((start, end) for start, end, _ in find_spans(text[:_SEARCHED], telling)),
            dict(sorted(chances, key=lambda pair: -pair[1])),
            bool(coding.is_corrected[row]),
            {name: table.data[name][row].as_py() for name in table.columns if name not in table.text_columns},
            reasons,
        )

    return [view(int(row)) for row in rows]
