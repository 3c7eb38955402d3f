"""JSON and JSON Lines. Nested fields become columns such as `author.name`."""

import datetime
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import IO, Any

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.columns import Row, from_rows
from catelab.ingest.reading.decoding import open_text
from catelab.ingest.reading.sources import Source
from catelab.ingest.table import TEXT, ReadOptions, Table, listing, unique_names

_BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff\x1e\x1a]+|window\.YTD\.[\w.]+ =)*")  # the last opens a Twitter archive
_LONG_NUMBERS = (1e15, 1e21)  # ids, which are written out in full
_BLOCK_CHARACTERS = limits.MB
_FIRST_RECORDS = 500
_MOST_FIELDS = 100  # of an object, beyond ten times as many as one record has


def read_json(source: Source, options: ReadOptions) -> Table:
    notes: list[str] = []
    with open_text(source, options.encoding) as file:
        return from_records(_posts(_records(_values(file), source.suffix, notes))).with_notes(*notes)


def from_records(records: Iterable[Any]) -> Table:
    flattener, records = _Flattener(), iter(records)
    try:
        flattener.learn(first := list(islice(records, _FIRST_RECORDS)))
        data = from_rows(map(flattener.row, chain(first, records)))
    except RecursionError as error:
        raise limits.JSON_DEPTH.error() from error
    table = Table(data.rename_columns(unique_names(flattener.columns or [TEXT])[: data.num_columns]))
    keys = [_below(path, "key") for path in sorted(flattener.keyed_by_ids)]
    note = f"Its records keep bringing new keys, so those are in {listing(keys, 5)}, with their values beside them."
    return table.with_notes(note) if keys else table


def cell_text(value: Any) -> str:
    """A typed value as a person would write it."""
    match value:
        case str() | None:
            return value or ""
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


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Under a key that comes again, a text gains a line, and anything else is numbered."""
    if len(members := dict(pairs)) < len(pairs):
        members = {}
        for at, (key, value) in enumerate(pairs, 1):
            if isinstance(value, str) and isinstance(members.get(key), str):
                members[key] += f"\n{value}" * (value != members[key])
            else:
                members[f"{key} ({at})" if key in members else key] = value
    return members


def _values(file: IO[str]) -> Iterator[Any]:
    """One JSON value after another, however they are spread over lines."""
    # Numbers stay as they were typed, and a raw line break in a string is let through.
    as_typed: dict[str, Any] = {"parse_int": str, "parse_float": str, "parse_constant": str, "strict": False}
    decoder, text, lines_before = json.JSONDecoder(**as_typed, object_pairs_hook=_object), "", 0
    # Blocks grow while a value is unfinished, so that a large one is parsed a few times only.
    while (block := file.read(max(_BLOCK_CHARACTERS, 4 * len(text))) + file.readline()) or text:
        text, done = text + block, 0
        try:
            while (done := _BETWEEN_VALUES.match(text, done).end()) < len(text):  # type: ignore[union-attr]
                value, done = decoder.raw_decode(text, done)
                yield value
        except json.JSONDecodeError as error:
            if not block or (error.pos < len(text.rstrip()) and not error.msg.startswith("Unterminated")):
                place = f"line {lines_before + error.lineno:,}, column {error.colno:,}"
                raise InputError(f"The JSON is not valid at {place}. Correct it, or export the file again.") from error
        lines_before += text.count("\n", 0, done)
        text = text[done:]


def _records(values: Iterator[Any], suffix: str, notes: list[str]) -> Iterator[Any]:
    first = list(islice(values, 2))
    if len(first) == 1 and suffix == ".json" and isinstance(first[0], dict):
        first = [_unwrap(first[0], notes)]
    for value in chain(first, values):
        yield from value if isinstance(value, list) else [value]


def _posts(records: Iterable[Any]) -> Iterator[Any]:
    """Each record, or the posts in it if it is one of the envelopes that Reddit, Twitter, Telegram and Whisper use."""
    for record in records:
        match record:
            case {"kind": "Listing", "data": {"children": [*posts]}} | {"data": [*posts], "meta": {"newest_id": _}}:
                yield from _posts(posts)
            case {"kind": "t1" | "t3", "data": dict(post)}:
                replies = post.pop("replies", None)
                yield from chain([post], _posts(filter(None, [replies])))
            case {"kind": "more", "data": {"children": _}}:
                pass
            case {"segments": [{"start": _, "text": _}, *_] as posts}:
                yield from posts
            case {"messages": [{"type": "message" | "service", "text": _}, *_] as posts}:
                yield from ({"chat": record.get("name"), **post} for post in posts)
            case _:
                yield record["tweet"] if isinstance(record, dict) and list(record) == ["tweet"] else record


def _unwrap(whole: dict[str, Any], notes: list[str]) -> list[Any]:
    """The records in a file that is one object: wrapped in it, keyed by id, or laid out by column."""
    if not (members := list(whole.values())) or isinstance(whole.get(TEXT), str):
        return [whole]
    match whole:
        case {"columns": [*names], "data": [list(), *_] as rows}:
            return [dict(zip(map(cell_text, names), row, strict=False)) for row in rows]
    if lists := dict(_record_lists(whole, "")):
        main = max(lists, key=lambda name: _words(lists[name]))
        alike = [name for name, records in lists.items() if records[0].keys() == lists[main][0].keys()]
        others = [key for key in whole if key not in alike and _words(whole[key]) and not main.startswith(f"{key}.")]
        notes += [f"The records in {listing(alike, 5)} were read, and not {listing(others, 5)}."] * bool(others)
        listed = ((name, each if isinstance(each, dict) else {TEXT: each}) for name in alike for each in lists[name])
        return lists[main] if len(alike) == 1 else [{"list": name, **each} for name, each in listed]
    if all(isinstance(member, list) for member in members):
        return [dict(zip(whole, row, strict=True)) for row in zip_longest(*members)]
    if all(isinstance(member, dict) for member in members):
        if all(key.isdigit() for member in members for key in member):  # pandas' default: a column at a time
            numbers = dict.fromkeys(key for member in members for key in member)
            limits.CELLS.check(len(numbers) * len(members))
            return [{name: cells.get(key) for name, cells in whole.items()} for key in numbers]
        return [{"key": key, **member} for key, member in whole.items()]
    return [{"key": key, TEXT: member} for key, member in whole.items()] if len(whole) > _MOST_FIELDS else [whole]


def _record_lists(whole: dict[str, Any], path: str) -> Iterator[tuple[str, list[Any]]]:
    inner = [member for member in whole.values() if isinstance(member, dict)]
    is_keyed_by_id = len(inner) == len(whole) > 1 and inner[0].keys() == inner[1].keys()
    for key, member in () if is_keyed_by_id else whole.items():
        if isinstance(member, dict):
            yield from _record_lists(member, _below(path, key))
        elif isinstance(member, list) and member and isinstance(member[0], dict):
            yield _below(path, key), member


def _words(value: Any) -> int:
    """Roughly how much running text it holds."""
    if isinstance(value, dict | list):
        return sum(map(_words, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str) and (" " in value or not value.isascii()) else 0


def _below(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


class _Flattener:
    """Records to rows. An object's keys are columns, unless new ones keep coming, as ids do."""

    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.keyed_by_ids: set[str] = set()
        self._uses: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def learn(self, records: list[Any]) -> None:
        """So that the first ids get no columns either."""
        for record in records:
            list(self._cells(record, "", 1))
        for path in self.keyed_by_ids:
            self._uses[path] = Counter({key: uses for key, uses in self._uses[path].items() if uses > 4})

    def row(self, record: Any) -> Row:
        if isinstance(record, list):
            record = {f"column {at}": value for at, value in enumerate(record, 1)}
        row = [""] * max(len(self.columns), 1)
        for name, cell in self._cells(record, "", 1):
            at = self.columns.setdefault(name, len(self.columns))
            row.extend([""] * (at + 1 - len(row)))
            row[at] = f"{row[at]}\n{cell}" if row[at] else cell
        return row

    def _cells(self, value: Any, path: str, depth: int) -> Iterable[tuple[str, str]]:
        if not isinstance(value, dict | list):
            return [(path or TEXT, cell_text(value))]
        limits.JSON_DEPTH.check(depth)
        return (self._fields if isinstance(value, dict) else self._members)(value, path, depth)

    def _fields(self, value: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
        uses, by_id = self._uses[path], []
        for key, member in value.items():
            if key in uses or (path not in self.keyed_by_ids and len(uses) < _MOST_FIELDS + 10 * len(value)):
                uses[key] += 1
                yield from self._cells(member, _below(path, key), depth + 1)
            else:
                self.keyed_by_ids.add(path)
                by_id.append((key, member))
        for name, members in zip(("key", "value"), zip(*by_id, strict=True), strict=False):
            yield from self._members(members, _below(path, name), depth)

    def _members(self, members: Any, path: str, depth: int) -> Iterator[tuple[str, str]]:
        """They share their columns, a line each. Styled pieces of one text, as Telegram has them, are joined again."""
        is_styled = any(isinstance(each, dict) and "type" in each and TEXT in each for each in members)
        is_mixed = any(isinstance(each, str) for each in members)
        cells: defaultdict[str, list[str]] = defaultdict(list)
        for name, cell in (each for member in members for each in self._cells(member, path, depth + 1)):
            cells[path if (is_styled or is_mixed) and name == _below(path, TEXT) else name].append(cell)
        for name, lines in cells.items():
            is_one_text = is_styled and name == path and (is_mixed or any(line != line.strip() for line in lines))
            yield name, ("" if is_one_text else "\n").join(lines)
