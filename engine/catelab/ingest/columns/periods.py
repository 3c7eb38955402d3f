"""Splitting a table's rows by the periods of their dates."""

from __future__ import annotations

from dataclasses import replace
from datetime import date

import numpy as np

from catelab.errors import InputError
from catelab.ingest.columns.dates import PERIODS, Dates, Order, read_dates
from catelab.ingest.columns.groups import SMALL_BASE, Groups
from catelab.ingest.table import Table, counted, listing

USUAL_PERIODS, MOST_PERIODS = 40, 1000
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}


def over_time(table: Table, column: str, period: str | None = None, order: Order | None = None) -> Groups:
    """Raises `AmbiguousDates` until `order` answers it. `period` is one of `periods_for`, or else chosen here."""
    dates = read_dates(table, column, order)
    offered = periods_for(dates)
    if (period := period or _usual_period(dates, offered)) not in offered:
        raise InputError(f'"{column}" can\'t be shown by {period}. Choose one of: {", ".join(offered)}.')
    dated = ~np.isnat(dates.days) & (dates.precision <= PERIODS.index(period))
    numbers, places = _numbers(dates.days[dated], period), np.full(len(dated), -1)
    places[dated] = numbers - numbers.min()
    notes = [f'The dates are from the column "{column}".', *dates.notes]
    cells, positions = table.distinct(column)
    if len(undated := positions[~dated]):
        examples = list(dict.fromkeys(cells[at].strip()[:40] or "an empty cell" for at in np.unique(undated)[:3]))
        notes.append(
            f"Left out, as they have no usable {period}: {counted(len(undated), 'row')}, such as {listing(examples)}."
        )
    names = [_name(number, period) for number in range(numbers.min(), numbers.max() + 1)]
    return Groups(names, places, tuple(notes), column, period)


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
    return [
        period for period in PERIODS[PERIODS.index(dates.finest) :] if np.ptp(_numbers(days, period)) < MOST_PERIODS
    ]


def _usual_period(dates: Dates, offered: list[str]) -> str:
    """The shortest that gives few enough periods, most of them with rows; never one that hides all change."""
    days = dates.days[~np.isnat(dates.days)]
    fewest_rows = SMALL_BASE if dates.finest == "day" else SMALL_BASE // 3  # the file's own months are its waves
    most = min(USUAL_PERIODS, max(4, len(days) // fewest_rows))
    used = {period: np.unique(_numbers(np.unique(days), period)) for period in offered}
    changing = [period for period in offered if np.ptp(used[period]) >= 2] or offered[:1]
    return next((each for each in changing if np.ptp(used[each]) < min(most, 2 * len(used[each]))), changing[-1])


def _numbers(days: np.ndarray, period: str) -> np.ndarray:
    if period in _MONTHS_IN:
        return (days.astype("datetime64[M]").astype(int) + 1970 * 12) // _MONTHS_IN[period]
    since_a_monday = days.astype(int) + date(1970, 1, 1).toordinal() - 1
    return since_a_monday // 7 if period == "week" else since_a_monday


def _name(number: int, period: str) -> str:
    if period not in _MONTHS_IN:
        day = date.fromordinal(number * (7 if period == "week" else 1) + 1)
        return f"{day.day} {day:%b %Y}"
    year, month = divmod(number * _MONTHS_IN[period], 12)
    names = (
        f"{date(year, month + 1, 1):%b %Y}",
        f"Q{month // 3 + 1} {year}",
        str(year),
        f"{year}s",
        f"{year}–{year + 99}",
    )
    return dict(zip(_MONTHS_IN, names, strict=True))[period]
