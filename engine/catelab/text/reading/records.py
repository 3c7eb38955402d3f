"""JSON and JSON Lines. Nested fields become columns such as `author.name`."""

import datetime
import json
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import IO, Any

from catelab.errors import InputError
from catelab.text.reading import limits
from catelab.text.reading.columns import Row, from_rows
from catelab.text.reading.decoding import open_text
from catelab.text.reading.sources import Source
from catelab.text.table import TEXT, ReadOptions, Table, unique_names

# Numbers stay as they were typed, and a raw line break in a string is let through.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff\x1e\x1a]+|window\.YTD\.[\w.]+ =)*")  # the last opens a Twitter archive
_LONG_NUMBERS = (1e15, 1e21)  # ids, which are written out in full
_BLOCK_CHARACTERS = limits.MB


def read_json(source: Source, options: ReadOptions) -> Table:
    with open_text(source, options.encoding) as file:
        return from_records(post for record in _records(_values(file), source.suffix) for post in _posts(record))


def from_records(records: Iterable[Any]) -> Table:
    fields: dict[str, int] = {}
    try:
        data = from_rows(_rows(records, fields))
    except RecursionError as error:
        raise limits.JSON_DEPTH.error() from error
    return Table(data.rename_columns(unique_names(fields or [TEXT])[: data.num_columns]))


def cell_text(value: Any) -> str:
    """A typed value as a person would write it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if _LONG_NUMBERS[0] <= abs(value) < _LONG_NUMBERS[1]:
            return f"{Decimal(repr(value)):.0f}"
        case float():
            return "" if value != value else f"{value:.15g}"
        case bytes():
            return value.decode("utf-8", "replace")
        case datetime.datetime() if value.time() == datetime.time() and not value.tzinfo:
            return str(value.date())
        case list() | tuple():
            return "\n".join(map(cell_text, value))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _values(file: IO[str]) -> Iterator[Any]:
    """One JSON value after another, however they are spread over lines."""
    text, lines_before = "", 0
    # Blocks grow while a value is unfinished, so that a large one is parsed a few times only.
    while block := file.read(max(_BLOCK_CHARACTERS, 4 * len(text))) + file.readline():
        text, done = text + block, 0
        try:
            while (start := _BETWEEN_VALUES.match(text, done).end()) < len(text):  # type: ignore[union-attr]
                value, done = _DECODER.raw_decode(text, start)
                yield value
            failure = None
        except json.JSONDecodeError as error:
            failure = InputError(
                f"The JSON is not valid at line {lines_before + error.lineno:,}, column {error.colno:,}. "
                "Correct that line, or export the file again."
            )
            if error.pos < len(text.rstrip()) and not error.msg.startswith("Unterminated"):
                raise failure from error
        lines_before += text.count("\n", 0, done)
        text = text[done:]
    if text.strip() and failure:
        raise failure


def _records(values: Iterator[Any], suffix: str) -> Iterator[Any]:
    first, second = list(islice(values, 1)), list(islice(values, 1))
    if first and not second and suffix == ".json" and isinstance(first[0], dict):
        yield from _unwrap(first[0])
        return
    for value in chain(first, second, values):
        yield from value if isinstance(value, list) else [value]


def _posts(record: Any) -> Iterator[Any]:
    """A record, or the posts in it if it is one of the envelopes that Reddit, Twitter and Whisper use."""
    match record:
        case {"kind": "Listing", "data": {"children": list(members)}} | {
            "data": list(members),
            "meta": {"newest_id": _},
        }:
            for member in members:
                yield from _posts(member)
        case {"kind": "t1" | "t3", "data": dict(post)}:
            yield {name: value for name, value in post.items() if name != "replies"}
            if replies := post.get("replies"):
                yield from _posts(replies)
        case {"kind": "more", "data": {"children": _}}:
            return
        case {"segments": [{"start": _, "text": _}, *_] as segments}:
            yield from segments
        case {"tweet": dict(post)} if len(record) == 1:
            yield post
        case _:
            yield record


def _unwrap(whole: dict[str, Any]) -> list[Any]:
    """The records in a file that is one object: wrapped in it, keyed by id, or laid out by column."""
    members = list(whole.values())
    if not members or isinstance(whole.get(TEXT), str):
        return [whole]
    if (
        isinstance(whole.get("columns"), list)
        and isinstance(whole.get("data"), list)
        and isinstance(next(iter(whole["data"]), None), list)
    ):
        return [dict(zip(map(cell_text, whole["columns"]), row, strict=False)) for row in whole["data"]]
    if lists := list(_record_lists(whole)):
        return max(lists, key=len)
    if all(isinstance(member, list) for member in members):
        return [dict(zip(whole, row, strict=True)) for row in zip_longest(*members)]
    if all(isinstance(member, dict) for member in members):
        if all(key.isdigit() for member in members for key in member):  # pandas' default: a column at a time
            return [{name: cells.get(key) for name, cells in whole.items()} for key in members[0]]
        return [{"key": key, **member} for key, member in whole.items()]
    return [whole]


def _record_lists(whole: dict[str, Any]) -> Iterator[list[Any]]:
    inner = [member for member in whole.values() if isinstance(member, dict)]
    is_keyed_by_id = len(inner) == len(whole) > 1 and inner[0].keys() == inner[1].keys()
    for member in () if is_keyed_by_id else whole.values():
        if isinstance(member, dict):
            yield from _record_lists(member)
        elif isinstance(member, list) and member and isinstance(member[0], dict):
            yield member


def _rows(records: Iterable[Any], fields: dict[str, int]) -> Iterator[Row]:
    """Cells by position. `fields` gains each field's position when it is first met."""
    for record in records:
        if isinstance(record, list):
            record = {f"column {at}": value for at, value in enumerate(record, 1)}  # noqa: PLW2901
        row = [""] * max(len(fields), 1)
        for name, cell in _flatten(record, "", 1):
            at = fields.setdefault(name, len(fields))
            row.extend([""] * (at + 1 - len(row)))
            row[at] = f"{row[at]}\n{cell}" if row[at] else cell
        yield row


def _flatten(value: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
    """The members of a list share their columns, a line each."""
    if isinstance(value, dict):
        limits.JSON_DEPTH.check(depth)
        for key, member in value.items():
            yield from _flatten(member, f"{path}.{key}" if path else key, depth + 1)
    elif isinstance(value, list):
        limits.JSON_DEPTH.check(depth)
        cells: dict[str, list[str]] = {}
        for member in value:
            for name, cell in _flatten(member, path, depth + 1):
                cells.setdefault(name, []).append(cell)
        yield from ((name, "\n".join(lines)) for name, lines in cells.items())
    else:
        yield path or TEXT, cell_text(value)
