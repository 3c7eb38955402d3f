"""Category sets as the user works on them: colours and corrections that follow each edit, and undo."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, TypeVar

from catelab.codebook.categories import OTHER, Categories
from catelab.coder.labels import Codes, Told, as_codes
from catelab.embedding.settings import Settings
from catelab.errors import InputError
from catelab.project.storage.items import Text

T = TypeVar("T")

UNDO_STEPS = 50

Keys = str | tuple[str, ...]
RowKeys = dict[str, dict[int, Keys]]
"""For each table, the keys of the categories that the user gave to some of its rows. Format 1 has one a row."""


@dataclass(frozen=True)
class Draft:
    """Categories with an identity. The user's codes are stored by key, so no rename, merge or undo rewrites them."""

    categories: Categories = field(default_factory=Categories)
    keys: dict[str, str] = field(default_factory=dict)  # by label
    colours: dict[str, int] = field(default_factory=dict)  # by label: a place in the palette
    merged: dict[str, str] = field(default_factory=dict)  # a vanished key, and the key that took it in

    def __post_init__(self) -> None:
        if not set(self.categories.labels) == set(self.keys) == set(self.colours):
            raise ValueError("categories, keys and colours disagree")

    def edited(self, categories: Categories) -> Draft:
        """The draft after any edit. Renames and merges are recognised by where a vanished label's seeds went."""
        was = {label: label for label in categories.labels if label in self.keys}
        owners = {seed: category.label for category in categories for seed in category.seeds}
        merged = dict(self.merged)
        for gone in (category for category in self.categories if category.label not in categories.labels):
            heir = next((owners[seed] for seed in gone.seeds if seed in owners), None)
            if heir and was.setdefault(heir, gone.label) != gone.label:
                old, new = self.keys[gone.label], self.keys[was[heir]]
                merged = {key: new if into == old else into for key, into in merged.items()} | {old: new}
        keys = {label: self.keys[old] for label, old in was.items()}
        colours = {label: self.colours[old] for label, old in was.items()}
        for label in (label for label in categories.labels if label not in was):
            taken = {*keys.values(), *merged}
            keys[label] = next(key for n in count() if (key := label + "+" * n) not in taken)
            colours[label] = next(slot for slot in count() if slot not in colours.values())
        return Draft(categories, keys, colours, merged)

    def key_of(self, code: str) -> str:
        return OTHER if code == OTHER else self.keys[self.categories[code].label]

    def codes(self, rows: Mapping[int, Keys]) -> dict[int, Codes]:
        """Stored keys as this draft's labels. Those of a deleted category lie dormant."""
        labels = {key: label for label, key in self.keys.items()} | {OTHER: OTHER}
        labels |= {key: labels.get(into, "") for key, into in self.merged.items()}
        found = {row: [labels[key] for key in as_codes(keys) if labels.get(key)] for row, keys in rows.items()}
        return {row: as_codes(names) for row, names in found.items() if names}


@dataclass(frozen=True)
class Offer:
    """The categories that the user had to choose from when coding these rows."""

    table: str
    keys: tuple[str, ...]
    rows: tuple[int, ...]
    labelled: bool = False  # the answers were taken from a column of the file


@dataclass(frozen=True)
class Verdict:
    """The answer to one question: is this row about that category? None takes it back."""

    table: str
    key: str
    row: int
    is_yes: bool | None


@dataclass(frozen=True)
class Setup:
    """What a step replaced beside the categories: restoring a round, or answering a question."""

    settings: Settings | None = None
    text: Text | None = None
    verdict: Verdict | None = None
    is_restore: bool = False


@dataclass(frozen=True)
class CategorySet:
    draft: Draft = field(default_factory=Draft)
    earlier: tuple[Draft, ...] = ()
    corrections: RowKeys = field(default_factory=dict)
    answers: RowKeys = field(default_factory=dict)  # to the blind check; they never train
    offers: tuple[Offer, ...] = ()  # an answer that is in none counts for any categories
    replaced: tuple[Setup | None, ...] = ()  # by each of the last steps in `earlier`
    correction_offers: tuple[Offer, ...] = ()
    verdicts: dict[str, dict[str, dict[int, bool]]] = field(default_factory=dict)  # by table, key and row
    exact: bool = False  # it codes by exactly its dictionary, and not by the coder
    dropped: dict[str, tuple[str, ...]] = field(default_factory=dict)  # by key: candidates that aren't offered again
    is_undone: bool = False  # the last thing that the user did was an undo

    @property
    def categories(self) -> Categories:
        return self.draft.categories

    @property
    def last_replaced(self) -> Setup | None:
        """What the next undo has to bring back beside the categories."""
        return self.replaced[-1] if self.replaced else None

    def with_draft(self, draft: Draft, replacing: Setup | None = None) -> CategorySet:
        if draft == self.draft and not replacing:
            return self
        replaced = (*self.replaced, replacing)[-UNDO_STEPS:] if replacing or any(self.replaced) else ()
        earlier = (*self.earlier, self.draft)[-UNDO_STEPS:]
        return replace(self, draft=draft, earlier=earlier, replaced=replaced, is_undone=False)

    def forgetting(self, name: str) -> CategorySet:
        """No step of undo brings this field of its `Setup` back any more."""
        blanks: dict[str, Any] = {name: None}
        return replace(
            self, replaced=tuple(each and replace(each, **blanks) for each in self.replaced), is_undone=False
        )

    def without(self, tables: Collection[str]) -> CategorySet:
        """Steps of undo and dropped candidates go too, as they may hold words of these tables."""

        def others(by_table: dict[str, T]) -> dict[str, T]:
            return {table: own for table, own in by_table.items() if table not in tables}

        return CategorySet(
            self.draft,
            corrections=others(self.corrections),
            answers=others(self.answers),
            offers=tuple(offer for offer in self.offers if offer.table not in tables),
            correction_offers=tuple(offer for offer in self.correction_offers if offer.table not in tables),
            verdicts=others(self.verdicts),
            exact=self.exact,
        )

    def set_aside_since(self, before: Draft, table: str) -> int:
        """How many rows that the user coded have lost a code since, because its category is gone."""
        known = {*self.draft.keys.values(), OTHER}
        known |= {key for key, into in self.draft.merged.items() if into in known}
        gone = {*before.keys.values(), *(key for key, into in before.merged.items() if into in before.keys.values())}
        given = (*self.corrections.get(table, {}).items(), *self.answers.get(table, {}).items())
        return len({row for row, keys in given if (gone - known).intersection(as_codes(keys))})

    def told(self, draft: Draft, table: str) -> Told:
        """Under that draft's labels. A correction speaks only of the categories that it was given among."""
        codes, verdicts = draft.codes(self.corrections.get(table, {})), self.verdicts.get(table, {})
        offers = {row: offer.keys for offer in self.correction_offers if offer.table == table for row in offer.rows}
        answers = {}
        for label, key in draft.keys.items():
            said = {row: label in own for row, own in codes.items() if label in own or key in offers.get(row, [key])}
            # A No to one part of a merged category says nothing of the whole.
            parts = (verdicts.get(gone, {}) for gone, into in draft.merged.items() if into == key)
            answers[label] = said | verdicts.get(key, {}) | {row: True for own in parts for row in own if own[row]}
        return Told(codes, {label: said for label, said in answers.items() if said})

    def with_verdicts(self, verdicts: Iterable[Verdict]) -> CategorySet:
        stored = {table: {key: dict(rows) for key, rows in own.items()} for table, own in self.verdicts.items()}
        for verdict in verdicts:
            if verdict.is_yes is None:
                stored.get(verdict.table, {}).get(verdict.key, {}).pop(verdict.row, None)
            else:
                stored.setdefault(verdict.table, {}).setdefault(verdict.key, {})[verdict.row] = verdict.is_yes
        return replace(self, verdicts=stored)

    def answered(self, verdict: Verdict) -> CategorySet:
        """As a step that can be undone."""
        before = replace(verdict, is_yes=self.verdicts.get(verdict.table, {}).get(verdict.key, {}).get(verdict.row))
        return self.with_draft(self.draft, Setup(verdict=before)).with_verdicts([verdict])

    def undone(self) -> CategorySet:
        if not self.earlier:
            raise InputError("There is no edit to undo. To go further back, restore a round from the history.")
        verdict = self.last_replaced.verdict if self.last_replaced else None
        *earlier, draft = self.earlier
        undone = replace(self, draft=draft, earlier=tuple(earlier), replaced=self.replaced[:-1], is_undone=True)
        return undone.with_verdicts([verdict]) if verdict else undone


def with_offer(offers: Iterable[Offer], new: Offer) -> tuple[Offer, ...]:
    """Its rows leave the offer that they were in."""
    kept, rows = [], set(new.rows)
    for old in offers:
        if replace(old, rows=new.rows) == new:
            rows.update(old.rows)
        elif left := tuple(row for row in old.rows if old.table != new.table or row not in rows):
            kept.append(replace(old, rows=left))
    return (*kept, replace(new, rows=tuple(sorted(rows))))
