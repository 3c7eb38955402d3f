"""Tables coded by a round's model, with all that the analyst has said since, or by exactly a dictionary."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial

from catelab.codebook.categories import Categories
from catelab.coder.coder import Texts, with_answers
from catelab.coder.coding import Coding, checked, code_texts
from catelab.coder.labels import Told
from catelab.coder.scoring import score_texts
from catelab.dictionary.counting import code_exactly
from catelab.dictionary.lookup import Lookup
from catelab.embedding.model import Model
from catelab.ingest.table import Table
from catelab.progress import Progress, silent
from catelab.project.parts.answers import Answers
from catelab.project.parts.rounds import Rounds
from catelab.project.storage.contents import Contents
from catelab.project.storage.items import Text
from catelab.project.storage.state import Round
from catelab.project.storage.store import Store
from catelab.tasks import Task, task_for
from catelab.text.building import encode_texts


class Codings:
    def __init__(self, store: Store, contents: Contents, rounds: Rounds, answers: Answers) -> None:
        self._store, self._contents, self._rounds, self._answers = store, contents, rounds, answers

    def taught(self, round: Round, progress: Progress = silent) -> Model:
        """The round's model with today's answers."""
        model, told = self._rounds.model(round, progress), self._answers.told(round)
        if told.digest == round.answers == Told(answers=model.answers).digest:
            return model
        key = self._store.folder, round.model, told.digest, model.lacks_passages
        return self._contents.memory.recall("taught models", key, lambda: with_answers(model, told.answers))

    def own(self, round: Round, progress: Progress = silent) -> Coding:
        """The round's own table. Without its model it has the codes that it ended with, and the analyst's own."""
        round, told = self._store.read().round(round.number), self._answers.told(round)

        def code() -> Coding:
            if not (scored := self._rounds.scores(round, told.digest if round.model else round.answers)):
                model = checked(self.taught(round, progress))
                self._contents.keep_codes(round, told.digest, scored := score_texts(model, Texts.of(model), progress))
            return Coding.of(round.draft.categories, scored, told)

        return self._contents.memory.recall("codings", (self._store.folder, _version(round, told)), code)

    def lookup(self, text: Text, progress: Progress = silent) -> Lookup:
        key = self._store.folder, text.table, text.columns
        return self._contents.memory.recall("lookups", key, lambda: Lookup.of(self._contents.table(text), progress))

    def exact(self, text: Text, categories: Categories, progress: Progress = silent) -> Coding:
        def code() -> Coding:
            return code_exactly(self.lookup(text, progress), categories, self._contents.corpus(text).row_status)

        return self._contents.memory.recall("exact codings", (self._store.folder, text, categories), code)

    def task(self, round: Round) -> Task[Coding]:
        """`own` in the background, where the workbench and the pages share one pass over the documents."""
        version = _version(round, self._answers.told(round))
        return task_for(("codes", self._store.folder, round.number), version, partial(self.own, round))

    def other(self, round: Round, table: Table, progress: Progress = silent) -> tuple[Coding, float]:
        """Another table coded without retraining, and the share of its words that the model doesn't know.

        What the analyst has said of a text in the round's own table holds here too.
        """
        model, own, told = self.taught(round, progress), self._contents.table(round.text), self._answers.told(round)
        if len(own) == len(table) and all(map(str.__eq__, own.iter_texts(), table.iter_texts())):
            return self.own(round, progress), encode_texts(model.corpus, table.iter_texts).unknown_share
        by_text = dict(zip(map(_folded, own.texts(told.rows)), told.rows, strict=True))
        same = (by_text.get(_folded(text)) for text in table.iter_texts()) if by_text else ()
        known = told.copied({row: source for row, source in enumerate(same) if source is not None})
        return code_texts(model, table.iter_texts, known, progress)


def _version(round: Round, told: Told) -> Hashable:
    return round.codes, told.digest, frozenset(told.codes.items())


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
