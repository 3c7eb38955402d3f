"""What every format is read into and written from, and how that becomes a set of categories."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from catelab.codebook.categories import (
    MAX_CATEGORIES,
    MAX_DEPTH,
    OTHER,
    UNREAD,
    Categories,
    Category,
    Entry,
    Heading,
    label_key,
    plain,
)
from catelab.codebook.formats.typed import quote, unquote
from catelab.errors import InputError
from catelab.ingest.table import listing

JOINER = " / "
LONGEST_DESCRIPTION = 100_000
_AUTOMATIC = (OTHER.lower(), *UNREAD)
_CATCH_ALL = re.compile(
    r"(?:all )?(?:others?|misc\.?|miscellaneous|uncategori[sz]ed|unclassified|none of (?:the above|these)|sonstiges?"
    r"|autres?|otr[oa]s?|altro|outros?|overige?|övrigt|inne|другое|прочее|其他|その他)"
    r"(?: ?[(/].*| comments?| answers?| responses?)?"
)

Path = tuple[str, ...]


@dataclass
class Code:
    """A file's word on one category. It may have more to say further down."""

    path: Path  # the labels of its parents, and then its own
    terms: list[str] = field(default_factory=list)  # as typed: perhaps in quotes, and with a minus if rejected
    description: str = ""
    examples: list[str] = field(default_factory=list)

    def describe(self, text: str) -> None:
        if len(self.description) > LONGEST_DESCRIPTION:
            limit = f"the limit of {LONGEST_DESCRIPTION:,} characters"
            raise InputError(f'The description of "{self.path[-1][:60]}" is over {limit}. Check the file.')
        if text not in self.description:
            self.description = f"{self.description} {text}".strip()


@dataclass
class Parsed:
    """One reading of a file."""

    codes: list[Code]
    notes: list[str] = field(default_factory=list)
    shares_terms: bool = True  # whether this kind of file may list a term under several categories
    full_labels: bool = False  # whether a child's label starts with its parent's


@dataclass
class Layouts:
    """The ways to read a file, by name, the likeliest first."""

    readers: dict[str, Callable[[], Parsed]]
    is_sure: bool = True

    @classmethod
    def only(cls, parsed: Parsed) -> Layouts:
        return cls({"native": lambda: parsed})

    @classmethod
    def preferring(cls, best: str, readers: Mapping[str, Callable[[], Parsed]], *, is_sure: bool) -> Layouts:
        return cls({best: readers[best], **readers}, is_sure)


def assemble(parsed: Parsed) -> tuple[Categories, list[str]]:
    """The categories, and notes on whatever was left out or moved."""
    refuse_far_too_many({code.path for code in parsed.codes})
    codes, notes = _merged(parsed.codes), list(parsed.notes)
    codes = _merged(_without_other(codes, notes))
    parents = {key[:-1] for key in codes}
    names = Counter(key[-1] for key in codes)
    labels = {
        key: JOINER.join(code.path) if parsed.full_labels or names[key[-1]] > 1 else code.path[-1]
        for key, code in codes.items()
    }
    seeds = {key: seeds_of(code) for key, code in codes.items()}
    for key in codes.keys() - parents:
        seeds[key] = [seed for seed in seeds[key] if seed.strip()] or [labels[key]]
    entries, seeds = _shared_out(seeds, None), _shared_out(seeds, notes if parsed.shares_terms else None)

    def entry(key: Path, code: Code) -> Entry:
        parent = labels.get(key[:-1])
        if key in parents and not (entries[key] or code.examples):
            return Heading(labels[key], code.description, parent)
        rejected = tuple(unquote(term[1:]) for term in code.terms if term.startswith("-"))
        more: dict[str, Any] = {"description": code.description, "examples": tuple(code.examples), "parent": parent}
        return Category(labels[key], tuple(seeds[key]), rejected, spare=tuple(entries[key]), **more)

    return Categories.from_entries(entry(key, code) for key, code in codes.items()), notes


def refuse_far_too_many(labels: Collection[object]) -> None:
    """Before time is spent on a file that is no codebook, or on a wrong reading of a long word list."""
    if len(labels) > 20 * MAX_CATEGORIES:
        raise InputError(f"It has thousands of categories and the limit is {MAX_CATEGORIES}. Check the file.")


def codes_of(categories: Categories) -> list[Code]:
    """Each category and heading, parents first."""
    codes: list[Code] = []
    path: Path = ()
    for depth, entry in categories.outline():
        path = (*path[:depth], entry.label)
        code = Code(path, description=entry.description)
        if isinstance(entry, Category):
            code.terms = [*map(quote, entry.entries), *(f"-{quote(term)}" for term in entry.rejected)]
            code.examples = list(entry.examples)
        codes.append(code)
    return codes


def seeds_of(code: Code) -> list[str]:
    return [unquote(term) for term in code.terms if not term.startswith("-")]


def nested(entries: Iterable[tuple[int | None, Path]], step: int) -> Iterator[Path]:
    """Each under the nearest above it that is indented less by `step`. One without an indent is the one above."""
    above: list[tuple[int, Path]] = []
    for indent, path in entries:
        if indent is not None:
            above = [(level, parent) for level, parent in above if level <= indent - step]
            above.append((indent, (*(above[-1][1] if above else ()), *path)))
        yield above[-1][1] if above else path


def left_out(items: Sequence[str], one: str, many: str) -> list[str]:
    """A note, if there are any such items."""
    what = f"1 {one} was" if len(items) == 1 else f"{len(items):,} {many} were"
    return [f"{what} left out: {listing(items)}."] * bool(items)


def _merged(codes: Iterable[Code]) -> dict[Path, Code]:
    """A label may come again, as in a table with a term a row. A parent needn't be listed."""
    merged: dict[Path, Code] = {}
    for code in codes:
        if len(code.path) > (most := MAX_DEPTH):
            raise InputError(f'"{code.path[-1]}" is nested deeper than the limit of {most} levels. Move it up.')
        key: Path = ()
        kept = Code(())
        for label in code.path:
            key = (*key, label_key(label))
            kept = merged.setdefault(key, Code((*kept.path, label)))
        kept.terms += code.terms
        kept.examples += code.examples
        kept.describe(code.description)
    return merged


def _without_other(codes: dict[Path, Code], notes: list[str]) -> Iterable[Code]:
    """At the top it is the automatic Other. Under a parent, it is the parent's own code."""
    parents = {key[:-1] for key in codes}
    for key, code in codes.items():
        path = tuple(label for label in code.path if plain(label) not in _AUTOMATIC)
        is_catch_all = not code.terms and key not in parents and _CATCH_ALL.fullmatch(key[-1])
        if key[-1] not in _AUTOMATIC and not is_catch_all:
            yield Code(path, code.terms, code.description, code.examples)
        elif key in parents:
            notes.append(f'The categories under "{code.path[-1]}" were moved up, since that code is automatic.')
        elif above := tuple(label for label in code.path[:-1] if label in path):
            notes.append(f'"{code.path[-1]}" under "{above[-1]}" is taken as "{above[-1]}" itself.')
            yield Code(above, code.terms or [quote(above[-1])], examples=code.examples)
        else:
            unused = " Its seeds are not used." if set(map(plain, code.terms)) - {key[-1]} else ""
            notes.append(f'"{code.path[-1]}" is taken as the automatic Other, for texts that fit no category.{unused}')


def _shared_out(seeds: dict[Path, list[str]], notes: list[str] | None) -> dict[Path, list[str]]:
    """A child's term leaves its parents. With `notes`, one that rivals share stays with the narrowest of them."""
    holders: dict[str, dict[Path, None]] = {}
    for key, own in seeds.items():
        for seed in own:
            holders.setdefault(plain(seed), {})[key] = None
    shared = []
    for term, keys in holders.items():
        above = {key[:depth] for key in keys for depth in range(len(key))}
        lowest = [key for key in keys if key not in above]
        if notes is not None and len(lowest) > 1:
            shared.append(term)
            lowest = [min(lowest, key=lambda key: len(seeds[key]))]
        holders[term] = dict.fromkeys(lowest)
    if notes is not None and shared:
        notes.append(f"A term in several categories counts for each, and is a seed of the smallest: {listing(shared)}.")
    return {key: [seed for seed in own if key in holders[plain(seed)]] for key, own in seeds.items()}
