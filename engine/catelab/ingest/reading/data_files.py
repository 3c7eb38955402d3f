"""SPSS and Stata data files. A variable's label is its question, and a value's label stands in for the value."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

import pyarrow as pa

from catelab.ingest.reading import limits
from catelab.ingest.reading.records import cell_text
from catelab.ingest.reading.sources import Source
from catelab.ingest.table import ReadOptions, Table, strings, unique_names

# By display format: the moment that is zero, which a time of day lacks, and the seconds in a unit.
_CLOCKS = {
    re.compile(r"[AEJS]?DATE|YMDHMS|MOYR|QYR|WKYR"): (datetime(1582, 10, 14), 1),
    re.compile(r"[DM]?TIME"): (None, 1),
    re.compile(r"%-?t[cC]HH"): (None, 0.001),
    re.compile(r"%-?t[cC]"): (datetime(1960, 1, 1), 0.001),
    re.compile(r"%-?t?d"): (datetime(1960, 1, 1), 86_400),
}


def read_data_file(source: Source, options: ReadOptions) -> Table:
    import pyreadstat

    def read(**how: Any) -> Any:
        reader: Any = pyreadstat.read_dta if source.suffix == ".dta" else pyreadstat.read_sav
        with source.open() as file:
            return reader(file, output_format="dict", encoding=options.encoding, **how)

    _, about = read(metadataonly=True)
    limits.SHEET_CELLS.check((about.number_rows or 0) * about.number_columns)
    # The library would refuse the whole file for one date that the calendar lacks.
    columns, about = read(user_missing=True, disable_datetime_conversion=True)

    def cells(name: str) -> Iterator[str]:
        labels, shown = about.variable_value_labels.get(name, {}), about.original_variable_types.get(name) or ""
        clock = next((clock for form, clock in _CLOCKS.items() if form.match(shown)), None)
        labels = {letter: f".{letter}" for letter in about.missing_user_values.get(name, ())} | labels  # Stata's .a
        if steps := re.match(r"%-?t([wmqh])", shown):
            return (labels.get(value) or _period(value, steps[1]) for value in columns[name])
        return (cell_text(labels.get(value) or (_moment(value, *clock) if clock else value)) for value in columns[name])

    names = unique_names(columns)
    questions = {name: label for name, label in zip(names, about.column_labels, strict=True) if label}
    labelled = ((name, about.variable_value_labels.get(own)) for name, own in zip(names, columns, strict=True))
    levels = {name: tuple(map(cell_text, labels.values())) for name, labels in labelled if labels}
    data = pa.table([strings(list(cells(name))) for name in columns], names=names)
    return Table(data, questions=questions, levels=levels)


def _period(value: Any, kind: str) -> str:
    """Stata counts weeks, months, quarters and half-years from 1960, with 52 weeks to a year."""
    with suppress(OverflowError, ValueError, TypeError):
        years, step = divmod(int(value), {"w": 52, "m": 12, "q": 4, "h": 2}[kind])
        if kind == "w":
            return str(date(1960 + years, 1, 1) + timedelta(weeks=step))
        return (
            f"{1960 + years}-Q{step + 1}"
            if kind == "q"
            else f"{1960 + years}-{step * (6 if kind == 'h' else 1) + 1:02}"
        )
    return cell_text(value)


def _moment(value: Any, zero: datetime | None, seconds: float) -> Any:
    with suppress(OverflowError, ValueError, TypeError):
        since = timedelta(seconds=value * seconds)
        return zero + since if zero else (datetime.min + since).time() if not since.days else since
    return value
