"""catelab terms"""

from __future__ import annotations

import csv
import json
import sys
from argparse import Namespace
from typing import Any

from catelab.analysis.snapshot import SNAPSHOT_TERMS
from catelab.analysis.terms.lists import term_lists
from catelab.commands.console import tell
from catelab.errors import InputError
from catelab.project.project import Project
from catelab.text.csv_safety import guard_cell

COLUMNS = ("category", "rank", "term", "similarity", "kappa", "count", "specificity")


def run(options: Namespace) -> None:
    project = Project.open(options.project)
    round = project.rounds.result(options.set)
    if not round.draft.categories:
        raise InputError("This run has no categories to list terms for. Train again with --categories FILE.")
    if options.top <= SNAPSHOT_TERMS:
        lists = project.rounds.snapshot(round).lists(options.rank, options.top)
    else:
        lists = term_lists(project.rounds.model(round), options.top, options.rank)
    tell(*(listed.note for listed in lists))
    rows = [
        (listed.label, rank, term.text, *map(_rounded, (term.similarity, term.kappa, term.count, term.specificity)))
        for listed in lists
        for rank, term in enumerate(listed.terms, 1)
    ]
    if options.format == "json":
        print(json.dumps([dict(zip(COLUMNS, row, strict=True)) for row in rows], ensure_ascii=False, indent=2))
    elif options.format == "csv":
        guarded = ([guard_cell(c) if options.guard and isinstance(c, str) else c for c in row] for row in rows)
        csv.writer(sys.stdout, lineterminator="\n").writerows([COLUMNS, *guarded])
    else:
        _print_table(rows)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)


def _print_table(rows: list[Any]) -> None:
    cells = [
        ["" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in (COLUMNS, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    aligners = [str.ljust if name in ("category", "term") else str.rjust for name in COLUMNS]
    for row in cells:
        print("  ".join(align(cell, width) for align, cell, width in zip(aligners, row, widths, strict=True)))
