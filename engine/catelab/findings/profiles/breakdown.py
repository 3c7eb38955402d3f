"""How a study splits its rows, by time and by group, and what it calls them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from catelab.coder.coding import Coding
from catelab.errors import InputError
from catelab.findings.shares.design import Design, read_sources, read_weights, source_columns
from catelab.ingest.columns.dates import AmbiguousDates, Order, date_columns, read_dates
from catelab.ingest.columns.groups import Groups, by_column, crossed, group_columns
from catelab.ingest.columns.periods import over_time, periods_for, pooled
from catelab.ingest.columns.roles import is_named
from catelab.ingest.table import Table

ERAS = 4
LONGEST_ROW_NAME = 40

_BY_LAYOUT = {"transcript": "turns", "articles": "articles", "references": "references"}
_BY_UNIT = {"line": "lines", "paragraph": "paragraphs", "file": "documents"}
_NAMED = re.compile(
    r"\b(review|comment|answer|response|tweet|post|message|sentence|paragraph|headline|abstract|ticket|complaint)s?\b"
)


@dataclass(frozen=True)
class Choices:
    """What the user has chosen for profiles and the report. None leaves a choice to catelab, and "" is "none"."""

    dates: str | None = None  # a column
    period: str | None = None
    date_order: Order | None = None
    groups: str | None = None  # a column
    group_set: str | None = None  # a category set whose main codes are the groups, in place of a column
    tone: bool = False
    row_name: str | None = None  # in the plural
    source: str | None = None  # a column: rows that share a cell of it aren't independent
    weight: str | None = None  # a column of survey weights. None is none

    def __post_init__(self) -> None:
        if len(self.row_name or "") > LONGEST_ROW_NAME:
            raise InputError(f'The name for the rows is over {LONGEST_ROW_NAME} characters. Use one like "reviews".')


@dataclass(frozen=True, eq=False)
class Breakdown:
    periods: Groups | None = None
    groups: Groups | None = None
    question: AmbiguousDates | None = None  # why there are no periods
    design: Design = field(default_factory=Design)

    @classmethod
    def of(cls, table: Table, choices: Choices, groups: Groups | None = None) -> Breakdown:
        """A chosen column that this table lacks is chosen afresh. `groups` take the place of a column's."""
        dated = date_columns(table)
        dates = _column(table, choices.dates, [name for name in dated if not is_named(table, name, "birth")])
        column = _column(table, choices.groups, [name for name in group_columns(table) if name not in dated])
        groups = groups or (by_column(table, column) if column else None)
        design = design_of(table, choices)
        period, order = choices.period if choices.dates in (dates, None) else None, choices.date_order
        try:
            periods = _periods(table, dates, period, order) if dates else None
        except AmbiguousDates as question:
            return cls(None, groups, question, design)
        return cls(periods if periods and len(periods.names) > 1 else None, groups, design=design)

    @property
    def notes(self) -> list[str]:
        remedy = "Nothing is shown over time until you answer: on the Profiles page, or with --date-order."
        return [f"{self.question} {remedy}"] if self.question else []

    @cached_property
    def eras(self) -> Groups | None:
        """The periods in a few stretches, each with texts enough to compare."""
        return self.periods and pooled(self.periods, ERAS)

    @cached_property
    def cells(self) -> Groups | None:
        return crossed(self.periods, self.groups) if self.periods and self.groups else None


def design_of(table: Table, choices: Choices, find_sources: bool = True) -> Design:
    source = _column(table, choices.source, source_columns(table) if find_sources else [])
    weight = _column(table, choices.weight, [])
    return Design(
        read_weights(table, weight) if weight else None,
        read_sources(table, source) if source else None,
        read_sources(table, table.columns[-3]) if table.question_column else None,
        weight,
        source,
    )


def by_codes(coding: Coding, strictness: float, name: str) -> Groups:
    """Each row's main code in another category set. Those that fit none of its categories are left out."""
    main, size = coding.positions(strictness), len(coding.labels)
    note = f'The groups are the main codes of the set "{name}". Rows with none of its categories are left out.'
    return Groups(list(coding.labels), np.where(main < size, main, -1), (note,), name)


def row_name(table: Table) -> str:
    """What the rows are, in the plural, as far as the file tells."""
    if table.question_column:
        return "answers"
    known = _BY_LAYOUT.get(table.options.layout or "") or _BY_UNIT.get(table.options.unit or "")
    if known or (known := "answers" * any(name in table.questions or "?" in name for name in table.text_columns)):
        return known
    named = _NAMED.search(" ".join([*table.text_columns, *table.names]).lower().replace("_", " "))
    return f"{named[1]}s" if named else "texts"


def _periods(table: Table, column: str, period: str | None, order: Order | None) -> Groups:
    """A period that was chosen for other dates may not suit these."""
    return over_time(table, column, period if period in periods_for(read_dates(table, column, order)) else None, order)


def _column(table: Table, chosen: str | None, likely: list[str]) -> str | None:
    return None if chosen == "" else (chosen and table.find(chosen)) or next(iter(likely), None)
