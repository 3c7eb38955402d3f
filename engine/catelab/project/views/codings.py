"""Tables coded by a round's model, with the user's corrections."""

from __future__ import annotations

from functools import partial

from catelab.analysis.coding.codes import Coding, code_rows
from catelab.analysis.coding.meaning import Meaning, fit_meaning
from catelab.progress import Progress, silent
from catelab.project.parts.codes import Codes
from catelab.project.parts.rounds import Rounds
from catelab.project.storage.contents import Contents
from catelab.project.storage.state import Round
from catelab.project.storage.store import Store
from catelab.tasks import Task, task_for
from catelab.text.building import encode_texts
from catelab.text.table import Table
from catelab.training.pretrained.download import is_available
from catelab.training.pretrained.passages import read_passages, reads_meaning


class Codings:
    def __init__(self, store: Store, contents: Contents, rounds: Rounds, codes: Codes) -> None:
        self._store, self._contents, self._rounds, self._codes = store, contents, rounds, codes

    def own(self, round: Round, progress: Progress = silent) -> Coding:
        """The round's own table, coded with the user's corrections."""
        round, corrections = self._store.read().round(round.number), self._codes.corrections(round)
        key = self._store.folder, round.model, frozenset(corrections.items())
        meaning = self.meaning(round, progress)
        return self._contents.memory.recall(
            "codings",
            (key, meaning is None),
            lambda: code_rows(self._rounds.model(round), None, corrections, progress, meaning),
        )

    def task(self, round: Round) -> Task[Coding]:
        """`own` in the background, where the workbench and the pages share one pass over the documents."""
        version = round.model, frozenset(self._codes.corrections(round).items())
        return task_for(("codes", self._store.folder, round.number), version, partial(self.own, round))

    def meaning(self, round: Round, progress: Progress = silent) -> Meaning | None:
        """None if the round has no encoder, or this machine lacks it."""
        model = self._rounds.model(round)
        if not (model.labels and reads_meaning(model.plan, model.corpus) and is_available(str(model.plan.pretrained))):
            return None
        key = self._store.folder, self._store.read().round(round.number).model
        return self._contents.memory.recall(
            "meanings", key, lambda: fit_meaning(model, self._contents.passages(round, progress))
        )

    def other(self, round: Round, table: Table, progress: Progress = silent) -> tuple[Coding, float]:
        """Another table coded without retraining, and the share of its words that the model doesn't know."""
        model = self._rounds.model(round)
        rows = encode_texts(model.corpus, table.iter_texts)
        own = self._contents.table(round.text)
        is_own = len(own) == len(table) and all(map(str.__eq__, own.iter_texts(), table.iter_texts()))
        if is_own:
            return self.own(round, progress), rows.unknown_share
        meaning, source = self.meaning(round, progress), str(model.plan.pretrained)
        passages = read_passages(source, model.unseeded, table.iter_texts(), rows, progress) if meaning else None
        return code_rows(model, rows, self._codes.corrections(round), progress, meaning, passages), rows.unknown_share
