"""A worksheet that takes a run of numbers at once. XlsxWriter would write the 400 of 200 categories one by one."""

from __future__ import annotations

from typing import Any

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

_STEPS = 10_000
_CELLS = np.array([f"<c><v>{step / _STEPS:g}</v></c>" for step in range(_STEPS + 1)], object)


class WideWorksheet(Worksheet):
    def write_fractions(self, row: int, column: int, values: np.ndarray) -> None:
        """From 0 to 1, to four decimals. A cell without an address follows the one before it."""
        last = column + len(values) - 1
        self.write_number(row, last, 0)
        cells = "".join(_CELLS[np.rint(values * _STEPS).astype(int)].tolist())
        self.table[row][last] = f'<c r="{xl_rowcol_to_cell(row, column)}"{cells[2:]}'

    def _write_cell(self, row: int, col: int, cell: Any) -> None:
        if isinstance(cell, str):
            self.fh.write(cell)
        else:
            super()._write_cell(row, col, cell)
