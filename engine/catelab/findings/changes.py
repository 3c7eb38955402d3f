"""What changed from one snapshot to another: an iteration, or a round of edits."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from catelab.findings.separation import Separation
from catelab.findings.snapshot import Snapshot


class Move(NamedTuple):
    term: str
    source: str
    target: str


@dataclass(frozen=True)
class Changes:
    """Categories go by their later labels. A term that moved or became a seed is in neither `came` nor `went`."""

    came: dict[str, tuple[str, ...]]
    went: dict[str, tuple[str, ...]]
    moved: tuple[Move, ...]
    promoted: dict[str, tuple[str, ...]]  # listed before, and now seeds of the same category
    added: tuple[str, ...]
    deleted: tuple[str, ...]
    renamed: dict[str, str]  # from the earlier label
    separation_before: Separation
    separation_after: Separation
    count: int  # of the terms in each list that were compared

    @property
    def summary(self) -> str:
        came, went, promoted = (sum(map(len, terms.values())) for terms in (self.came, self.went, self.promoted))
        counts = {"came": came, "went": went, "moved": len(self.moved), "made a seed": promoted}
        parts = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
        sentence = f"In each top {self.count}: {parts}." if parts else f"No top {self.count} changed."
        before, after = self.separation_before.overall, self.separation_after.overall
        if before is None or after is None or self.separation_before.measure != self.separation_after.measure:
            return sentence
        if f"{before:.2f}" == f"{after:.2f}":
            return f"{sentence} Separation stayed at {after:.2f}."
        return f"{sentence} Separation went from {before:.2f} to {after:.2f}."


def newcomers(
    before: Snapshot | None, after: Snapshot, ranking: str | None = None, count: int = 10
) -> dict[str, set[str]]:
    """By label, the listed terms that the category didn't list before. Nothing is new in a first snapshot."""
    old, new = _listed(before or after, after, ranking, count)
    return {label: set(terms) - set(old.get(label, ())) for label, terms in new.items()}


def changes_between(before: Snapshot, after: Snapshot, ranking: str | None = None, count: int = 10) -> Changes:
    old, new = _listed(before, after, ranking, count)
    came = {label: [term for term in terms if term not in old.get(label, ())] for label, terms in new.items()}
    went = {label: [term for term in terms if term not in new.get(label, ())] for label, terms in old.items()}
    # A term that the user moves becomes a seed of its new category, and seeds are not listed.
    homes = {term: label for arrivals in (came, after.seeds) for label, terms in arrivals.items() for term in terms}
    moved = [Move(t, label, homes[t]) for label, terms in went.items() for t in terms if homes.get(t, label) != label]
    arrived = {(move.term, move.target) for move in moved}
    return Changes(
        {label: tuple(term for term in terms if (term, label) not in arrived) for label, terms in came.items()},
        {label: tuple(term for term in terms if term not in homes) for label, terms in went.items()},
        tuple(moved),
        {label: tuple(term for term in terms if homes.get(term) == label) for label, terms in went.items()},
        tuple(label for label in new if label not in old),
        tuple(label for label in old if label not in new),
        _renamed(before, after),
        before.separation,
        after.separation,
        count,
    )


def _listed(before: Snapshot, after: Snapshot, ranking: str | None, count: int) -> list[dict[str, list[str]]]:
    """Both snapshots' lists under the later labels. An earlier model that lacks the ranking gives its default."""
    ranking, renamed = ranking or after.ranking, _renamed(before, after)
    sides = before.lists(ranking if ranking in before.rankings else None, count), after.lists(ranking, count)
    return [{renamed.get(own.label, own.label): [term.text for term in own.terms] for own in side} for side in sides]


def _renamed(before: Snapshot, after: Snapshot) -> dict[str, str]:
    """A label that is gone lives on in the new label that holds most of its seeds."""
    shared = [
        (len(set(old_seeds) & set(new_seeds)), old, new)
        for old, old_seeds in before.seeds.items()
        if old not in after.seeds
        for new, new_seeds in after.seeds.items()
        if new not in before.seeds
    ]
    renamed: dict[str, str] = {}
    for count, old, new in sorted(shared, key=lambda match: -match[0]):
        if count and old not in renamed and new not in renamed.values():
            renamed[old] = new
    return renamed
