"""A project's category sets, and every edit to them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import reduce

from catelab.codebook.categories import Categories
from catelab.errors import InputError
from catelab.progress import silent
from catelab.project.parts.texts import Texts
from catelab.project.storage.drafts import CategorySet, Draft, Setup
from catelab.project.storage.state import State, checked_name
from catelab.project.storage.store import Store


class Sets:
    def __init__(self, store: Store, texts: Texts) -> None:
        self._store, self._texts = store, texts

    def categories(self, set_name: str) -> Categories:
        return self._store.read().set(set_name).categories

    def edit(self, set_name: str, *steps: Callable[[Categories], Categories]) -> None:
        """Apply an edit to whatever is stored by then, so that quick edits and other tabs lose nothing.

        A category is followed through each step, so one may change its label and the next all its seeds.
        """

        def change(old: CategorySet) -> CategorySet:
            return old.with_draft(reduce(lambda draft, step: draft.edited(step(draft.categories)), steps, old.draft))

        self._change(set_name, change)

    def undo(self, set_name: str) -> None:
        """Undoing a restore brings the text and the settings back too."""

        def change(state: State) -> State:
            setup = state.set(set_name).last_replaced or Setup()
            state = state.with_text_back(setup.text) if setup.text else state
            return replace(
                state.with_set(set_name, state.set(set_name).undone()), settings=setup.settings or state.settings
            )

        if (setup := self._store.read().set(set_name).last_replaced) and setup.text:
            with self._store.working():
                self._texts.stage_corpus(setup.text, silent)
                self._store.update(change)
        else:
            self._store.update(change)

    def set_exact(self, set_name: str, exact: bool) -> None:
        self._change(set_name, lambda old: replace(old, exact=exact))

    def drop(self, set_name: str, label: str, terms: Collection[str], is_dropped: bool = True) -> None:
        """Pass candidates over, or have them offered again. Unlike a rejection, it tells the coder nothing."""

        def change(old: CategorySet) -> CategorySet:
            key = old.draft.key_of(label)
            others = (term for term in old.dropped.get(key, ()) if term not in terms)
            return replace(old, dropped=old.dropped | {key: (*others, *(terms if is_dropped else ()))})

        self._change(set_name, change)

    def choose(self, name: str) -> None:
        self._store.update(lambda state: replace(state.with_set(name, state.set(name)), active_set=name))

    def add(self, name: str, categories: Categories | None = None) -> str:
        """Add a set and make it the active one. It takes the place of a set that was never used."""
        name, new = checked_name(name), CategorySet(Draft().edited(categories or Categories()))

        def change(state: State) -> State:
            used = state.sets if state.rounds or list(state.sets.values()) != [CategorySet()] else {}
            return replace(state, sets=used | {_unused(name, used): new}, active_set=name)

        self._store.update(change)
        return name

    def rename(self, old: str, new: str) -> str:
        new = checked_name(new)

        def change(state: State) -> State:
            state.set(old)
            names = {name: name for name in state.sets} | {old: _unused(new, state.sets.keys() - {old})}
            return replace(
                state,
                sets={names[name]: each for name, each in state.sets.items()},
                active_set=names[state.active_set],
                rounds=tuple(replace(each, set_name=names[each.set_name]) for each in state.rounds),
            )

        with self._store.working():  # a run in progress knows its set by name
            self._store.update(change)
        return new

    def delete(self, name: str) -> None:
        """Delete a set with its rounds and corrections."""

        def change(state: State) -> State:
            state.set(name)
            if not (sets := {other: each for other, each in state.sets.items() if other != name}):
                raise InputError("A project needs one category set. Add another before you delete this one.")
            active = state.active_set if state.active_set in sets else next(iter(sets))
            rounds = tuple(each for each in state.rounds if each.set_name != name)
            return replace(state, sets=sets, active_set=active, rounds=rounds)

        with self._store.working():
            self._store.update(change)

    def _change(self, set_name: str, change: Callable[[CategorySet], CategorySet]) -> None:
        self._store.update(lambda state: state.with_set(set_name, change(state.set(set_name))))


def _unused(name: str, taken: Collection[str]) -> str:
    if name in taken:
        raise InputError(f'There is a category set "{name}" already. Choose another name.')
    return name
