"""A project: text, category sets, settings and the history of rounds, saved at every change."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from catelab.analysis.coding.codes import STRICTNESS, Coding, code_rows
from catelab.analysis.snapshot import Snapshot
from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.project.cache import Recent
from catelab.project.storage.contents import Contents, Loaded
from catelab.project.storage.drafts import CategorySet, Draft
from catelab.project.storage.state import Round, State, Text
from catelab.project.storage.store import Store
from catelab.text.building import encode_texts
from catelab.text.categories.codebook import Categories
from catelab.text.corpus import Corpus, TextSettings
from catelab.text.table import Table, release_dropped_tables
from catelab.training.model import Model

LONGEST_NAME = 200

_codings: Recent[Coding] = Recent(3)


class Project:
    """A handle on a folder. Every read sees what any tab or process last saved, and every change is atomic."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.store = Store(self.folder)
        self.contents = Contents(self.store)

    @classmethod
    def open(cls, folder: Path) -> Project:
        project = cls(folder)
        project.store.read()
        return project

    @classmethod
    def create(cls, folder: Path, name: str | None = None) -> Project:
        """Start a project in a new or empty folder, or open the one that is there."""
        project = cls(folder)
        project.store.create(State(project.folder.name if name is None else checked_name(name)))
        return cls.open(folder)

    @property
    def state(self) -> State:
        return self.store.read()

    def rename(self, name: str) -> None:
        self._set(name=checked_name(name))

    def change_settings(self, **changes: Any) -> None:
        """Change some fields of the training `Settings`. They hold from the next round."""
        self.store.update(lambda state: replace(state, settings=replace(state.settings, **changes)))

    # Text

    @property
    def text(self) -> Text:
        if (text := self.state.text) is None:
            raise InputError("This project has no text yet. Give it some first.")
        return text

    def table(self, round: Round | None = None) -> Table:
        """The current table, or the one that a round was trained on."""
        return self.contents.table(round.text if round else self.text)

    def corpus(self) -> Corpus:
        return self.contents.corpus(self.text)

    def set_text(
        self,
        table: Table | None = None,
        settings: TextSettings | None = None,
        progress: Progress = silent,
        check: Callable[[Corpus], object] | None = None,
    ) -> None:
        """Change the table (or its text columns), the text settings, or both, unless `check` raises.

        Sets and history stay, and corrections stay with the table that they were made on.
        """
        with self.store.working():
            old = self.state.text
            settings = settings or (old.settings if old else TextSettings())
            if table is None:
                text = Text.of(self.text.table, self.text.columns, settings)
            else:
                text = Text.of(self.contents.stage_table(table), table.text_columns, settings)
            del table  # from here on the copy on disk serves, which takes no memory
            release_dropped_tables()
            corpus = self.contents.stage_corpus(text, progress)
            if check:
                check(corpus)
            self._set(text=text)

    # Category sets

    def categories(self, set_name: str) -> Categories:
        return self.state.set(set_name).categories

    def edit_categories(self, set_name: str, edit: Callable[[Categories], Categories]) -> None:
        """Apply an edit to whatever is stored by then, so that quick edits and other tabs lose nothing."""
        self._change_set(set_name, lambda old: old.with_draft(old.draft.edited(edit(old.categories))))

    def undo(self, set_name: str) -> None:
        self._change_set(set_name, CategorySet.undone)

    def choose_set(self, name: str) -> None:
        self.store.update(lambda state: replace(state.with_set(name, state.set(name)), active_set=name))

    def add_set(self, name: str, categories: Categories | None = None) -> str:
        """Add a set and make it the active one. It takes the place of a set that was never used."""
        name, new = checked_name(name), CategorySet(Draft().edited(categories or Categories()))

        def change(state: State) -> State:
            used = state.sets if state.rounds or list(state.sets.values()) != [CategorySet()] else {}
            return replace(state, sets=used | {_unused(name, used): new}, active_set=name)

        self.store.update(change)
        return name

    def rename_set(self, old: str, new: str) -> str:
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

        with self.store.working():  # a run in progress knows its set by name
            self.store.update(change)
        return new

    def delete_set(self, name: str) -> None:
        """Delete a set with its rounds and corrections."""

        def change(state: State) -> State:
            state.set(name)
            if not (sets := {other: each for other, each in state.sets.items() if other != name}):
                raise InputError("A project needs one category set. Add another before you delete this one.")
            active = state.active_set if state.active_set in sets else next(iter(sets))
            rounds = tuple(each for each in state.rounds if each.set_name != name)
            return replace(state, sets=sets, active_set=active, rounds=rounds)

        with self.store.working():
            self.store.update(change)

    # Rounds

    def result(self, set_name: str | None = None) -> Round:
        """The latest finished round, of one set or of any."""
        state = self.state
        if set_name is not None:
            state.set(set_name)
        if (latest := state.latest(set_name, finished=True)) is None:
            what = "This project" if set_name is None else f'The set "{set_name}"'
            remedy = "Continue the interrupted one (`catelab train --resume`)" if state.latest(set_name) else "Train it"
            raise InputError(f"{what} has no finished run. {remedy} first.")
        return latest

    def model(self, round: Round) -> Model:
        """The model of a round as it now stands."""
        return self._of_stored(round, self.contents.model)

    def snapshots(self, round: Round) -> list[Snapshot]:
        """Those of each iteration, or only of the last if the command line or the API trained the round."""
        return self._of_stored(round, lambda r: [self.contents.snapshot(r.snapshots[i]) for i in sorted(r.snapshots)])

    def snapshot(self, round: Round) -> Snapshot:
        """That of the round's last iteration."""
        return self._of_stored(round, lambda r: self.contents.snapshot(r.snapshots[r.iteration]))

    def restore(self, number: int, progress: Progress = silent) -> Round | None:
        """Bring back a round's text, settings and categories, and its model as a new round. None if that is pruned."""

        def change(state: State) -> State:
            changed = state.with_set(old.set_name, state.set(old.set_name).with_draft(old.draft))
            changed = replace(changed, text=old.text, settings=old.settings, active_set=old.set_name)
            again = replace(old, number=state.rounds_made + 1, started=time.time(), restored_from=number)
            return changed.with_round(replace(again, comparison=False)) if old.model else changed

        with self.store.working():
            old = self.state.round(number)
            self.contents.stage_corpus(old.text, progress)
            state = self.store.update(change)
        return state.latest() if old.model else None

    # Coding

    @property
    def strictness(self) -> float:
        return STRICTNESS if (chosen := self.state.strictness) is None else chosen

    def set_strictness(self, strictness: float) -> None:
        self._set(strictness=checked_strictness(strictness))

    def corrections(self, round: Round) -> dict[int, str]:
        """The user's code for some rows of the round's table, under the labels that the round knows."""
        return round.draft.codes(self.state.set(round.set_name).corrections.get(round.text.table, {}))

    def answers(self, round: Round) -> dict[int, str]:
        """As `corrections`, for the blind check. Nothing learns from these."""
        return round.draft.codes(self.state.set(round.set_name).answers.get(round.text.table, {}))

    def correct(self, round: Round, codes: Mapping[int, str | None]) -> None:
        """Give rows one of the round's labels or Other. None takes a correction back."""
        self._record("corrections", round, codes)

    def answer(self, round: Round, codes: Mapping[int, str | None]) -> None:
        self._record("answers", round, codes)

    def coding(self, round: Round, progress: Progress = silent) -> Coding:
        """The round's own table, coded with the user's corrections."""
        round, corrections = self.state.round(round.number), self.corrections(round)
        key = self.folder, round.model, frozenset(corrections.items())
        return _codings.get(key, lambda: code_rows(self.model(round), None, corrections, progress))

    def code_table(self, round: Round, table: Table, progress: Progress = silent) -> tuple[Coding, float]:
        """Another table coded without retraining, and the share of its words that the model doesn't know."""
        model = self.model(round)
        rows = encode_texts(model.corpus, table.iter_texts)
        own = self.table(round)
        is_own = len(own) == len(table) and all(map(str.__eq__, own.iter_texts(), table.iter_texts()))
        coding = self.coding(round, progress) if is_own else code_rows(model, rows, self.corrections(round), progress)
        return coding, rows.unknown_share

    def _record(self, kind: Literal["corrections", "answers"], round: Round, codes: Mapping[int, str | None]) -> None:
        n_rows = len(self.table(round))
        if outside := [row for row in codes if not 0 <= row < n_rows]:
            raise InputError(f"There is no row {outside[0]}. Rows are numbered from 0 to {n_rows - 1}.")
        given = {int(row): code and round.draft.key_of(code) for row, code in codes.items()}

        def change(old: CategorySet) -> CategorySet:
            tables = getattr(old, kind)
            rows = {row: key for row, key in (tables.get(round.text.table, {}) | given).items() if key}
            return replace(old, **{kind: tables | {round.text.table: rows}})

        self._change_set(round.set_name, change)

    def _of_stored(self, round: Round, load: Callable[[Round], Loaded]) -> Loaded:
        """A run in progress may replace an item between our reading its name and its files."""
        while True:
            round = self.state.round(round.number)
            try:
                return load(round)
            except InputError:
                if self.state.round(round.number) == round:
                    raise

    def _set(self, **changes: Any) -> None:
        self.store.update(lambda state: replace(state, **changes))

    def _change_set(self, name: str, change: Callable[[CategorySet], CategorySet]) -> None:
        self.store.update(lambda state: state.with_set(name, change(state.set(name))))


def checked_name(name: str) -> str:
    if not 0 < len(name := " ".join(name.split())) <= LONGEST_NAME:
        raise InputError(f"The name is {'too long' if name else 'empty'}. Type 1 to {LONGEST_NAME} characters.")
    return name


def checked_strictness(strictness: float) -> float:
    if not 0 <= strictness <= 1:
        raise InputError(f"Strictness is {strictness}. Give a number from 0 to 1.")
    return float(strictness)


def _unused(name: str, taken: Collection[str]) -> str:
    if name in taken:
        raise InputError(f'There is a category set "{name}" already. Choose another name.')
    return name
