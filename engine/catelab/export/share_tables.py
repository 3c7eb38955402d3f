"""Tables of category shares, with how they were made and how far the codes can be trusted."""

from __future__ import annotations

from pathlib import Path

from catelab.export.sheets import Cell, Sheet, write_sheets
from catelab.findings.checks.accuracy import Check
from catelab.findings.shares.tally import Shares
from catelab.findings.signs import Quality


def write_shares(path: Path, shares: Shares, quality: Quality | None = None) -> list[str]:
    """Write .xlsx or .csv, a row for each group and category."""
    return write_sheets(path, [shares_sheet(shares), *quality_sheets(quality or Quality(), shares)])


def shares_sheet(shares: Shares) -> Sheet:
    rows = (list(record.values()) for record in shares.records())
    return Sheet("Shares", shares.fields, rows, percents=shares.PERCENTS)


def quality_sheets(quality: Quality, shares: Shares) -> list[Sheet]:
    """The notes, warnings first, and each category's accuracy if it was measured."""
    column = [f'The groups come from the column "{shares.groups.column}".'] if shares.groups.column else []
    notes = [("warning", warning) for warning in quality.warnings] + [("accuracy", quality.accuracy)]
    notes += [("shares", note) for note in (shares.method, *column, *shares.notes)]
    sheets = [Sheet("Notes", ["note", "about"], [(note, about) for about, note in notes], wide=["note"])]
    return [*sheets, accuracy_sheet(quality.check)] if quality.check else sheets


def accuracy_sheet(check: Check) -> Sheet:
    figures = [f"{name}{end}" for name in ("precision", "recall", "f1") for end in ("", "_low", "_high")]
    rows: list[list[Cell]] = [
        [label, belong, *(end for estimate in estimates for end in estimate or [None] * 3)]
        for label, belong, *estimates in check.scores[0].categories
    ]
    return Sheet("Accuracy", ["category", "sample_rows", *figures], rows, percents=figures)
