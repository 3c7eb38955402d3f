"""What `catelab code` and `catelab export` share: the codes, under the options given."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from catelab.analysis.coding.dates import AmbiguousDates
from catelab.analysis.coding.groups import by_column, over_time
from catelab.analysis.coding.labels import read_labels
from catelab.analysis.coding.truth import checkable
from catelab.commands.console import tell
from catelab.errors import InputError
from catelab.project import exports
from catelab.project.parts.codes import checked_strictness
from catelab.project.views.coded import Coded


def with_options(coded: Coded, options: Namespace) -> Coded:
    """Nothing is stored. Prints any warning about the codes."""
    if options.strictness is not None:
        coded = replace(coded, strictness=checked_strictness(options.strictness))
    if column := options.sample_column:
        sample = read_labels(coded.table.column(column), coded.coding.labels, f'the column "{column}"')
        if not checkable(coded.coding)[list(sample)].any():
            cause = "only rows that the model was taught" if sample else "no labels"
            raise InputError(f'"{column}" holds {cause}. Code 100 or more other rows, picked at random, in it.')
        coded = replace(coded, sample=sample)
    tell(*(f"Warning: {warning}" for warning in coded.quality().warnings))
    return coded


def check_grouping(options: Namespace) -> None:
    if options.by and not options.shares:
        raise InputError("--by splits the table of shares. Name its file too: --shares shares.xlsx")
    if options.period and not options.by:
        raise InputError("--period needs a column of dates. Name it: --by COLUMN")


def write_shares(path: Path, coded: Coded, options: Namespace) -> list[str]:
    groups = None
    if options.period:
        try:
            groups = over_time(coded.table, options.by, options.period)
        except AmbiguousDates as question:
            raise InputError(f"{question} Write the dates like 2024-03-31, or answer in the app.") from question
    elif options.by:
        groups = by_column(coded.table, options.by)
    shares = coded.shares(groups)
    remedy = [] if shares.corrected else ["To correct them, code a random sample: on Check, or with --sample-column."]
    return [*exports.write_shares(path, shares, coded.quality()), shares.method, *remedy]
