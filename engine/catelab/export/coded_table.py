"""The coded table: every input row with its codes, and in a workbook the sheets that explain and sum them up."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress, islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from catelab.codebook.categories import BLANK, NON_ANSWER, NOTHING, OTHER, UNREAD, Category
from catelab.coder.coding import STRICTNESS, Coding
from catelab.coder.lists.lists import TermList, term_lists
from catelab.embedding.model import Model
from catelab.export.figures.style import Look, look_of
from catelab.export.files import suffix_of
from catelab.export.report.methods import settings_of
from catelab.export.share_tables import quality_sheets, shares_sheet
from catelab.export.sheets import EXCEL_ROWS, SHEET_SUFFIXES, Cell, Coloured, Sheet, check_fits, write_sheets
from catelab.findings.profiles.tone import TONES, Tones
from catelab.findings.rows.marked import Span, cut_into_pieces
from catelab.findings.shares.tally import Shares, check_rows, count_shares
from catelab.findings.signs import Quality
from catelab.ingest.table import Table, name_key, unique_names
from catelab.progress import Progress, reporting, silent
from catelab.text.corpus import STATUS_NAMES

T = TypeVar("T")

_ROWS_AT_A_TIME = 2048
_LONGEST_QUOTE = 300
MOST_QUOTED = 100_000
"""Rows of a CSV file. Finding the clauses of more would take far longer than coding them did."""


class _Clauses:
    """Each row's clauses, found once and kept compactly, as two sheets show them."""

    def __init__(self, texts: Iterable[str], coding: Coding, strictness: float) -> None:
        self._labels = coding.labels
        places = {label: at for at, label in enumerate(coding.labels)}
        found = (
            (row, places[label], *span)
            for row, text in enumerate(texts)
            for label, span in coding.spans(row, text, strictness).items()
        )
        self._found = np.fromiter(found, np.dtype((np.int32, 4)))
        self._starts = np.searchsorted(self._found[:, 0], np.arange(len(coding.best) + 1))

    def __getitem__(self, row: int) -> dict[str, Span]:
        own = self._found[self._starts[row] : self._starts[row + 1]].tolist()
        return {self._labels[at]: (start, end) for _, at, start, end in own}


def write_coded(
    path: Path,
    table: Table,
    coding: Coding,
    model: Model | None,
    strictness: float = STRICTNESS,
    guard: bool = True,
    quality: Quality | None = None,
    slots: Mapping[str, int] | None = None,
    progress: Progress = silent,
    tones: Tones | None = None,
    count: Callable[[], Shares] | None = None,
    lists: Sequence[TermList] = (),
) -> list[str]:
    """Write .xlsx or .csv. `guard` puts an apostrophe before CSV text that a spreadsheet would run.

    `slots` keeps the colours of the app. `tones` adds a column for each category. With a `model`, a workbook
    also says what the categories mean and how they were trained. `count` gives its shares, if they are weighted,
    and the stored `lists` spare it the making of new ones.
    """
    check_rows(table, coding)
    quality = quality or Quality()
    look = look_of(slots or {label: at for at, label in enumerate(coding.labels)})
    numbers = [f"{kind}_{label}" for kind in ("score", "probability") for label in coding.labels]
    added = ["category", "best_category", "further_categories", *numbers, "evidence", "coded_by", "row_status"]
    added += ["evidence_clauses", "evidence_weights", *["parent_categories"] * bool(coding.codebook.parents)]
    added += [f"tone_{label}" for label in coding.labels if tones]
    added += [f"count_{label}" for label in coding.labels if coding.is_exact]
    check_fits(path, len(table), len(table.columns) + len(added))
    own = _own_names(table.columns, added)
    notes = [
        f'Your column "{old}" is headed "{new}", because the codes need that name. Its values are unchanged.'
        for old, new in zip(table.columns, own, strict=True)
        if old != new
    ]
    texts = [own[table.columns.index(name)] for name in table.text_columns]
    is_workbook = suffix_of(path, SHEET_SUFFIXES) == ".xlsx"
    if not (quoted := is_workbook or len(table) <= MOST_QUOTED):
        notes.append(
            f"To save time, evidence_clauses is empty in a CSV file of over {MOST_QUOTED:,} rows. A workbook has it."
        )

    def reported(stage: str, rows: Iterable[T]) -> Iterator[T]:
        return reporting(rows, lambda done: progress(stage, done / len(table)))

    clauses = _Clauses(reported("Finding the clauses", table.iter_texts() if quoted else ()), coding, strictness)
    rows = reported("Writing the rows", _rows(table, coding, strictness, clauses, look if is_workbook else None))
    if tones:
        rows = ((*row, *own) for row, own in zip(rows, tones.names(), strict=True))
    if coding.counts is not None:
        rows = ((*row, *own.tolist()) for row, own in zip(rows, coding.counts, strict=True))
    sheets = [Sheet("Coded", own + added, rows, [*texts, "evidence", "evidence_clauses", "evidence_weights"])]
    if table.wide_columns:
        sheets = [_by_respondent(table, coding, strictness, tones), replace(sheets[0], name="Answers")]
    if is_workbook:
        shares = (
            count() if count else count_shares(coding, strictness, categories=coding.codebook, sample=quality.sample)
        )
        header = ["setting", "value"]
        sheets += [
            *([_codebook(model, coding, strictness, lists)] if model else []),
            _counts(coding, strictness),
            *([Sheet("Settings", header, settings_of(model, table, coding, strictness), header)] if model else []),
            shares_sheet(shares),
            _evidence(reported("Writing the quotations", table.iter_texts()), coding, strictness, clauses, look, tones),
            *quality_sheets(quality, shares),
        ]
        if coding.membership(strictness).sum() >= EXCEL_ROWS:
            notes.append('The sheet "Evidence" stops at Excel\'s last row. The column evidence_clauses has every row.')
    return notes + write_sheets(path, sheets, guard)


def _by_respondent(table: Table, coding: Coding, strictness: float, tones: Tones | None) -> Sheet:
    """The file as it came, with each question's codes beside its column."""
    questions, columns = table.options.questions, []
    further = ["; ".join(compress(coding.labels, row)) for row in coding.further_categories(strictness).tolist()]
    codes = {"category": coding.categories(strictness).tolist(), "further_categories": further}
    codes |= (
        {f"tone_{label}": own for label, own in zip(coding.labels, tones.names().T.tolist(), strict=True)}
        if tones
        else {}
    )
    for name in table.wide_columns:
        if name in questions:
            own = slice(questions.index(name), None, len(questions))
            columns.append((name, table.column(table.columns[-1])[own]))
            columns += [(f"{name} {kind}", cells[own]) for kind, cells in codes.items()]
        else:
            columns.append((name, table.column(name)[:: len(questions)]))
    header, cells = zip(*columns, strict=True)
    return Sheet("Coded", unique_names(header), zip(*cells, strict=True), questions)


def _own_names(columns: list[str], added: list[str]) -> list[str]:
    """The added columns keep their names, so that a script which reads `category` always gets the code."""
    reserved = set(map(name_key, added))
    clashing = [name for name in columns if name_key(name) in reserved]
    kept = [name for name in columns if name not in clashing]
    names = unique_names([*added, *kept, *(f"{name} (original)" for name in clashing)])
    renamed = dict(zip(clashing, names[len(added) + len(kept) :], strict=True))
    return [renamed.get(name, name) for name in columns]


def _rows(
    table: Table, coding: Coding, strictness: float, found: _Clauses, look: Look | None
) -> Iterator[Sequence[Cell]]:
    """Coloured if there is a `look`."""
    main, best, further = coding.categories(strictness), coding.best_categories(), coding.further_categories(strictness)
    text_columns, all_texts = [table.columns.index(name) for name in table.text_columns], table.iter_texts()
    listed, parents = cache(partial(_listed, look=look)), cache(coding.codebook.roll_up)
    for start in range(0, len(table), _ROWS_AT_A_TIME):
        rows = slice(start, start + _ROWS_AT_A_TIME)
        own, texts = (
            [column.to_pylist() for column in table.data[rows].columns],
            list(islice(all_texts, _ROWS_AT_A_TIME)),
        )
        clauses = [found[row] for row in range(start, start + len(texts))]
        if look:
            _highlight([own[column] for column in text_columns], texts, clauses, look)
        codes = [
            (code, *compress(coding.labels, flags))
            for code, flags in zip(main[rows], further[rows].tolist(), strict=True)
        ]
        numbers = np.hstack([coding.scores[rows], coding.probabilities[rows]]).astype(float).round(4)
        yield from zip(
            *own,
            [listed(each[:1]) for each in codes],
            best[rows].tolist(),
            [listed(each[1:]) for each in codes],
            numbers,
            ["; ".join(coding.evidence(row)) for row in range(start, start + len(texts))],
            np.where(coding.is_corrected[rows] | coding.said[rows].any(axis=1), "user", _coder(coding)).tolist(),
            [STATUS_NAMES[status] for status in coding.status[rows].tolist()],
            list(map(_quotes, texts, clauses)),
            [_weights(coding, row, own) for row, own in enumerate(codes, start)],
            *([["; ".join(parents(each)) for each in codes]] if coding.codebook.parents else []),
            strict=True,
        )


def _highlight(columns: list[list[str]], texts: list[str], clauses: list[dict[str, Span]], look: Look) -> None:
    """Colour the cells that each text was joined from. A clause that earned two codes has the first one's colour."""
    for row, (text, own) in enumerate(zip(texts, clauses, strict=True)):
        end = 0
        for cells in columns if own else ():
            start = text.find(cells[row], end)
            pieces = cut_into_pieces(text, (start, end := start + len(cells[row])), own)
            cells[row] = Coloured.of((part, look.colour(labels[0]) if labels else None) for part, labels, _ in pieces)


def _quotes(text: str, clauses: Mapping[str, Span]) -> str:
    return " | ".join(f"{label}: {_quote(text, span)}" for label, span in clauses.items())


def _weights(coding: Coding, row: int, codes: Sequence[str]) -> str:
    found = ((code, _words(coding, row, code)) for code in codes if code not in (OTHER, *UNREAD))
    return " | ".join(f"{code}: {words}" for code, words in found if words)


def _words(coding: Coding, row: int, label: str) -> str:
    return "; ".join(map(str, coding.reasons(row, label)))


def _listed(codes: Sequence[str], look: Look | None) -> str:
    """In their colours, as the key to the highlights."""
    if not look or not set(codes) <= look.slots.keys():
        return "; ".join(codes)
    return Coloured.of([part for code in codes for part in (("; ", None), (code, look.colour(code)))][1:])


def _quote(text: str, span: Span) -> str:
    clause = " ".join(text[slice(*span)].split())
    return clause if len(clause) <= _LONGEST_QUOTE else clause[: _LONGEST_QUOTE - 1] + "…"


def _evidence(
    texts: Iterable[str], coding: Coding, strictness: float, found: _Clauses, look: Look, tones: Tones | None
) -> Sheet:
    """A line for each code of each row, so that a filter gives a category's quotations."""

    def lines() -> Iterator[Sequence[Cell]]:
        probabilities = coding.probabilities
        for row, (text, codes) in enumerate(zip(texts, coding.membership(strictness), strict=True)):
            clauses = found[row]
            for at in np.flatnonzero(codes):
                label, chance = coding.labels[at], round(float(probabilities[row, at]), 4)
                quote = _quote(text, clauses[label]) if label in clauses else None
                by = "user" if coding.said[row, at] else _coder(coding)
                tone = [TONES[tones.values[row, at]]] if tones else []
                yield (
                    row + 1,
                    _listed([label], look),
                    quote,
                    None if np.isnan(chance) else chance,
                    by,
                    *tone,
                    _words(coding, row, label),
                )

    header = ["row", "category", "clause", "probability", "coded_by", *["tone"] * bool(tones), "words"]
    return Sheet("Evidence", header, islice(lines(), EXCEL_ROWS - 1), wide=["clause", "words"])


def _coder(coding: Coding) -> str:
    return "dictionary" if coding.is_exact else "model"


def _codebook(model: Model, coding: Coding, strictness: float, stored: Sequence[TermList]) -> Sheet:
    listed: dict[str, list[str]] = {}
    meaning_of_code, meaning_of_other = "The text holds one of its entries", "The text holds no entry"
    if not coding.is_exact:
        listed = {own.label: [term.text for term in own.terms] for own in stored or term_lists(model)}
        meaning_of_code = f"The best category, with a score of {strictness:g} or more"
        meaning_of_other = f"No category scores {strictness:g} or more, or the text has no usable words"
    rows: list[Sequence[Cell]] = []
    for _, entry in coding.codebook.outline():
        if isinstance(entry, Category):
            meaning = meaning_of_code
            lists = entry.entries, listed.get(entry.label, []), entry.rejected, [entry.description], entry.examples
        else:
            meaning, lists = "Gathers the categories under it", ((), [], (), [entry.description], ())
        rows.append((entry.label, meaning, *map("; ".join, lists), entry.parent))
    rows += [
        (OTHER, meaning_of_other),
        (NOTHING, 'The text answers "no", "none" or "nothing". It counts in the base'),
        (BLANK, "There is no text"),
        (NON_ANSWER, 'The text declines to answer, such as "n/a"'),
    ]
    header = ["category", "meaning", "seeds", "typical_terms", "rejected_terms", "description", "examples", "parent"]
    return Sheet("Codebook", header, rows, wide=["meaning", "typical_terms", "description", "examples"])


def _counts(coding: Coding, strictness: float) -> Sheet:
    codes, mentions = coding.codes, count_shares(coding, strictness)
    counts, base = np.bincount(coding.positions(strictness), minlength=len(codes)), int(mentions.bases[0])
    rows: list[Sequence[Cell]] = []
    for at, (code, count) in enumerate(zip(codes, counts.tolist(), strict=True)):
        if code not in (BLANK, NON_ANSWER):
            percent = round(100 * count / base, 1) if base else None
            rows.append(
                (
                    code,
                    count,
                    percent,
                    base,
                    count if code == NOTHING else int(mentions.counts[0, at]),
                    "uncorrected count",
                )
            )
        else:
            rows.append((code, count))
    return Sheet("Counts", ["category", "rows", "percent", "base", "rows_with_further", "method"], rows)
