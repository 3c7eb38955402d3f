"""What commands print: results on standard output, and all else on standard error."""

from __future__ import annotations

import csv
import json
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from catelab.ingest.csv_safety import guard_cell
from catelab.progress import Progress

_BAR = "{desc:<28}{percentage:3.0f}%|{bar:24}| {elapsed}<{remaining}"


def tell(*messages: str | None) -> None:
    for message in filter(None, messages):
        print(message, file=sys.stderr)


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[object]], options: Namespace) -> None:
    """In the format that the options ask for."""
    if options.format == "json":
        print(json.dumps([dict(zip(columns, row, strict=True)) for row in rows], ensure_ascii=False, indent=2))
    elif options.format == "csv":
        guarded = ([guard_cell(c) if options.guard and isinstance(c, str) else c for c in row] for row in rows)
        csv.writer(sys.stdout, lineterminator="\n").writerows([columns, *guarded])
    else:
        cells = [list(map(_shown, row)) for row in (columns, *rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        aligners = [str.ljust if isinstance(cell, str) else str.rjust for cell in (rows[0] if rows else columns)]
        for row in cells:
            aligned = (align(cell, width) for align, cell, width in zip(aligners, row, widths, strict=True))
            print("  ".join(aligned).rstrip())


def _shown(cell: object) -> str:
    return "" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else " ".join(str(cell).split())


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """On a terminal, a bar for each stage that gives way to the next. In a log, a line for each."""
    current: str | None = None
    bar = tqdm(disable=True)

    def report(stage: str, share: float) -> None:
        nonlocal current, bar
        if stage != current:
            bar.close()
            current, bar = stage, tqdm(desc=stage, total=1, bar_format=_BAR, leave=False, disable=None)
            if bar.disable:
                tell(f"{stage}...")
        bar.update(share - bar.n)

    try:
        yield report
    finally:
        bar.close()
