"""Keeps text as text when a spreadsheet opens a CSV file."""

import re

# Apostrophes that were typed before a formula sign are guarded too, so that the guard can be undone exactly.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def guard_cell(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Plain numbers are left alone."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguard_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard_cell(cell[1:]) == cell else cell
