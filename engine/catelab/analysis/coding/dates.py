"""Reading years and dates from cells as they were typed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

import numpy as np
import pyarrow.compute as pc
from dateutil.parser import parse, parserinfo

from catelab.errors import InputError
from catelab.text.table import Table

Order = Literal["dmy", "mdy", "ymd"]
PERIODS = ("day", "week", "month", "quarter", "year", "decade", "century")

_YEARS = range(1500, 2200)
_SAMPLE = 500
_READABLE_SHARE = 0.8
_TIME = re.compile(r"(?:,? (?:at )?|(?<=\d)t)\d\d?:\d\d.*")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_NUMERIC = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_QUARTER = re.compile(r"(\d{4})[- ]?q([1-4])|q([1-4])[-/ ]?(\d{4})")
# dateutil finds a date in almost any number, so it gets only cells with a whole year or a month's name.
_DATELIKE = re.compile(r"\d{4}(\d{4}|[-/]\d\d?|([-/.]\d\d?){2})?|\d\d?\.?[-/ ]\d{4}|(?=.*[^\W\d]{3})(\d.*\d\d|.*\d{4})")
_TWITTER = re.compile(r" \d\d:\d\d:\d\d \S+(?= \d{4}$)")  # "Mon Mar 04 10:00:00 +0000 2024"
# 45296 is as likely an income as a day, so a count is a date only in a column that is named like one.
_DATE_NAME = re.compile(r"date|datum|fecha|\bdata\b|day|time|zeit|when|created|submit|publish|posted|utc|日")
_DAY_NUMBER = re.compile(r"([2-5]\d{4})(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_OTHER_MONTHS = """januar jänner janvier enero januari, februar février febrero februari, märz mars marzo maart,
    avril abril, mai mayo mei, juni juin junio, juli juillet julio, août agosto augustus, septembre septiembre,
    oktober octobre octubre, novembre noviembre, dezember décembre diciembre"""
_CJK_UNITS = str.maketrans("年月日", "---")


class AmbiguousDates(InputError):
    """The message is a question for the user; `choices` gives the wording of each answer, by its `order`."""

    def __init__(self, question: str, choices: dict[Order, str]) -> None:
        super().__init__(question)
        self.choices = choices


@dataclass(frozen=True, eq=False)
class Dates:
    days: np.ndarray  # by row, datetime64[D]; NaT where the cell is empty or unreadable
    finest: str  # the shortest period that every date can be placed in
    unreadable: np.ndarray  # by row: there is something in the cell, but no date
    examples: tuple[str, ...]  # of unreadable cells


class _Spelling(parserinfo):
    MONTHS = [(*own, *more.split()) for own, more in zip(parserinfo.MONTHS, _OTHER_MONTHS.split(","), strict=True)]  # noqa: RUF012
    JUMP = [*parserinfo.JUMP, "de"]  # noqa: RUF012

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """By POSIX's rule, as `strptime` does. dateutil's own would change with today's date."""
        return year if century_specified or year > 99 else datetime.strptime(f"{year:02}", "%y").year


_SPELLING = _Spelling()


class _Reading(NamedTuple):
    day: date
    period: str


def distinct_cells(table: Table, column: str) -> tuple[list[str], np.ndarray]:
    """A column's distinct cells in order of first use, and each row's position among them."""
    column = table.spelling(column)
    cells = pc.unique(table.data[column])
    return cells.to_pylist(), pc.index_in(table.data[column], cells).to_numpy()


def date_columns(table: Table) -> list[str]:
    """The columns that mostly hold years or dates, judged from cells spread over the table."""
    found = []
    for name in table.columns:
        if name not in table.text_columns:
            filled = table.data[name].filter(pc.not_equal(pc.utf8_trim_whitespace(table.data[name]), ""))
            sample = (filled[at].as_py() for at in range(0, len(filled), len(filled) // _SAMPLE + 1))
            cells = _bare_cells(table, name, sample)
            readable = [cell for cell in cells if any(_read(cell, order) for order in ("dmy", "mdy", "ymd"))]
            if readable and len(readable) >= _READABLE_SHARE * len(cells):
                found.append(name)
    return found


def read_dates(table: Table, column: str, order: Order | None = None) -> Dates:
    """Raises `AmbiguousDates` if no `order` is given and the cells don't settle whether the day comes first."""
    cells, positions = distinct_cells(table, column)
    # Without their times, a million timestamps are a few hundred dates.
    bare = _bare_cells(table, column, cells)
    distinct = dict.fromkeys(bare)
    order = order or _settle_order(column, distinct)
    readings = {cell: reading for cell in distinct if (reading := _read(cell, order))}
    if not readings:
        raise InputError(f'"{column}" holds no years or dates. Choose a column with cells like 2024 or 2024-03-31.')
    days = {cell: np.datetime64(reading.day) for cell, reading in readings.items()}
    unreadable = np.array([cell not in days and bool(typed.strip()) for cell, typed in zip(bare, cells, strict=True)])
    return Dates(
        np.array([days.get(cell) for cell in bare], "datetime64[D]")[positions],
        max((reading.period for reading in readings.values()), key=PERIODS.index),
        unreadable[positions],
        tuple(cells[at][:40] for at in np.flatnonzero(unreadable)[:3]),
    )


def _settle_order(column: str, cells: Iterable[str]) -> Order:
    numeric = [cell for cell in cells if _NUMERIC.fullmatch(cell)]
    orders: tuple[Order, ...] = ("dmy", "mdy", "ymd")
    readings = {order: [_read(cell, order) for cell in numeric] for order in orders}
    # An order is ruled out only by another that reads everything it does, and more.
    read = {order: {at for at, reading in enumerate(readings[order]) if reading} for order in orders}
    possible = [order for order in orders if not any(read[order] < read[other] for other in orders)]
    disputed = [at for at in range(len(numeric)) if len({readings[order][at] for order in possible}) > 1]
    if not disputed:
        return possible[0]
    at = max(disputed, key=lambda at: len({readings[order][at] for order in possible} - {None}))
    choices = {}
    for order in possible:
        first, reading = {"d": "Day", "m": "Month", "y": "Year"}[order[0]], readings[order][at]
        meaning = f"{reading.day.day} {month_name(reading.day)} {reading.day.year}" if reading else "not a date"
        choices[order] = f"{first} first: {meaning}"
    options = " or ".join(choice.partition(": ")[2] for choice in choices.values())
    raise AmbiguousDates(f'In the column "{column}", is {numeric[at]} {options}?', choices)


def month_name(day: date) -> str:
    return f"{day:%B}"


def _bare_cells(table: Table, column: str, cells: Iterable[str]) -> list[str]:
    is_dated = _DATE_NAME.search(f"{column} {table.questions.get(column, '')}".lower())
    return [_bare(_counted_day(cell.strip()) if is_dated else cell) for cell in cells]


def _counted_day(cell: str) -> str:
    """Excel counts days from 1900, and Unix seconds from 1970."""
    if days := _DAY_NUMBER.fullmatch(cell):
        return str(date(1899, 12, 30) + timedelta(days=int(days[1])))
    if seconds := _UNIX_TIME.fullmatch(cell):
        return str(date(1970, 1, 1) + timedelta(seconds=int(seconds[1])))
    return cell


def _bare(cell: str) -> str:
    """In lower case, without a weekday or a time: the form that `_read` takes."""
    cell = " ".join(cell[:80].lower().translate(_CJK_UNITS).split())
    return _WEEKDAY.sub("", _TIME.sub("", _TWITTER.sub("", cell))).rstrip("-").removesuffix(".0")


def _read(cell: str, order: Order) -> _Reading | None:
    try:
        if numeric := _NUMERIC.fullmatch(cell):  # dateutil would take the order as a hint only
            form = " ".join(f"%{part}" for part in order).replace("y", "Y" if len(numeric[4]) == 4 else "y")
            day, period = datetime.strptime(" ".join(numeric.group(1, 3, 4)), form), "day"
        elif quarter := _QUARTER.fullmatch(cell):
            day, period = datetime(int(quarter[1] or quarter[4]), 3 * int(quarter[2] or quarter[3]) - 2, 1), "quarter"
        elif _DATELIKE.fullmatch(cell):
            # What the cell leaves out comes from the default, and so differs between these two.
            day, other = (parse(cell, _SPELLING, default=datetime(n, n, n), ignoretz=True) for n in (1, 3))
            period = "day" if day.day == other.day else "month" if day.month == other.month else "year"
        else:
            return None
    except (ValueError, ArithmeticError):
        return None
    return _Reading(day.date(), period) if day.year in _YEARS else None
