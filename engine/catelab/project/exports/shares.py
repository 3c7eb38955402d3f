"""A table of category shares, with what its bases leave out."""

from __future__ import annotations

from pathlib import Path

from catelab.analysis.coding.shares import Shares
from catelab.project.exports.sheets import Sheet, write_sheets


def write_shares(path: Path, shares: Shares) -> list[str]:
    """Write .xlsx or .csv, a row for each group and category."""
    rows = [list(record.values()) for record in shares.records()]
    table = Sheet("Shares", ["group", "category", "rows", "base", "share"], rows)
    notes = [*([f'The groups come from the column "{shares.column}".'] if shares.column else []), *shares.notes]
    return write_sheets(path, [table, Sheet("Notes", ["note"], [[note] for note in notes], wide=["note"])])
