"""Categories, and the edits that an analyst makes to a set of them. Every edit returns a new set."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import lru_cache
from itertools import filterfalse
from typing import Any, Literal, TypeVar, get_args

from catelab.errors import InputError
from catelab.text.tokenising import lowered
from catelab.text.word_lists import ACRONYMS

MAX_CATEGORIES = 200
MAX_DEPTH = 12
OTHER = "Other"
BLANK = "(blank)"
NON_ANSWER = "(non-answer)"
NOTHING = "(nothing)"
UNREAD = (NOTHING, BLANK, NON_ANSWER)
"""The codes of rows that have nothing for the coder to read."""

Reach = Literal["words", "topic"]
"""A category takes the texts that speak of it, or its whole topic."""


def plain(term: str) -> str:
    """The spelling under which two typed terms count as the same."""
    return _one_line(lowered(term))


def as_seed(term: str) -> str:
    """The same, but an acronym such as "IT" keeps its capitals."""
    return term.strip() if term.strip() in ACRONYMS else plain(term)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def label_key(label: str) -> str:
    """The same for two labels that look the same, however their accents are stored."""
    return unicodedata.normalize("NFC", plain(label))


def _distinct(terms: Iterable[str]) -> tuple[str, ...]:
    return _tidied(tuple(terms))


@lru_cache(4096)  # a project's history has the same long lists many times over, and is read at every edit
def _tidied(terms: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(as_seed, terms))))


def _without(terms: Iterable[str], unwanted: Iterable[str]) -> tuple[str, ...]:
    return tuple(filterfalse(set(_distinct(unwanted)).__contains__, terms))


def _checked_label(typed: str) -> str:
    if not (label := _one_line(typed)):
        raise InputError("A category has no label. Type a name for it, or remove it.")
    if label.lower() in (OTHER.lower(), *UNREAD):
        raise InputError(
            f'"{label}" is the code for documents that fit no category, and is given automatically. '
            "Remove this category, or give it another label."
        )
    return label


@dataclass(frozen=True)
class Heading:
    """A parent that only gathers its children. It is not trained, and no document is coded to it directly."""

    label: str
    description: str = ""
    parent: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "label", _checked_label(self.label))
        object.__setattr__(self, "description", _one_line(self.description))
        object.__setattr__(self, "parent", _one_line(self.parent or "") or None)


@dataclass(frozen=True)
class Category:
    """A free-text label, the seeds that define it (the label itself if none), and the terms it must not hold."""

    label: str
    seeds: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    _: KW_ONLY
    description: str = ""
    examples: tuple[str, ...] = ()
    parent: str | None = None
    reach: Reach | None = None  # None leaves it to the coder
    spare: tuple[str, ...] = ()  # entries that can't be seeds, as the text lacks them or another category has them
    former_labels: tuple[str, ...] = field(default=(), compare=False)  # seeds that were labels until a rename or merge

    def __post_init__(self) -> None:
        if self.reach not in (None, *get_args(Reach)):
            raise InputError(f'The reach of "{self.label}" is "{self.reach}". Choose "words" or "topic", or give none.')
        seeds = _distinct(self.seeds) or _distinct([self.label])
        tidied = {
            **vars(Heading(self.label, self.description, self.parent)),
            "seeds": seeds,
            "rejected": _without(_distinct(self.rejected), seeds),
            "examples": tuple(dict.fromkeys(filter(None, map(_one_line, self.examples)))),
            "former_labels": _without(filter(self.former_labels.__contains__, seeds), [self.label]),
        }
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        spare = _without(_distinct(self.spare), self.rejected)
        beyond = spare and _without(spare, seeds)
        object.__setattr__(self, "spare", spare if beyond and not self.typed_seeds else beyond)

    @property
    def names(self) -> tuple[str, ...]:
        """The seeds that are, or were, its label. Unlike the others, they needn't occur in the text."""
        return tuple(filter({plain(self.label), as_seed(self.label), *self.former_labels}.__contains__, self.seeds))

    @property
    def entries(self) -> tuple[str, ...]:
        """Its dictionary. A name that only stands in for entries which can't be seeds is no entry."""
        return self.spare if self.spare and not self.typed_seeds else self.seeds + self.spare

    @property
    def typed_seeds(self) -> tuple[str, ...]:
        return _without(self.seeds, self.names)


Entry = Category | Heading
E = TypeVar("E", Category, Heading)
Details = Iterable[str] | str | Mapping[str, Any] | None
"""What is known of a category: its seeds, or a mapping with some of seeds, description, examples, parent and reach."""


@dataclass(frozen=True)
class Categories:
    """Categories in the user's order, with distinct labels and no seed in two of them.

    Iterating, `len` and `labels` cover what is trained and coded, and leave out the headings. A parent that names no
    category is a heading, for as long as it has a child.
    """

    members: tuple[Category, ...] = ()
    headings: tuple[Heading, ...] = ()

    def __post_init__(self) -> None:
        if len(self.members) > MAX_CATEGORIES:
            raise InputError(
                f"There are {len(self.members):,} categories and the limit is {MAX_CATEGORIES}. "
                "Merge some, or split them into several category sets."
            )
        known: dict[str, Entry] = {}
        for entry in self._entries:
            if entry.label.lower() in known:
                raise InputError(f'Two categories are labelled "{entry.label}". Rename one, or merge them.')
            known[entry.label.lower()] = entry
        owners: dict[str, str] = {}
        for category in self.members:
            for seed in category.seeds:
                if owners.setdefault(seed, category.label) != category.label:
                    raise shared_seed_error(seed, owners[seed], category.label)
        above = dict.fromkeys(entry for category in self.members for entry in _line_above(category, known))
        object.__setattr__(self, "members", tuple(_linked(category, known) for category in self.members))
        object.__setattr__(self, "headings", tuple(_linked(e, known) for e in above if isinstance(e, Heading)))

    @classmethod
    def of(cls, given: Mapping[str, Details] | Iterable[str]) -> Categories:
        """Categories from names, or from a mapping of label to details. A parent without seeds is a heading."""
        pairs = given.items() if isinstance(given, Mapping) else ((name, None) for name in given)
        described = [(label, _fields(label, details)) for label, details in pairs]
        parents = {plain(fields.get("parent") or "") for _, fields in described}
        return cls.from_entries(
            Heading(label, fields.get("description", ""), fields.get("parent"))
            if plain(label) in parents and not (fields.get("seeds") or fields.get("examples"))
            else Category(label, **fields)
            for label, fields in described
        )

    @classmethod
    def from_entries(cls, entries: Iterable[Entry]) -> Categories:
        entries = list(entries)
        return cls(
            tuple(entry for entry in entries if isinstance(entry, Category)),
            tuple(entry for entry in entries if isinstance(entry, Heading)),
        )

    def __iter__(self) -> Iterator[Category]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, label: str) -> Category:
        if isinstance(entry := self.entry(label), Heading):
            raise InputError(f'"{label}" is a heading. Choose a category under it: {", ".join(self.under(label))}.')
        return entry

    def entry(self, label: str) -> Entry:
        """The category or heading with this label."""
        for entry in self._entries:
            if entry.label == label:
                return entry
        raise InputError(f'There is no category "{label}". It may have been renamed or deleted; choose another.')

    @property
    def labels(self) -> list[str]:
        return [category.label for category in self.members]

    @property
    def seeds(self) -> list[str]:
        return [seed for category in self.members for seed in category.seeds]

    @property
    def parents(self) -> list[str]:
        """The labels that have children, headings or not, in the outline's order."""
        named = {entry.parent for entry in self._entries}
        return [entry.label for _, entry in self.outline() if entry.label in named]

    def outline(self) -> list[tuple[int, Entry]]:
        """Every category and heading with its depth, each parent just before its children."""
        by_label = {entry.label: entry for entry in self._entries}
        children: dict[str | None, dict[str, Entry]] = {}
        for category in self.members:
            entry: Entry | None = category
            while entry:
                children.setdefault(entry.parent, {})[entry.label] = entry
                entry = by_label.get(entry.parent or "")

        def below(parent: str | None, depth: int) -> Iterator[tuple[int, Entry]]:
            for label, child in children.get(parent, {}).items():
                yield depth, child
                yield from below(label, depth + 1)

        return list(below(None, 0))

    def ancestors(self, label: str) -> list[str]:
        """The parents above a code, the topmost first. Codes like Other have none."""
        parents = {entry.label: entry.parent for entry in self._entries}
        line: list[str] = []
        while parent := parents.get(line[0] if line else label):
            line.insert(0, parent)
        return line

    def under(self, label: str) -> list[str]:
        """The categories that count towards a label: those below it, and itself unless it is a heading."""
        return [own for own in self.labels if own == label or label in self.ancestors(own)]

    def roll_up(self, codes: Iterable[str]) -> list[str]:
        """The parents that a row with these codes counts towards, each once."""
        return list(dict.fromkeys(parent for code in codes for parent in self.ancestors(code)))

    def add(
        self,
        label: str,
        seeds: Iterable[str] = (),
        *,
        description: str = "",
        examples: Iterable[str] = (),
        parent: str | None = None,
    ) -> Categories:
        new = Category(label, tuple(seeds), description=description, examples=tuple(examples), parent=parent)
        return Categories((*self.members, new), self.headings)

    def extend(self, more: Categories) -> Categories:
        """Add categories. One with a label that is here already adds what it knows to that category."""
        entries = {label_key(entry.label): entry for entry in self._entries}
        if len(entries) < len(self._entries):
            raise InputError("Two labels differ only in how their accents are stored. Merge those categories first.")
        for new in more._entries:
            entries.setdefault(label_key(new.label), new)
        for new in more._entries:
            linked = replace(new, parent=new.parent and entries[label_key(new.parent)].label)
            entries[label_key(new.label)] = _joined(entries[label_key(new.label)], linked)
        return Categories.from_entries(entries.values())

    def delete(self, label: str) -> Categories:
        """Its children move up to its own parent."""
        gone = self.entry(label)
        return Categories.from_entries(e for e in self._rehomed(label, gone.parent) if e.label != label)

    def rename(self, label: str, new_label: str) -> Categories:
        old = self.entry(label)
        new: Entry = replace(old, label=new_label)
        if isinstance(old, Category):
            new = replace(old, label=new_label, former_labels=old.names)
        return Categories.from_entries(new if e.label == label else e for e in self._rehomed(label, new.label))

    def merge(self, label: str, into: str) -> Categories:
        """Fold one category into another, which keeps its label and takes the children."""
        if label == into:
            raise InputError("A category can't be merged into itself. Choose two different categories.")
        gone = self.entry(label)
        start = self.nest(into, gone.parent) if label in self.ancestors(into) else self
        kept = _joined(start.entry(into), replace(gone, parent=None))
        others = (entry for entry in start._rehomed(label, into) if entry.label != label)
        return Categories.from_entries(kept if entry.label == into else entry for entry in others)

    def describe(self, label: str, description: str) -> Categories:
        return self._with(replace(self.entry(label), description=description))

    def set_examples(self, label: str, examples: Iterable[str]) -> Categories:
        return self._with(replace(self[label], examples=tuple(examples)))

    def set_reach(self, label: str, reach: Reach | None) -> Categories:
        return self._with(replace(self[label], reach=reach))

    def nest(self, label: str, parent: str | None) -> Categories:
        """Put it under a category, a heading or a new heading; with None, at the top."""
        return self._with(replace(self.entry(label), parent=parent))

    def add_seeds(self, label: str, terms: Iterable[str]) -> Categories:
        return self.set_seeds(label, (*getattr(self.entry(label), "seeds", ()), *terms))

    def set_seeds(self, label: str, terms: Iterable[str]) -> Categories:
        """A heading that is given seeds becomes a category too."""
        old, seeds = self.entry(label), tuple(terms)
        if isinstance(old, Category):
            return self._with(replace(old, seeds=seeds))
        return self._with(Category(seeds=seeds, **vars(old))) if _distinct(seeds) else self

    def remove_seeds(self, label: str, terms: Collection[str]) -> Categories:
        seeds = _without(self[label].seeds, terms)
        if not seeds:
            raise InputError(f'"{label}" would have no seed left. Give it another seed first, or delete it.')
        return self._with(replace(self[label], seeds=seeds, spare=_without(self[label].entries, terms)))

    def add_spare(self, label: str, entries: Iterable[str]) -> Categories:
        return self._with(replace(self[label], spare=(*self[label].entries, *entries)))

    def reject(self, label: str, terms: Iterable[str]) -> Categories:
        """Keep terms out of a category until `unreject`; a seed among them stops being one."""
        terms = tuple(terms)
        return self._with(replace(self.remove_seeds(label, terms)[label], rejected=self[label].rejected + terms))

    def unreject(self, label: str, terms: Iterable[str]) -> Categories:
        return self._with(replace(self[label], rejected=_without(self[label].rejected, terms)))

    @property
    def _entries(self) -> tuple[Entry, ...]:
        return (*self.members, *self.headings)

    def _with(self, new: Entry) -> Categories:
        return Categories.from_entries(new if entry.label == new.label else entry for entry in self._entries)

    def _rehomed(self, parent: str, heir: str | None) -> list[Entry]:
        return [replace(entry, parent=heir) if entry.parent == parent else entry for entry in self._entries]


def shared_seed_error(seed: str, first: str, second: str) -> InputError:
    return InputError(f'"{seed}" is a seed of both "{first}" and "{second}". Keep it in one of them only.')


def _line_above(entry: Entry, known: dict[str, Entry]) -> list[Entry]:
    """An entry's parents, the topmost first. One that isn't known yet is added as a heading."""
    line = [entry]
    while parent := line[0].parent:
        above = known.setdefault(parent.lower(), Heading(parent))
        if above in line:
            raise InputError(f'"{above.label}" would be under itself. Choose another parent.')
        if len(line) == MAX_DEPTH:
            raise InputError(f'"{entry.label}" is nested deeper than the limit of {MAX_DEPTH} levels. Move it up.')
        line.insert(0, above)
    return line[:-1]


def _linked(entry: E, known: Mapping[str, Entry]) -> E:
    """The entry, with its parent spelled as the parent spells itself."""
    parent = entry.parent and known[entry.parent.lower()].label
    return entry if parent == entry.parent else replace(entry, parent=parent)


def _joined(kept: Entry, more: Entry) -> Entry:
    description = kept.description if more.description in kept.description else f"{kept.description} {more.description}"
    heading = Heading(kept.label, description, kept.parent or more.parent)
    if not (parts := [part for part in (kept, more) if isinstance(part, Category)]):
        return heading
    return Category(
        seeds=tuple(seed for part in parts for seed in part.seeds),
        rejected=tuple(term for part in parts for term in part.rejected),
        spare=tuple(entry for part in parts for entry in part.entries),
        examples=tuple(example for part in parts for example in part.examples),
        reach=parts[0].reach or parts[-1].reach,
        former_labels=tuple(name for part in parts for name in part.names),
        **vars(heading),
    )


def _fields(label: str, details: Details) -> dict[str, Any]:
    given = dict(details) if isinstance(details, Mapping) else {"seeds": details}
    if unknown := [name for name in given if name not in ("seeds", "description", "examples", "parent", "reach")]:
        raise InputError(f'"{label}" has a "{unknown[0]}". Give seeds, description, examples, parent or reach.')
    fields = {name: value for name, value in given.items() if value is not None}
    for name in fields.keys() & {"seeds", "examples"}:
        is_list = isinstance(fields[name], Iterable) and not isinstance(fields[name], str)
        fields[name] = tuple(fields[name]) if is_list else (fields[name],)
    texts = [label, *(text for value in fields.values() for text in (value if isinstance(value, tuple) else [value]))]
    if odd := [text for text in texts if not isinstance(text, str)]:
        raise InputError(f'The category "{label}" holds {odd[0]!r}, which is not text. Give strings only.')
    return fields
