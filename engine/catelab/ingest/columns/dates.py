"""Reading a column of dates. Babel knows the months' names, and the order of day and month is settled once for all."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from catelab.errors import InputError
from catelab.ingest.columns.roles import is_named
from catelab.ingest.table import Table

Order = Literal["dmy", "mdy", "ymd"]
PERIODS = ("day", "week", "month", "quarter", "year", "decade", "century")

_YEARS, _SAMPLE, _MOST_ROWS = range(1500, 2200), 500, 0.8
_LANGUAGES = "en en_GB de de_AT fr es pt it nl sv da nb fi pl cs sk hu ro tr ru uk bg el ar he hi id ms ca"
_TIME = re.compile(r"(?<![\d:])t?\d\d?(?::\d\d|h\d\d|(?<=[ t]\d\d)\.\d\d\b(?!\.\d{4})).*?(?= (?:19|20)\d\d$|$)")
_NUMERIC = re.compile(r"(?:[^\W\d]+\W+)?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\b\D*")
_YEAR_FIRST = re.compile(r"(\d{4})(?:\.0|(\d\d)(\d\d)|[-/.年년m] ?(\d\d?)(?:[-/.月월] ?(\d\d?)\b\D*|月|월)?)?")


class AmbiguousDates(InputError):
    """The message is a question for the user; `choices` gives the wording of each answer, by its `order`."""

    def __init__(self, question: str, choices: dict[Order, str]) -> None:
        super().__init__(question)
        self.choices = choices


@dataclass(frozen=True, eq=False)
class Dates:
    days: np.ndarray  # by row, datetime64[D]; NaT without a date
    precision: np.ndarray  # by row: the place in PERIODS of the shortest that it can be put in
    finest: str  # the shortest period that most dates can be put in
    notes: tuple[str, ...]


class _Reading(NamedTuple):
    day: date
    period: str


def date_columns(table: Table) -> list[str]:
    """Those that mostly hold years or dates, judged from cells spread over the table. The likeliest come first."""
    found = []
    for name in set(table.columns) - set(table.text_columns):
        sample = (table.data[name][at].as_py() for at in range(0, len(table), len(table) // _SAMPLE + 1))
        cells = _bare_cells(table, name, filter(str.strip, sample))
        readable = sum(any(_read(cell, order) for order in get_args(Order)) for cell in cells)
        if readable >= max(1, _MOST_ROWS * len(cells)) and not is_named(table, name, "id", "weight", "duration"):
            found.append((is_named(table, name, "birth"), table.columns.index(name), name))
    return [name for *_, name in sorted(found)]


def read_dates(table: Table, column: str, order: Order | None = None) -> Dates:
    """Raises `AmbiguousDates` if no `order` is given and the cells don't settle whether the day comes first."""
    cells, positions = table.distinct(column)
    bare = _bare_cells(table, column, cells)  # without their times, a million timestamps are a few hundred dates
    order = order or _settle_order(column, sorted(filter(_NUMERIC.fullmatch, set(bare))))
    found = {cell: reading for cell in set(bare) if (reading := _read(cell, order))}
    if not found:
        raise InputError(f'"{column}" holds no years or dates. Choose a column with cells like 2024 or 2024-03-31.')
    notes = _swap_back(found)
    days = np.array([found[cell].day if cell in found else None for cell in bare], "datetime64[D]")[positions]
    precision = np.array([PERIODS.index(found[cell].period) if cell in found else 0 for cell in bare])[positions]
    # A placeholder such as 1900-01-01 lies far from all the rest.
    first, last = np.quantile(days[~np.isnat(days)].astype(int), [0.1, 0.9], method="nearest")
    reach = max(10 * (last - first), 20 * 366)
    days[(days.astype(int) < first - reach) | (days.astype(int) > last + reach)] = np.datetime64("NaT")
    finest = np.quantile(precision[~np.isnat(days)], _MOST_ROWS, method="higher")
    return Dates(days, precision, PERIODS[finest], notes)


def _settle_order(column: str, cells: list[str]) -> Order:
    """An order is ruled out by another that reads more cells, or that doesn't scatter them over decades."""
    days = {order: {cell: own.day for cell in cells if (own := _read(cell, order))} for order in get_args(Order)}
    possible = [order for order in days if not any(days[order].keys() < days[other].keys() for other in days)]
    years = {order: np.ptp([day.year for day in days[order].values()] or [0]) for order in possible}
    possible = [order for order in possible if years[order] <= 2 * min(years.values()) + 3]
    cell = max(cells, key=lambda cell: len({days[order].get(cell) for order in possible}), default="")
    if len({days[order].get(cell) for order in possible}) == 1:
        return possible[0]
    meanings = {
        order: f"{day.day} {day:%B %Y}" if (day := days[order].get(cell)) else "not a date" for order in possible
    }
    firsts = {"dmy": "Day", "mdy": "Month", "ymd": "Year"}
    choices = {order: f"{firsts[order]} first: {meaning}" for order, meaning in meanings.items()}
    raise AmbiguousDates(f'In the column "{column}", is {cell} {" or ".join(meanings.values())}?', choices)


def _swap_back(found: dict[str, _Reading]) -> tuple[str, ...]:
    """Excel, set to the other order, makes dates of days 1 to 12 with day and month swapped, and leaves the rest."""
    typed = [own.day for cell, own in found.items() if _NUMERIC.fullmatch(cell)]
    made = {cell: own.day for cell, own in found.items() if re.fullmatch(r"\d{4}-\d\d-\d\d", cell)}
    if not typed or len(made) < 2 or min(day.day for day in typed) <= 12 or max(day.day for day in made.values()) > 12:
        return ()
    months = {day.month for day in typed}
    if sum(day.day in months for day in made.values()) < sum(day.month in months for day in made.values()):
        return ()
    found |= {cell: _Reading(day.replace(month=day.day, day=day.month), "day") for cell, day in made.items()}
    return ("Excel had swapped day and month in the dates up to the 12th. They were swapped back.",)


def _bare_cells(table: Table, column: str, cells: Iterable[str]) -> list[str]:
    """In lower case and without a time. 45296 is as likely an income as a day, so the column's name decides."""
    is_dated, is_timed = is_named(table, column, "date"), is_named(table, column, "date", "time")

    def bare(cell: str) -> str:
        if is_dated and (days := re.fullmatch(r"([2-5]\d{4})(?:[.,]\d+)?", cell)):  # Excel's count
            return str(date(1899, 12, 30) + timedelta(days=int(days[1])))
        if is_timed and (seconds := re.fullmatch(r"(1\d{9})(?:\d{3}|\.\d+)?", cell)):  # and Unix's
            return str(date(1970, 1, 1) + timedelta(seconds=int(seconds[1])))
        return _TIME.sub("", re.sub(r"(?<=\d)t(?=\d)", " ", cell)).strip(" ,")

    return [bare(" ".join(cell[:100].lower().replace("日", "").replace("일", "").split())) for cell in cells]


def _read(cell: str, order: Order) -> _Reading | None:
    with suppress(ValueError):
        if found := _NUMERIC.fullmatch(cell):
            parts = dict(zip(order, found.group(1, 3, 4), strict=True))
            return _dated(parts["y"], parts["m"], parts["d"]) if len(parts["y"]) > 1 else None
        if found := _YEAR_FIRST.fullmatch(cell):
            is_decimal = "." in cell and found[4] and not found[5]
            return None if is_decimal else _dated(found[1], found[2] or found[4], found[3] or found[5])
        if found := re.fullmatch(r"(\d\d?)[-/.](\d{4})", cell):
            return _dated(found[2], found[1])
        if found := re.fullmatch(r"(\d{4})[- ]?q([1-4])|q([1-4])[-/ ]?(\d{4})", cell):
            return _Reading(date(int(found[1] or found[4]), 3 * int(found[2] or found[3]) - 2, 1), "quarter")
        numbers, words = re.findall(r"\d+", cell), re.findall(r"[^\d\s.,/'-]{3,}", cell)
        has_year = any(len(each) == 4 for each in numbers) or len(numbers) == 2 or re.search(r"\D[-/']\d\d$", cell)
        if has_year and len(numbers) <= 2 and 0 < len(words) <= 4:
            month = _month_among(words[-1:], "en") or _month_among(words, _LANGUAGES)  # the others take time to load
            *day, year = sorted(numbers, key=lambda number: len(number) == 4)
            return _dated(year, month, *day) if month and len(year) > 1 else None
    return None


def _dated(year: str, month: str | int | None, day: str | None = None) -> _Reading | None:
    """A year of two digits is at most five years ahead."""
    latest = date.today().year + 5
    whole = int(year) if len(year) > 2 else latest - (latest - int(year)) % 100
    period = "day" if day else "month" if month else "year"
    return _Reading(date(whole, int(month or 1), int(day or 1)), period) if whole in _YEARS else None


def _month_among(words: list[str], languages: str) -> int | None:
    """The last, as a weekday comes first: the "mar." in "mar. 5 janv." is a Tuesday."""
    return next(filter(None, map(_months(languages).get, reversed(words))), None)


@cache
def _months(languages: str) -> dict[str, int]:
    from babel.dates import get_month_names

    widths: tuple[Any, ...] = ("wide", "abbreviated")
    contexts: tuple[Any, ...] = ("format", "stand-alone")
    names = (get_month_names(*each).items() for each in product(widths, contexts, languages.split()[::-1]))
    return {name.lower().split()[-1].rstrip("."): month for own in names for month, name in own}
