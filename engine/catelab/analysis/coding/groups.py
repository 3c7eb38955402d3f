"""Splitting a table's rows into groups: by the values of a column, or by the periods of its dates."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import product

import numpy as np

from catelab.analysis.coding.dates import PERIODS, Dates, Order, distinct_cells, month_name, read_dates
from catelab.errors import InputError
from catelab.text.table import Table, listing

EMPTY = "(empty)"
MOST_GROUPS = 20
SMALL_BASE = 30
"""A share of fewer answers than this is too unsteady to lean on."""

USUAL_PERIODS = 40
MOST_PERIODS = 1000
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}


@dataclass(frozen=True, eq=False)
class Groups:
    names: list[str]
    places: np.ndarray  # each row's group, or -1 to leave it out
    notes: tuple[str, ...] = ()
    column: str | None = None
    period: str | None = None  # set if the groups are periods, in order and with none missing
    parts: tuple[Groups, Groups] | None = None  # set if each group is a pair of theirs, the second changing fastest

    @classmethod
    def whole(cls, n_rows: int) -> Groups:
        return cls(["All"], np.zeros(n_rows, np.intp))

    @property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row that has a group, and that group."""
        rows = np.flatnonzero(self.places >= 0)
        return rows, self.places[rows]


def count_values(table: Table, column: str, most: int) -> int:
    """The column's different cells, or some number over `most`: a column of ids needn't be read to its end."""
    at_first = len(table.data[column][: 2 * most].unique())
    return at_first if at_first > most else len(table.data[column].unique())


def group_columns(table: Table) -> list[str]:
    """The columns that split the rows into a few groups, the fewest first: the ones to offer before the rest."""
    others = (name for name in table.columns if name not in table.text_columns)
    sizes = {name: count_values(table, name, MOST_GROUPS) for name in others}
    return sorted(
        (name for name, size in sizes.items() if 1 < size <= min(MOST_GROUPS, len(table) / 2)), key=sizes.__getitem__
    )


def by_column(table: Table, column: str) -> Groups:
    """The largest groups first, or in order if they are numbers. The rarest of very many are pooled."""
    cells, positions = distinct_cells(table, column)
    index: dict[str, int] = {}
    positions = np.array([index.setdefault(cell.strip() or EMPTY, len(index)) for cell in cells])[positions]
    values, ranked = list(index), np.argsort(-np.bincount(positions), kind="stable")
    shown = ranked[: MOST_GROUPS if len(values) == MOST_GROUPS else MOST_GROUPS - 1].tolist()
    numbers = {at: _number(values[at]) for at in shown}
    if sum(np.isinf(number) for number in numbers.values()) <= len(shown) / 3:  # a scale, with a "don't know"
        shown.sort(key=numbers.__getitem__)
    groups, notes = [values[at] for at in shown], []
    if rest := len(values) - len(shown):
        groups.append(f"({rest:,} other values)")
        notes.append(
            f'"{column}" has {len(values):,} values. The {len(shown)} most common are shown, and the rest pooled.'
        )
    places = np.full(len(values), len(shown))
    places[shown] = np.arange(len(shown))
    return Groups(groups, places[positions], tuple(notes), column)


def over_time(table: Table, column: str, period: str | None = None, order: Order | None = None) -> Groups:
    """Raises `AmbiguousDates` until `order` answers it. `period` is one of `periods_for`, or else chosen here."""
    dates = read_dates(table, column, order)
    dated, offered = ~np.isnat(dates.days), periods_for(dates)
    period = period or _usual_period(dates.days[dated], offered)
    if period not in offered:
        raise InputError(f'"{column}" can\'t be shown by {period}. Choose one of: {", ".join(offered)}.')
    numbers = _period_numbers(dates.days[dated], period)
    places = np.full(len(dated), -1)
    places[dated] = numbers - numbers.min()
    groups = [_period_name(number, period) for number in range(numbers.min(), numbers.max() + 1)]
    notes = []
    if empty := np.count_nonzero(~dated & ~dates.unreadable):
        notes.append(f'Left out because "{column}" is empty: {rows_text(empty)}.')
    if unreadable := np.count_nonzero(dates.unreadable):
        notes.append(
            f'Left out because "{column}" is not a date: {rows_text(unreadable)}, such as {listing(dates.examples)}.'
        )
    return Groups(groups, places, tuple(notes), column, period)


def crossed(first: Groups, second: Groups) -> Groups:
    """A group for every pair of theirs."""
    names = [f"{one}, {other}" for one, other in product(first.names, second.names)]
    places = np.where(np.minimum(first.places, second.places) < 0, -1, first.places * len(second.names) + second.places)
    return Groups(
        names, places, (*first.notes, *second.notes), f"{first.column}, {second.column}", parts=(first, second)
    )


def pooled(periods: Groups, most: int) -> Groups:
    """At most so many stretches of periods, with about as many rows in each."""
    sizes = np.bincount(periods.places[periods.places >= 0], minlength=len(periods.names))
    if len(sizes) <= most:
        return periods
    middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
    _, firsts, stretch = np.unique((most * middles).astype(int), return_index=True, return_inverse=True)
    ends = zip(firsts, np.append(firsts[1:], len(sizes)) - 1, strict=True)
    names = ["–".join(dict.fromkeys(periods.names[at] for at in pair)) for pair in ends]
    return replace(periods, names=names, places=np.append(stretch, -1)[periods.places])


def periods_for(dates: Dates) -> list[str]:
    """The periods that the dates are precise enough for, and that don't make too many groups."""
    days = dates.days[~np.isnat(dates.days)]
    return [period for period in PERIODS[PERIODS.index(dates.finest) :] if _span(days, period) <= MOST_PERIODS]


def _usual_period(days: np.ndarray, offered: list[str]) -> str:
    """The shortest that gives few enough periods, with a fair base in each; never one that hides all change."""
    most = min(USUAL_PERIODS, max(4, len(days) // SMALL_BASE))
    changing = [period for period in offered if _span(days, period) >= 3] or offered[:1]
    return next((period for period in changing if _suits(days, period, most)), changing[-1])


def _suits(days: np.ndarray, period: str, most: int) -> bool:
    """Not if most periods would be empty, as with monthly waves shown by week."""
    return _span(days, period) <= min(most, 2 * len(np.unique(_period_numbers(days, period))))


def _span(days: np.ndarray, period: str) -> int:
    return int(np.ptp(_period_numbers(np.array([days.min(), days.max()]), period))) + 1


def _period_numbers(days: np.ndarray, period: str) -> np.ndarray:
    if period in _MONTHS_IN:
        return (days.astype("datetime64[M]").astype(int) + 1970 * 12) // _MONTHS_IN[period]
    since_a_monday = days.astype(int) + date(1970, 1, 1).toordinal() - 1
    return since_a_monday // 7 if period == "week" else since_a_monday


def _period_name(number: int, period: str) -> str:
    if period not in _MONTHS_IN:
        day = date.fromordinal(number * (7 if period == "week" else 1) + 1)
        return f"{day.day} {month_name(day)[:3]} {day.year}"
    year, month = divmod(number * _MONTHS_IN[period], 12)
    return {
        "month": f"{month_name(date(year, month + 1, 1))[:3]} {year}",
        "quarter": f"Q{month // 3 + 1} {year}",
        "year": str(year),
        "decade": f"{year}s",
        "century": f"{year}–{year + 99}",
    }[period]


def _number(cell: str) -> float:
    try:
        return float(np.nan_to_num(float(cell), nan=np.inf))
    except ValueError:
        return np.inf


def rows_text(count: int | np.integer, name: str = "rows") -> str:
    """`name` is in the plural."""
    return f"1 {re.sub('s$', '', re.sub('ies$', 'y', name))}" if count == 1 else f"{count:,} {name}"
