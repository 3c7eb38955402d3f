"""Tables coded by a round's model, with the user's corrections."""

from __future__ import annotations

from catelab.analysis.coding.codes import Coding, code_rows
from catelab.progress import Progress, silent
from catelab.project.parts.codes import Codes
from catelab.project.parts.rounds import Rounds
from catelab.project.storage.contents import Contents
from catelab.project.storage.state import Round
from catelab.project.storage.store import Store
from catelab.text.building import encode_texts
from catelab.text.table import Table


class Codings:
    def __init__(self, store: Store, contents: Contents, rounds: Rounds, codes: Codes) -> None:
        self._store, self._contents, self._rounds, self._codes = store, contents, rounds, codes

    def own(self, round: Round, progress: Progress = silent) -> Coding:
        """The round's own table, coded with the user's corrections."""
        round, corrections = self._store.read().round(round.number), self._codes.corrections(round)
        key = self._store.folder, round.model, frozenset(corrections.items())
        return self._contents.memory.recall(
            "codings", key, lambda: code_rows(self._rounds.model(round), None, corrections, progress)
        )

    def other(self, round: Round, table: Table, progress: Progress = silent) -> tuple[Coding, float]:
        """Another table coded without retraining, and the share of its words that the model doesn't know."""
        model = self._rounds.model(round)
        rows = encode_texts(model.corpus, table.iter_texts)
        own = self._contents.table(round.text)
        is_own = len(own) == len(table) and all(map(str.__eq__, own.iter_texts(), table.iter_texts()))
        coding = (
            self.own(round, progress) if is_own else code_rows(model, rows, self._codes.corrections(round), progress)
        )
        return coding, rows.unknown_share
