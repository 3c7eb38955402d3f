"""The table of documents: one row a document, every cell a string as it was typed."""

from __future__ import annotations

import json
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from catelab.errors import InputError
from catelab.mapping import map_file

Unit = Literal["line", "paragraph", "file"]
Layout = Literal["prose", "table", "transcript", "articles", "references"]

LAYOUTS = {
    "prose": "Running text",
    "table": "A table",
    "transcript": "A transcript",
    "articles": "News articles",
    "references": "References",
}
TEXT = "text"
_METADATA_KEY = b"catelab"
_ROWS_AT_A_TIME = 1024


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. What is None or empty is detected; in a `Table`, None means that it doesn't apply."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 means that there is no header
    header_rows: int | None = None
    text_columns: tuple[str, ...] = ()
    unit: Unit | None = None
    layout: Layout | None = None  # of a file that could hold running text
    mend: bool | None = None  # rows that a stray quotation mark or separator has broken
    without_speakers: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # columns whose cells are each a text of their own, in place of `text_columns`


@dataclass(frozen=True)
class Table:
    """Documents with their other columns, and how they were read."""

    data: pa.Table
    options: ReadOptions = ReadOptions()
    sheets: tuple[str, ...] = ()
    questions: Mapping[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()  # notes on text that may be garbled, lost or merged
    levels: Mapping[str, tuple[str, ...]] = field(
        default_factory=dict
    )  # by column: its values, in the file's own order
    wide_columns: tuple[str, ...] = ()  # the file's own, if its `options.questions` have been stacked

    @classmethod
    def from_texts(cls, texts: Iterable[str]) -> Table:
        try:
            return cls(pa.table({TEXT: strings(list(texts))}), ReadOptions(text_columns=(TEXT,)))
        except TypeError as error:
            raise InputError('Every document must be a string. Replace missing ones with "".') from error

    def __len__(self) -> int:
        return self.data.num_rows

    @property
    def columns(self) -> list[str]:
        return self.data.column_names

    @property
    def text_columns(self) -> tuple[str, ...]:
        return self.options.text_columns

    def column(self, name: str) -> list[str]:
        return self.data[self.spelling(name)].to_pylist()

    def distinct(self, name: str) -> tuple[list[str], np.ndarray]:
        """A column's distinct cells in order of first use, and each row's position among them."""
        cells = pc.unique(column := self.data[self.spelling(name)])
        return cells.to_pylist(), pc.index_in(column, cells).to_numpy()

    def count_values(self, name: str, most: int) -> int:
        """The column's different cells, or some number over `most`: a column of ids needn't be read to its end."""
        at_first = len(self.data[name][: 2 * most].unique())
        return at_first if at_first > most else len(self.data[name].unique())

    @property
    def question_column(self) -> str | None:
        """If each row is one of a respondent's answers, the table ends in the respondent, this and the answer."""
        return self.columns[-2] if self.wide_columns else None

    @property
    def usual(self) -> ReadOptions:
        """How to find the text in another file of its kind."""
        return (
            ReadOptions(questions=self.options.questions)
            if self.wide_columns
            else ReadOptions(text_columns=self.text_columns)
        )

    def find(self, *names: str) -> str | None:
        """The first of these columns that it has, as it spells it."""
        spellings = {name_key(name): name for name in self.columns}
        return next((spellings[key] for key in map(name_key, names) if key in spellings), None)

    def with_options(self, **found: Any) -> Table:
        return replace(self, options=replace(self.options, **found))

    def with_notes(self, *notes: str) -> Table:
        return replace(self, notes=(*self.notes, *notes))

    def with_warnings(self, *warnings: str) -> Table:
        return replace(self, warnings=(*self.warnings, *warnings))

    def with_text_columns(self, names: Sequence[str] | str) -> Table:
        chosen = tuple(dict.fromkeys(map(self.spelling, [names] if isinstance(names, str) else names)))
        if not chosen:
            raise InputError(f"No text column is chosen. Choose one of: {listing(self.columns)}.")
        return self.with_options(text_columns=chosen)

    def texts(self, rows: Iterable[int] | None = None) -> list[str]:
        """The documents at these row numbers, or all of them. Text columns are joined with a blank line."""
        if rows is None:
            return list(self.iter_texts())
        # Cell by cell, because `take` first copies all of a column's chunks into one.
        columns = [self.data[name] for name in self.text_columns]
        return [_joined(column[int(row)].as_py() for column in columns) for row in rows]

    def iter_texts(self) -> Iterator[str]:
        for batch in self.data.select(self.text_columns).to_batches(_ROWS_AT_A_TIME):
            columns = [column.to_pylist() for column in batch.columns]
            yield from columns[0] if len(columns) == 1 else map(_joined, zip(*columns, strict=True))

    def save(self, path: Path) -> None:
        about = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "data"}
        data = self.data.replace_schema_metadata({_METADATA_KEY: json.dumps(about, default=asdict)})
        # Written beside the target, because a loaded table may be mapping the old file.
        partial = path.with_name(path.name + ".partial")
        with partial.open("wb") as file, pa.ipc.new_file(file, data.schema) as writer:
            writer.write_table(data)
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> Table:
        try:
            with path.open("rb") as file:
                data = pa.ipc.open_file(pa.py_buffer(map_file(file))).read_all()
            data.validate(full=True)
            about = json.loads(data.schema.metadata[_METADATA_KEY])
            table = msgspec.convert(about | {"data": data.replace_schema_metadata()}, cls)
            return table.with_text_columns(table.text_columns)
        except (OSError, ValueError, KeyError, TypeError, pa.ArrowException) as error:
            raise InputError(f"The saved documents in {path} are missing or damaged. Load your files again.") from error

    def spelling(self, name: str) -> str:
        """The column that a typed name, or a survey question, stands for."""
        asked = (column for column, question in self.questions.items() if name_key(question) == name_key(name))
        if not (column := self.find(name) or next(asked, None)):
            raise InputError(f'There is no column "{name}". Choose one of: {listing(self.columns)}.')
        return column


def name_key(name: str) -> str:
    """The spelling under which two column names count as the same."""
    return " ".join(name.casefold().split())


def unique_names(names: Iterable[str]) -> list[str]:
    """Column names without stray spaces, with blank ones named and repeated ones numbered."""
    taken: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for position, typed in enumerate(names, 1):
        name = stem = " ".join(_without_surrogates(typed).split()) or f"column {position}"
        while name_key(name) in taken:
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        taken[name_key(name)] = name
    return list(taken.values())


def strings(cells: Sequence[str]) -> pa.Array:
    """Built from buffers, because `pa.array` imports pandas and keeps up to twice the memory that it needs."""
    try:
        encoded = list(map(str.encode, cells))
    except UnicodeEncodeError:
        encoded = [_without_surrogates(cell).encode() for cell in cells]
    offsets = array("q", accumulate(map(len, encoded), initial=0))
    built = pa.LargeStringArray.from_buffers(len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))
    return pa.concat_arrays([built])  # a copy in Arrow's pool, which can give memory back where Python's heap can't


def release_dropped_tables() -> None:
    pa.default_memory_pool().release_unused()


def listing(names: Sequence[str], most: int = 30) -> str:
    shown = ", ".join(f'"{name[:60]}"' for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def rows_text(count: int | np.integer, name: str = "rows") -> str:
    """`name` is in the plural."""
    return f"1 {re.sub('s$', '', re.sub('ies$', 'y', name))}" if count == 1 else f"{count:,} {name}"


def places(noun: str, numbers: Sequence[int | str], most: int = 5) -> str:
    """As in "line 4" or "lines 4, 9 and 12"."""
    named = [*map(str, numbers[:most]), *([f"{len(numbers) - most:,} more"] if numbers[most:] else [])]
    return f"{noun} {named[0]}" if len(named) == 1 else f"{noun}s {', '.join(named[:-1])} and {named[-1]}"


def _without_surrogates(text: str) -> str:
    """Half an emoji, as in a tweet that was cut short, can't be stored as UTF-8."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _joined(cells: Iterable[str]) -> str:
    return "\n\n".join(filter(None, cells))
