"""Edits to terms that were picked from lists and maps, and a plain account of what was edited."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from catelab.codebook.categories import Categories, Entry
from catelab.findings.signs import REACHES
from catelab.ingest.table import counted
from catelab.project.project import Project
from catelab.project.storage.drafts import Draft
from catelab.project.storage.state import Round, State


class Pick(NamedTuple):
    term: str
    label: str | None  # the category that it was shown under


def seeded(categories: Categories, picks: Sequence[Pick]) -> Categories:
    for label, terms in _by_label(picks).items():
        categories = categories.add_seeds(label, terms)
    return categories


def rejected(categories: Categories, picks: Sequence[Pick]) -> Categories:
    for label, terms in _by_label(picks).items():
        categories = categories.reject(label, terms)
    return categories


def allowed(categories: Categories, picks: Sequence[Pick]) -> Categories:
    for label, terms in _by_label(picks).items():
        categories = categories.unreject(label, terms)
    return categories


def moved(categories: Categories, picks: Sequence[Pick], to: str) -> Categories:
    """The terms become seeds of `to`, and are rejected where they were shown or were seeds."""
    terms = [pick.term for pick in picks]
    seeds = [Pick(seed, category.label) for category in categories for seed in category.seeds if seed in terms]
    return rejected(categories, [pick for pick in (*picks, *seeds) if pick.label != to]).add_seeds(to, terms)


def edits_between(before: Draft, after: Draft) -> list[str]:
    """A short phrase for each difference."""
    was = {before.keys[category.label]: category for category in before.categories}
    phrases, renamed = [], _later_labels(before, after)
    for new in after.categories:
        if (old := was.pop(after.keys[new.label], None)) is None:
            phrases.append(f'added "{new.label}"')
            continue
        if old.label != new.label:
            phrases.append(f'renamed "{old.label}" to "{new.label}"')
        kept = {*new.entries, *new.rejected}
        changes = {
            "seeded": [term for term in new.entries if term not in old.entries],
            "unseeded": [term for term in old.entries if term not in kept],
            "rejected": [term for term in new.rejected if term not in old.rejected],
            "allowed": [term for term in old.rejected if term not in kept],
        }
        phrases += [f'{verb} {some(terms)} in "{new.label}"' for verb, terms in changes.items() if terms]
        phrases += [f'changed the examples of "{new.label}"'] * (old.examples != new.examples)
        reach = f"take {REACHES[new.reach]}" if new.reach else "find its own reach"
        phrases += [f'had "{new.label}" {reach}'] * (old.reach != new.reach)
        phrases += _outline_edits(old, new, renamed)
    for heading in after.categories.headings:
        if former := next((each for each in before.categories.headings if renamed[each.label] == heading.label), None):
            phrases += [f'renamed "{former.label}" to "{heading.label}"'] * (former.label != heading.label)
            phrases += _outline_edits(former, heading, renamed)
    return phrases + [f'{"merged" if key in after.merged else "deleted"} "{old.label}"' for key, old in was.items()]


def cause_of(state: State, before: Round | None, round: Round) -> str:
    """Why there is this round after that one, in a sentence."""
    if round.restored_from:
        return f"You restored round {state.place_of(state.round(round.restored_from))}."
    if before is None:
        return "The first round." if state.place_of(round) == 1 else "No round before it was finished."
    if not (edits := differences(before, round)):
        return "You trained again without a change."
    return "You pressed Undo." if round.after_undo else f"You {some(edits, between='; ')}."


def differences(before: Round, after: Round) -> list[str]:
    """What the user did between two rounds, in phrases like those of `edits_between`."""
    changed = [name for name, value in asdict(after.settings).items() if value != getattr(before.settings, name)]
    return [
        *edits_between(before.draft, after.draft),
        *(
            ["answered about some texts"]
            if before.answers != after.answers and before.draft.keys == after.draft.keys
            else []
        ),
        *(["changed the text"] if before.text != after.text else []),
        *(f"set {name.replace('_', ' ')} to {_or_default(getattr(after.settings, name))}" for name in changed),
    ]


def set_aside_notes(project: Project, set_name: str, before: Draft) -> list[str]:
    """What to say if an edit since `before` dropped a category that the user had given to some rows."""
    state = project.state
    if not (state.text and (rows := state.set(set_name).set_aside_since(before, state.text.table))):
        return []
    return [
        f"You had coded {counted(rows, 'text')} by hand under a category that is gone now. Those codes are set aside, "
        "not deleted: they count again if the category comes back."
    ]


def some(items: Sequence[str], most: int = 4, between: str = ", ") -> str:
    return between.join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def _later_labels(before: Draft, after: Draft) -> dict[str, str | None]:
    """What each label became. A heading has no key, and is known by the categories under it."""
    heirs = after.codes(dict(enumerate(before.keys.values())))
    labels = {label: heirs[at][0] if at in heirs else None for at, label in enumerate(before.keys)}
    old_labels = {entry.label for _, entry in before.categories.outline()}
    new = [heading.label for heading in after.categories.headings if heading.label not in old_labels]
    for heading in before.categories.headings:
        held = {labels[label] for label in before.categories.under(heading.label)}
        stays = heading.label in after.categories.parents
        heir = None if stays else next((label for label in new if set(after.categories.under(label)) == held), None)
        labels[heading.label] = heir or heading.label
    return labels


def _outline_edits(old: Entry, new: Entry, renamed: Mapping[str, str | None]) -> list[str]:
    phrases = [f'described "{new.label}"'] * (old.description != new.description)
    if renamed.get(old.parent or "") != new.parent:
        phrases.append(f'moved "{new.label}" ' + (f'under "{new.parent}"' if new.parent else "to the top"))
    return phrases


def _by_label(picks: Sequence[Pick]) -> dict[str, list[str]]:
    return {label: [pick.term for pick in picks if pick.label == label] for _, label in picks if label}


def _or_default(value: object) -> object:
    return "its default" if value is None else value
