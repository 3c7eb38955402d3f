"""A project's text: the table as it was given, and the corpus that is made of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from catelab.ingest.table import Table, release_dropped_tables
from catelab.progress import Progress, silent
from catelab.project.storage.contents import Contents
from catelab.project.storage.items import Item, Text
from catelab.project.storage.state import Round, State
from catelab.project.storage.store import Store
from catelab.text.building import build_corpus
from catelab.text.corpus import NEW_TEXT, Corpus, TextSettings


class Texts:
    def __init__(self, store: Store, contents: Contents) -> None:
        self._store, self._contents = store, contents

    @property
    def current(self) -> Text:
        return self._store.read().current_text

    def table(self, round: Round | None = None) -> Table:
        """The current table, or the one that a round was trained on."""
        return self._contents.table(round.text if round else self.current)

    def corpus(self) -> Corpus:
        return self._contents.corpus(self.current)

    def change(
        self,
        table: Table | None = None,
        settings: TextSettings | None = None,
        progress: Progress = silent,
        check: Callable[[Corpus], object] | None = None,
    ) -> None:
        """Change the table (or its text columns), the text settings, or both, unless `check` raises.

        Sets and history stay, and corrections stay with the table that they were made on.
        """
        with self._store.working():
            old = self._store.read().text
            settings = settings or (old.settings if old else NEW_TEXT)
            if table is None:
                text = Text.of(self.current.table, self.current.columns, settings)
            else:
                text = Text.of(self._contents.stage_table(table), table.text_columns, settings)
            del table  # from here on the copy on disk serves, which takes no memory
            release_dropped_tables()
            corpus = self.stage_corpus(text, progress)
            if check:
                check(corpus)
            self._store.update(partial(_with_text, text))

    def stage_corpus(self, text: Text, progress: Progress) -> Corpus:
        """The stored corpus if there is a sound one, or else a new one. Call it while `working`."""
        if stored := self._contents.if_sound(text.corpus, Corpus.load):
            return stored
        corpus = build_corpus(self._contents.staged_table(text).iter_texts, text.settings, progress)
        self._store.stage(text.corpus, corpus.save)
        return corpus

    def bring_back(self, text: Text, progress: Progress = silent) -> None:
        """One of `State.earlier_texts`."""
        with self._store.working():
            self.stage_corpus(text, progress)
            self._store.update(lambda state: state.with_text_back(text).changed_by_user("text"))

    def delete(self, table: Item) -> None:
        """One of `State.earlier_texts`, with its rounds and corrections."""
        with self._store.working():
            self._store.update(lambda state: state.without_texts(state.earlier_texts.keys() & {table}))


def _with_text(text: Text, state: State) -> State:
    if state.text and state.text.table != text.table:  # what was worked out from the old one must not be handed on
        state = replace(state, warm_up=None, opinions={})
    return replace(state if text == state.text else state.changed_by_user("text"), text=text)
