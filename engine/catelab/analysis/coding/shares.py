"""Each category's share of the answers: overall, by a column, or over time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from catelab.analysis.coding.codes import STRICTNESS, Coding
from catelab.analysis.coding.dates import PERIODS, Dates, Order, distinct_cells, month_name, read_dates
from catelab.errors import InputError
from catelab.text.categories.codebook import BLANK, NON_ANSWER, OTHER
from catelab.text.table import Table, listing

EMPTY = "(empty)"
MOST_GROUPS = 20
SMALL_BASE = 30
"""A share of fewer answers than this is too unsteady to lean on."""

USUAL_PERIODS = 40
MOST_PERIODS = 1000
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "decade": 120, "century": 1200}


@dataclass(frozen=True, eq=False)
class Shares:
    labels: list[str]  # the categories, then Other
    groups: list[str]
    counts: np.ndarray  # groups by labels
    bases: np.ndarray  # by group: its rows that hold an answer
    notes: tuple[str, ...]  # what the bases leave out
    column: str | None = None
    period: str | None = None  # set if the groups are periods, in order and with none missing

    @property
    def shares(self) -> np.ndarray:
        """Groups by labels, from 0 to 1; NaN for a group without answers."""
        return self.counts / np.where(self.bases > 0, self.bases, np.nan)[:, None]

    def records(self) -> list[dict[str, str | float]]:
        """For a table: a record for each group that has answers, and each category."""
        shares = self.shares
        return [
            {"group": group, "category": label, "rows": int(self.counts[g, c]), "base": base, "share": shares[g, c]}
            for g, (group, base) in enumerate(zip(self.groups, self.bases.tolist(), strict=True))
            for c, label in enumerate(self.labels)
            if base
        ]


def codes_of(coding: Coding) -> list[str]:
    """Every value that a row's code can take."""
    return [*coding.labels, OTHER, BLANK, NON_ANSWER]


def code_positions(coding: Coding, strictness: float = STRICTNESS) -> np.ndarray:
    """Each row's code, as its position in `codes_of`."""
    positions = {code: at for at, code in enumerate(codes_of(coding))}
    return np.fromiter(map(positions.__getitem__, coding.categories(strictness)), np.intp, len(coding.scores))


def check_rows(table: Table, coding: Coding) -> None:
    if len(table) != len(coding.scores):
        raise InputError(
            f"The table has {len(table):,} rows and the codes are for {len(coding.scores):,}. Code it again."
        )


def overall_shares(coding: Coding, strictness: float = STRICTNESS, further: bool = False) -> Shares:
    """With `further`, here and below, a row counts for each category it is about, not only for its code."""
    return _tally(coding, strictness, further, ["All"], np.zeros(len(coding.scores), np.intp), [])


def group_columns(table: Table) -> list[str]:
    """The columns that split the rows into a few groups, the fewest first: the ones to offer before the rest."""
    others = (name for name in table.columns if name not in table.text_columns)
    sizes = {name: len(table.data[name].unique()) for name in others}
    return sorted(
        (name for name, size in sizes.items() if 1 < size <= min(MOST_GROUPS, len(table) / 2)), key=sizes.__getitem__
    )


def shares_by(
    table: Table, coding: Coding, column: str, strictness: float = STRICTNESS, further: bool = False
) -> Shares:
    """The largest groups first, or in order if they are numbers. The rarest of very many are pooled."""
    check_rows(table, coding)
    cells, positions = distinct_cells(table, column)
    index: dict[str, int] = {}
    positions = np.array([index.setdefault(cell.strip() or EMPTY, len(index)) for cell in cells])[positions]
    values, ranked = list(index), np.argsort(-np.bincount(positions), kind="stable")
    shown = ranked[: MOST_GROUPS if len(values) == MOST_GROUPS else MOST_GROUPS - 1].tolist()
    numbers = {at: _number(values[at]) for at in shown}
    if sum(np.isinf(number) for number in numbers.values()) <= len(shown) / 3:  # a scale, with a "don't know"
        shown.sort(key=numbers.__getitem__)
    groups, notes = [values[at] for at in shown], []
    if pooled := len(values) - len(shown):
        groups.append(f"({pooled:,} other values)")
        notes.append(
            f'"{column}" has {len(values):,} values. The {len(shown)} most common are shown, and the rest pooled.'
        )
    places = np.full(len(values), len(shown))
    places[shown] = np.arange(len(shown))
    return replace(_tally(coding, strictness, further, groups, places[positions], notes), column=column)


def shares_over_time(
    table: Table,
    coding: Coding,
    column: str,
    strictness: float = STRICTNESS,
    further: bool = False,
    period: str | None = None,
    order: Order | None = None,
) -> Shares:
    """Raises `AmbiguousDates` until `order` answers it. `period` is one of `periods_for`, or else chosen here."""
    check_rows(table, coding)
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
        notes.append(f'Left out because "{column}" is empty: {_rows(empty)}.')
    if unreadable := np.count_nonzero(dates.unreadable):
        notes.append(
            f'Left out because "{column}" is not a date: {_rows(unreadable)}, such as {listing(dates.examples)}.'
        )
    return replace(_tally(coding, strictness, further, groups, places, notes), column=column, period=period)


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


def _tally(
    coding: Coding, strictness: float, further: bool, groups: list[str], places: np.ndarray, notes: list[str]
) -> Shares:
    """`places` gives each row's group, or -1 to leave it out."""
    labels, codes = [*coding.labels, OTHER], code_positions(coding, strictness)
    counted = (codes < len(labels)) & (places >= 0)
    counts = np.zeros((len(groups), len(labels)), int)
    np.add.at(counts, (places[counted], codes[counted]), 1)
    bases = counts.sum(axis=1)
    base = f"The base is {_rows(bases.sum())} with an answer, Other and repeated texts included."
    blank, declined = (np.count_nonzero(codes == len(labels) + at) for at in (0, 1))
    if blank or declined:
        base += f" It leaves out blanks ({blank:,}) and non-answers ({declined:,})."
    notes = [base, *notes]
    if further:
        rows, categories = np.nonzero(coding.further_categories(strictness) & counted[:, None])
        np.add.at(counts, (places[rows], categories), 1)
        notes.append("A row counts for every category that it is about, so shares can add up to more than 100%.")
    if small := [group for group, size in zip(groups, bases, strict=True) if 0 < size < SMALL_BASE]:
        notes.append(f"Read with care, as the base is under {SMALL_BASE}: {listing(small, 5)}.")
    return Shares(labels, groups, counts, bases, tuple(notes))


def _number(cell: str) -> float:
    try:
        return float(np.nan_to_num(float(cell), nan=np.inf))
    except ValueError:
        return np.inf


def _rows(count: int | np.integer) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
