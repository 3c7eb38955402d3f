"""The coded table: every input row with its codes, and in a workbook the codebook, counts and settings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from catelab.analysis.coding.codes import STRICTNESS, Coding
from catelab.analysis.coding.shares import check_rows, code_positions, codes_of, overall_shares
from catelab.analysis.terms.lists import term_lists
from catelab.project.exports.methods import settings_of
from catelab.project.exports.sheets import Cell, Sheet, check_fits, write_sheets
from catelab.text.categories.codebook import BLANK, NON_ANSWER, OTHER
from catelab.text.corpus import STATUS_NAMES
from catelab.text.table import Table, name_key, unique_names
from catelab.training.model import Model

_ROWS_AT_A_TIME = 2048


def write_coded(
    path: Path, table: Table, coding: Coding, model: Model, strictness: float = STRICTNESS, guard: bool = True
) -> list[str]:
    """Write .xlsx or .csv. `guard` puts an apostrophe before CSV text that a spreadsheet would run."""
    check_rows(table, coding)
    scores = [f"score_{label}" for label in coding.labels]
    added = ["category", "best_category", "further_categories", *scores, "evidence", "coded_by", "row_status"]
    check_fits(path, len(table), len(table.columns) + len(added))
    own = _own_names(table.columns, added)
    notes = [
        f'Your column "{old}" is headed "{new}", because the codes need that name. Its values are unchanged.'
        for old, new in zip(table.columns, own, strict=True)
        if old != new
    ]
    texts = [own[table.columns.index(name)] for name in table.text_columns]
    sheets = [
        Sheet("Coded", own + added, _rows(table, coding, strictness), wide=[*texts, "evidence"]),
        Sheet(
            "Codebook",
            ["category", "meaning", "seeds", "typical_terms", "rejected_terms"],
            _codebook(model, strictness),
            wide=["meaning", "typical_terms"],
        ),
        Sheet("Counts", ["category", "rows", "percent", "base", "rows_with_further"], _counts(coding, strictness)),
        Sheet("Settings", ["setting", "value"], settings_of(model, table, coding, strictness), ["setting", "value"]),
    ]
    return notes + write_sheets(path, sheets, guard)


def _own_names(columns: list[str], added: list[str]) -> list[str]:
    """The added columns keep their names, so that a script which reads `category` always gets the code."""
    reserved = set(map(name_key, added))
    clashing = [name for name in columns if name_key(name) in reserved]
    kept = [name for name in columns if name not in clashing]
    names = unique_names([*added, *kept, *(f"{name} (original)" for name in clashing)])
    renamed = dict(zip(clashing, names[len(added) + len(kept) :], strict=True))
    return [renamed.get(name, name) for name in columns]


def _rows(table: Table, coding: Coding, strictness: float) -> Iterator[Sequence[Cell]]:
    codes, best = coding.categories(strictness), coding.best_categories()
    further = coding.further_categories(strictness)
    for start in range(0, len(table), _ROWS_AT_A_TIME):
        rows = slice(start, start + _ROWS_AT_A_TIME)
        scores = coding.scores[rows].astype(float).round(4)
        yield from zip(
            *(column.to_pylist() for column in table.data[rows].columns),
            codes[rows].tolist(),
            best[rows].tolist(),
            ["; ".join(compress(coding.labels, flags)) for flags in further[rows].tolist()],
            *np.where(np.isnan(scores), np.array(None), scores).T.tolist(),
            ["; ".join(coding.terms[i] for i in ids if i >= 0) for ids in coding.evidence_ids[rows].tolist()],
            ["user" if code else "model" for code in coding.corrected[rows]],
            [STATUS_NAMES[status] for status in coding.status[rows].tolist()],
            strict=True,
        )


def _codebook(model: Model, strictness: float) -> Iterator[Sequence[Cell]]:
    for category, listed in zip(model.categories, term_lists(model), strict=True):
        terms = (category.seeds, [term.text for term in listed.terms], category.rejected)
        yield category.label, f"The best category, with a score of {strictness:g} or more", *map("; ".join, terms)
    yield OTHER, f"No category scores {strictness:g} or more, or the text has no usable words"
    yield BLANK, "There is no text"
    yield NON_ANSWER, 'The text declines to answer, such as "n/a"'


def _counts(coding: Coding, strictness: float) -> Iterator[Sequence[Cell]]:
    codes, mentions = codes_of(coding), overall_shares(coding, strictness, further=True)
    counts, base = np.bincount(code_positions(coding, strictness), minlength=len(codes)), int(mentions.bases[0])
    for at, (code, count) in enumerate(zip(codes, counts.tolist(), strict=True)):
        if code in mentions.labels:
            yield code, count, round(100 * count / base, 1) if base else None, base, int(mentions.counts[0, at])
        else:
            yield code, count
