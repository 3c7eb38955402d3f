"""Tables coded by a round's model, with the user's corrections."""

from __future__ import annotations

from functools import partial

from catelab.analysis.coding.coder import Texts
from catelab.analysis.coding.codes import Coding, code_rows, own_coding, usable_corrections
from catelab.analysis.coding.meaning import AnyMeaning, read_like_own
from catelab.analysis.coding.scoring import score_texts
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
from catelab.training.pretrained.passages import reads_meaning


class Codings:
    def __init__(self, store: Store, contents: Contents, rounds: Rounds, codes: Codes) -> None:
        self._store, self._contents, self._rounds, self._codes = store, contents, rounds, codes

    def own(self, round: Round, progress: Progress = silent) -> Coding:
        """The round's own table, coded with the user's corrections."""
        round, corrections = self._store.read().round(round.number), self._codes.corrections(round)
        key = self._store.folder, round.model, frozenset(corrections.items())
        meaning = self.meaning(round, progress)

        def code() -> Coding:
            model = self._rounds.model(round)
            told = usable_corrections(model, corrections)
            texts = Texts(model.corpus, meaning.passages if meaning else None)
            score = partial(score_texts, model, texts, told, meaning, progress)
            # What the words alone make of a round whose encoder is missing is not that round's result.
            is_whole = bool(meaning) == reads_meaning(model.plan, model.corpus)
            return own_coding(model, self._contents.codes(round, told, score) if is_whole else score(), told, meaning)

        return self._contents.memory.recall("codings", (key, meaning is None), code)

    def task(self, round: Round) -> Task[Coding]:
        """`own` in the background, where the workbench and the pages share one pass over the documents."""
        version = round.model, frozenset(self._codes.corrections(round).items())
        return task_for(("codes", self._store.folder, round.number), version, partial(self.own, round))

    def meaning(self, round: Round, progress: Progress = silent) -> AnyMeaning | None:
        """None if the round has no encoder, or this machine lacks it."""
        corpus, source = self._contents.corpus(round.text), str(round.plan.pretrained)
        if not (round.draft.categories and reads_meaning(round.plan, corpus) and is_available(source)):
            return None
        return self._contents.meaning(self._store.read().round(round.number), progress)

    def other(self, round: Round, table: Table, progress: Progress = silent) -> tuple[Coding, float]:
        """Another table coded without retraining, and the share of its words that the model doesn't know.

        A text that the user has corrected in the round's own table has those codes here too.
        """
        model = self._rounds.model(round)
        rows = encode_texts(model.corpus, table.iter_texts)
        own = self._contents.table(round.text)
        is_own = len(own) == len(table) and all(map(str.__eq__, own.iter_texts(), table.iter_texts()))
        if is_own:
            return self.own(round, progress), rows.unknown_share
        meaning, told = self.meaning(round, progress), usable_corrections(model, self._codes.corrections(round))
        passages = read_like_own(model, table.iter_texts(), rows, progress) if meaning else None
        by_text = dict(zip(map(_folded, own.texts(list(told))), told.values(), strict=True))
        same = (by_text.get(_folded(text)) for text in table.iter_texts()) if by_text else ()
        known = {row: codes for row, codes in enumerate(same) if codes}
        return code_rows(model, rows, told, progress, meaning, passages, known), rows.unknown_share


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
