"""Category sets as the user works on them: colours and corrections that follow each edit, and undo."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from catelab.analysis.coding.labels import Codes, as_codes
from catelab.errors import InputError
from catelab.text.categories.codebook import OTHER, Categories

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
    """The categories that the user had to choose from when answering these rows of the blind check."""

    table: str
    keys: tuple[str, ...]
    rows: tuple[int, ...]


@dataclass(frozen=True)
class CategorySet:
    draft: Draft = field(default_factory=Draft)
    earlier: tuple[Draft, ...] = ()
    corrections: RowKeys = field(default_factory=dict)
    answers: RowKeys = field(default_factory=dict)  # to the blind check; they never train
    offers: tuple[Offer, ...] = ()  # an answer that is in none counts for any categories

    @property
    def categories(self) -> Categories:
        return self.draft.categories

    def with_draft(self, draft: Draft) -> CategorySet:
        if draft == self.draft:
            return self
        return replace(self, draft=draft, earlier=(*self.earlier, self.draft)[-UNDO_STEPS:])

    def with_offer(self, new: Offer) -> CategorySet:
        """Its rows leave the offer that they were in."""
        offers, rows = [], set(new.rows)
        for old in self.offers:
            if (old.table, old.keys) == (new.table, new.keys):
                rows.update(old.rows)
            elif left := tuple(row for row in old.rows if old.table != new.table or row not in rows):
                offers.append(replace(old, rows=left))
        return replace(self, offers=(*offers, replace(new, rows=tuple(sorted(rows)))))

    def undone(self) -> CategorySet:
        if not self.earlier:
            raise InputError("There is no edit to undo. To go further back, restore a round from the history.")
        return replace(self, draft=self.earlier[-1], earlier=self.earlier[:-1])
