"""A table with its codes, as the pages read, count, correct and check it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from catelab.analysis.coding.checks import MOST_VALUES, Check, Probe, Truth, check_codes, probe, propose_mapping
from catelab.analysis.coding.codes import Coding
from catelab.analysis.coding.shares import code_positions, codes_of
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.project.views.comparing import fair_baseline
from catelab.text.table import Table
from catelab.training.model import Model

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Coded:
    project: Project
    round: Round
    table: Table
    coding: Coding
    strictness: float
    corrections: Mapping[int, str]
    source: Hashable = None  # what tells another file from the round's own table

    @classmethod
    def of(cls, project: Project, round: Round, progress: Progress = silent) -> Coded:
        coding, corrections = project.codings.own(round, progress), project.codes.corrections(round)
        return cls(project, round, project.texts.table(round), coding, project.codes.strictness, corrections)

    @property
    def model(self) -> Model:
        return self.project.rounds.model(self.round)

    def applied_to(self, table: Table, source: Hashable) -> tuple[Coded, float]:
        """Another table coded without retraining, and the share of its words that the model doesn't know."""
        coding, unknown_share = self.project.codings.other(self.round, table)
        return replace(self, table=table, coding=coding, source=source), unknown_share

    @property
    def key(self) -> Hashable:
        """Equal for as long as the codes are."""
        return self.project.folder, self.round.model, frozenset(self.corrections.items()), self.strictness, self.source

    def remember(self, what: Hashable, make: Callable[[], T]) -> T:
        """Something small but costly that follows from these codes."""
        return self.project.memory.recall("findings", (self.key, what), make)

    def counts(self) -> dict[str, int]:
        """Rows by code. Blanks and non-answers are listed only if there are some."""
        codes = codes_of(self.coding)
        counts = np.bincount(code_positions(self.coding, self.strictness), minlength=len(codes)).tolist()
        return {code: counts[at] for at, code in enumerate(codes) if counts[at] or at <= len(self.coding.labels)}

    def correct(self, row: int, code: str | None) -> dict[int, str | None]:
        """Code a row and its duplicates, or with None leave them to the model. Returns the change that undoes it."""
        documents = self.model.corpus.row_document
        twins = [other for other in self.corrections if documents[other] == documents[row] >= 0]
        change = dict.fromkeys(twins) | {row: code}
        self.project.codes.correct(self.round, change)
        return {changed: self.corrections.get(changed) for changed in change}

    def label_columns(self) -> dict[str, int]:
        """The columns that could hold labels, and how many categories each one names: the likeliest first."""
        named = {}
        for name in self.table.columns:
            if name not in self.table.text_columns and len(self.table.data[name].unique()) <= MOST_VALUES:
                mapping = propose_mapping(self.table, name, self.round.draft.categories)
                named[name] = len(set(mapping.values()) & set(self.coding.labels))
        return dict(sorted(named.items(), key=lambda pair: -pair[1]))

    def baseline(self) -> Round | None:
        return fair_baseline(self.project, self.round, "word2vec")

    def check(self, truth: Truth) -> Check:
        baseline = self.baseline()

        def score() -> Check:
            second = self.project.rounds.model(baseline) if baseline else None
            return check_codes(truth, self.model, self.coding, self.strictness, second)

        return self.remember(("check", _fingerprint(truth), baseline and baseline.model), score)

    def probe(self, truth: Truth, round: Round) -> Probe:
        """Of this round's vectors, or its baseline's."""
        key = self.project.folder, round.model, "probe", _fingerprint(truth)
        return self.project.memory.recall("findings", key, lambda: probe(truth, self.project.rounds.model(round)))


def _fingerprint(truth: Truth) -> int:
    return hash((truth.rows.tobytes(), *truth.codes))
