"""A project's rounds of training, as they are stored."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Lock

from catelab.coder.scoring import Scored
from catelab.embedding.model import Model
from catelab.embedding.pretrained.download import is_available, revision_of
from catelab.embedding.pretrained.passages import Passages, read_passages
from catelab.errors import InputError
from catelab.findings.snapshot import Snapshot
from catelab.progress import Progress, silent
from catelab.project.parts.texts import Texts
from catelab.project.storage.code_files import load_codes
from catelab.project.storage.contents import Contents, Loaded, warm_up_item
from catelab.project.storage.drafts import Setup
from catelab.project.storage.state import Round, State
from catelab.project.storage.store import Store
from catelab.project.storage.upgrade import upgraded_codes

_ENCODING = Lock()  # a page that wants the vectors waits for the run that is making them


class Rounds:
    def __init__(self, store: Store, contents: Contents, texts: Texts) -> None:
        self._store, self._contents, self._texts = store, contents, texts

    def new(self, set_name: str) -> Round:
        """The round that training would start now. It joins the history with its first checkpoint."""
        state = self._store.read()
        text, settings, own = state.current_text, state.settings, state.set(set_name)
        plan = settings.resolve(self._contents.corpus(text).n_tokens)
        number, warm_up = state.rounds_made + 1, warm_up_item(text, plan)
        return Round(number, set_name, own.draft, text, settings, plan, warm_up, time.time(), after_undo=own.is_undone)

    def result(self, set_name: str | None = None, place: int | None = None) -> Round:
        """The latest finished round, of one set or of any; or else the one at that place in its set's history."""
        state = self._store.read()
        if set_name is not None:
            state.set(set_name)
        if (latest := state.latest(set_name, finished=True)) is None:
            what = "This project" if set_name is None else f'The set "{set_name}"'
            remedy = "Continue the interrupted one (`catelab train --resume`)" if state.latest(set_name) else "Train it"
            raise InputError(f"{what} has no finished run. {remedy} first.")
        finished = {state.place_of(each): each for each in state.history(latest.set_name) if each.finished}
        if place is not None and place not in finished:
            raise InputError(f"There is no finished round {place}. Choose one from {min(finished)} to {max(finished)}.")
        return latest if place is None else finished[place]

    def model(self, round: Round, progress: Progress = silent) -> Model:
        """The model of a round as it now stands, with the encoder's reading of the text if this machine has it."""

        def load(round: Round) -> Model:
            model = self._contents.model(round)
            source, revision = str(model.plan.pretrained), model.plan.revision
            if model.lacks_passages and is_available(source) and revision in (None, revision_of(source)):
                self._contents.remember(round, model := model.but(passages=self.passages(round, progress)))
            return model

        return self._of_stored(round, load)

    def passages(self, round: Round, progress: Progress) -> Passages:
        """The encoder's reading of a round's text, which is made and stored unless there is a sound one."""
        contents = self._contents

        def load() -> Passages:
            with _ENCODING:
                if round.passages and (stored := contents.if_sound(round.passages, Passages.load)):
                    return stored
                source, texts = str(round.plan.pretrained), contents.table(round.text).iter_texts()
                made = read_passages(source, contents.corpus(round.text), texts, None, progress)
                contents.keep(round.passages, made.save)
                return made

        return contents.memory.recall("passages", (self._store.folder, round.passages), load)

    def scores(self, round: Round, answers: str) -> Scored | None:
        """The stored ones of the round's own text, under the answers with this digest."""
        if not round.codes:
            return None
        folder, is_own = self._store.path(round.codes), answers == round.answers
        stored = load_codes(folder, answers, is_own)
        if not stored and round.upgraded and round.model and is_own:
            stored = upgraded_codes(folder, partial(self.model, round))
            if stored:
                self._contents.keep_codes(round, answers, stored)
        return stored

    def save(self, round: Round, model: Model, snapshots: Iterable[Snapshot]) -> Round:
        """With its model and further snapshots. Call it while `working`."""
        for earlier in self._store.read().rounds:  # format 3's codes need their model, which may now be pruned
            if earlier.upgraded and earlier.model:
                with suppress(InputError):
                    self.scores(earlier, earlier.answers)
        return self._contents.save_round(round, model, snapshots)

    def snapshots(self, round: Round) -> list[Snapshot]:
        """Those of each iteration, or only of the last if the command line or the API trained the round."""
        return self._of_stored(round, lambda r: [self._contents.snapshot(r.snapshots[i]) for i in sorted(r.snapshots)])

    def snapshot(self, round: Round) -> Snapshot:
        """That of the round's last iteration."""
        return self._of_stored(round, lambda r: self._contents.snapshot(r.snapshots[r.iteration]))

    def restore(self, number: int, progress: Progress = silent) -> Round | None:
        """Bring back a round's text, settings and categories, and its model as a new round. None if that is pruned."""

        def change(state: State) -> State:
            text = state.text if state.text != old.text else None
            is_same = not text and (state.settings, state.set(old.set_name).draft) == (old.settings, old.draft)
            setup = None if is_same else Setup(state.settings, text, is_restore=True)
            changed = state.with_set(old.set_name, state.set(old.set_name).with_draft(old.draft, setup))
            changed = replace(changed.with_text_back(old.text), settings=old.settings, active_set=old.set_name)
            again = replace(old, number=state.rounds_made + 1, started=time.time(), restored_from=number)
            return changed.with_round(replace(again, comparison=False)) if old.model else changed

        with self._store.working():
            old = self._store.read().round(number)
            self._texts.stage_corpus(old.text, progress)
            state = self._store.update(change)
        return state.latest() if old.model else None

    def delete(self, number: int) -> None:
        """With its baselines. An earlier text goes with the last round that was trained on it."""

        def change(state: State) -> State:
            own = state.round(number)
            if own == state.latest(own.set_name) and own.text == state.text:
                raise InputError("This is the set's current round. Restore another one before you delete it.")
            beside = (each for each in state.rounds if each.comparison and each.set_name == own.set_name)
            numbers = [number, *(each.number for each in beside if (each.text, each.draft) == (own.text, own.draft))]
            left = state.without_rounds(numbers)
            gone = state.earlier_texts.keys() - left.earlier_texts.keys()
            return left.without_texts(gone) if gone else left

        with self._store.working():
            self._store.update(change)

    def _of_stored(self, round: Round, load: Callable[[Round], Loaded]) -> Loaded:
        """A run in progress may replace an item between our reading its name and its files."""
        while True:
            round = self._store.read().round(round.number)
            try:
                return load(round)
            except InputError:
                if self._store.read().round(round.number) == round:
                    raise
