"""Categories, and the edits that an analyst makes to a set of them. Every edit returns a new set."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from catelab.errors import InputError

MAX_CATEGORIES = 200
OTHER = "Other"
BLANK = "(blank)"
NON_ANSWER = "(non-answer)"


def plain(term: str) -> str:
    """The spelling under which two typed terms count as the same."""
    return " ".join(term.lower().split())


def _distinct(terms: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(plain, terms))))


def _without(terms: Iterable[str], unwanted: Iterable[str]) -> tuple[str, ...]:
    dropped = set(_distinct(unwanted))
    return tuple(term for term in terms if term not in dropped)


@dataclass(frozen=True)
class Category:
    """A free-text label, the seeds that define it (the label itself if none), and the terms it must not hold."""

    label: str
    seeds: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        label = " ".join(self.label.split())
        if not label:
            raise InputError("A category has no label. Type a name for it, or remove it.")
        if label.lower() in (OTHER.lower(), BLANK, NON_ANSWER):
            raise InputError(
                f'"{label}" is the code for documents that fit no category, and is given automatically. '
                "Remove this category, or give it another label."
            )
        seeds = _distinct(self.seeds) or _distinct([label])
        object.__setattr__(self, "label", label)
        object.__setattr__(self, "seeds", seeds)
        object.__setattr__(self, "rejected", _without(_distinct(self.rejected), seeds))


@dataclass(frozen=True)
class Categories:
    """Categories in the user's order, with distinct labels and no seed in two of them."""

    members: tuple[Category, ...] = ()

    def __post_init__(self) -> None:
        if len(self.members) > MAX_CATEGORIES:
            raise InputError(
                f"There are {len(self.members):,} categories and the limit is {MAX_CATEGORIES}. "
                "Merge some, or split them into several category sets."
            )
        labels: set[str] = set()
        owners: dict[str, str] = {}
        for category in self.members:
            if category.label.lower() in labels:
                raise InputError(f'Two categories are labelled "{category.label}". Rename one, or merge them.')
            labels.add(category.label.lower())
            for seed in category.seeds:
                if owners.setdefault(seed, category.label) != category.label:
                    raise shared_seed_error(seed, owners[seed], category.label)

    @classmethod
    def of(cls, given: Mapping[str, Iterable[str] | str] | Iterable[str]) -> Categories:
        """Categories from names, or from a mapping of label to seeds."""
        pairs = given.items() if isinstance(given, Mapping) else ((name, ()) for name in given)
        return cls(tuple(Category(label, (s,) if isinstance(s, str) else tuple(s)) for label, s in pairs))

    @classmethod
    def from_json(cls, records: Iterable[Mapping[str, Any]]) -> Categories:
        return cls(tuple(Category(r["label"], tuple(r["seeds"]), tuple(r["rejected"])) for r in records))

    def to_json(self) -> list[dict[str, Any]]:
        return [{"label": c.label, "seeds": list(c.seeds), "rejected": list(c.rejected)} for c in self]

    def __iter__(self) -> Iterator[Category]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, label: str) -> Category:
        for category in self.members:
            if category.label == label:
                return category
        raise InputError(f'There is no category "{label}". It may have been renamed or deleted; choose another.')

    @property
    def labels(self) -> list[str]:
        return [category.label for category in self.members]

    @property
    def seeds(self) -> list[str]:
        return [seed for category in self.members for seed in category.seeds]

    def add(self, label: str, seeds: Iterable[str] = ()) -> Categories:
        return Categories((*self.members, Category(label, tuple(seeds))))

    def extend(self, more: Categories) -> Categories:
        """Add categories. One with a label that is here already adds its terms to that category."""
        known, extended = {label.lower(): label for label in self.labels}, self
        for new in more:
            if label := known.get(new.label.lower()):
                old = self[label]
                extended = extended._change(label, seeds=old.seeds + new.seeds, rejected=old.rejected + new.rejected)
            else:
                extended = Categories((*extended, new))
        return extended

    def delete(self, label: str) -> Categories:
        return Categories(tuple(category for category in self.members if category is not self[label]))

    def rename(self, label: str, new_label: str) -> Categories:
        return self._change(label, label=new_label)

    def merge(self, label: str, into: str) -> Categories:
        """Fold one category into another, which keeps its label."""
        if label == into:
            raise InputError("A category can't be merged into itself. Choose two different categories.")
        gone, kept = self[label], self[into]
        return self.delete(label)._change(into, seeds=kept.seeds + gone.seeds, rejected=kept.rejected + gone.rejected)

    def add_seeds(self, label: str, terms: Iterable[str]) -> Categories:
        return self._change(label, seeds=(*self[label].seeds, *terms))

    def set_seeds(self, label: str, terms: Iterable[str]) -> Categories:
        return self._change(label, seeds=tuple(terms))

    def remove_seeds(self, label: str, terms: Iterable[str]) -> Categories:
        seeds = _without(self[label].seeds, terms)
        if not seeds:
            raise InputError(f'"{label}" would have no seed left. Give it another seed first, or delete it.')
        return self._change(label, seeds=seeds)

    def reject(self, label: str, terms: Iterable[str]) -> Categories:
        """Keep terms out of a category until `unreject`; a seed among them stops being one."""
        terms = tuple(terms)
        return self.remove_seeds(label, terms)._change(label, rejected=self[label].rejected + terms)

    def unreject(self, label: str, terms: Iterable[str]) -> Categories:
        return self._change(label, rejected=_without(self[label].rejected, terms))

    def _change(self, which: str, /, **changes: Any) -> Categories:
        old = self[which]
        return Categories(tuple(replace(old, **changes) if category is old else category for category in self))


def shared_seed_error(seed: str, first: str, second: str) -> InputError:
    return InputError(f'"{seed}" is a seed of both "{first}" and "{second}". Keep it in one of them only.')
