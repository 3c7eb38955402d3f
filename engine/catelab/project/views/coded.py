"""A table with its codes, as the pages read, count, correct and check it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from catelab.codebook.categories import OTHER, UNREAD, Categories
from catelab.coder.coding import STRICTNESS, Coding
from catelab.coder.labels import Codes, Told
from catelab.coder.lists.lists import TermList
from catelab.dictionary.counting import DICTIONARY, code_exactly
from catelab.dictionary.lookup import Lookup
from catelab.embedding.methods import method_of
from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.export.coded_table import write_coded
from catelab.export.report.page import write_study_report
from catelab.findings.caution import Caution
from catelab.findings.checks.accuracy import Check, Given, check_codes
from catelab.findings.checks.probe import Probe, probe
from catelab.findings.checks.truth import MOST_VALUES, LabelColumn, Truth, checkable
from catelab.findings.profiles.breakdown import Choices, by_codes, design_of
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.tone import ToneReading, Tones, read_tone
from catelab.findings.shares.tally import Shares, count_shares
from catelab.findings.signs import Quality, about_reading, measure_quality
from catelab.ingest.columns.groups import Groups
from catelab.ingest.table import Table
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.project.views.comparing import fair_baseline
from catelab.project.views.dictionary import appendix_of, describing_model
from catelab.project.views.tones import opinions_for, storing, tone_corrections
from catelab.text.building import encode_texts

T = TypeVar("T")

UPGRADED = Caution(
    "",
    "An earlier catelab trained this round. These codes were worked out anew by today's coder, so they may differ "
    "from those you saw then. Train again to bring the lists in line with them.",
)

_MOST_CELLS = 10 * MOST_VALUES  # different ones in a label column, where labels come in many combinations


@dataclass(frozen=True, eq=False)
class Coded:
    project: Project
    round: Round
    table: Table
    coding: Coding
    strictness: float
    told: Told
    sample: Truth  # random rows of this table, coded blind
    own: Coded | None = None  # set if this is another file: the round's own table
    source: Hashable = None  # what tells that file from others
    chosen: Choices | None = None  # in place of the project's

    @classmethod
    def of(cls, project: Project, round: Round, progress: Progress = silent) -> Coded:
        said, coding = project.answers, project.codings.own(round, progress)
        table = project.texts.table(round)
        return cls(project, round, table, coding, said.strictness, said.told(round), said.sample(round))

    @property
    def corrections(self) -> Mapping[int, Codes]:
        return self.told.codes

    @property
    def model(self) -> Model:
        return self.project.codings.taught(self.round)

    @property
    def edition(self) -> Hashable:
        """Equal for as long as only corrections change the codes."""
        return self.project.folder, self.round.model

    @property
    def categories(self) -> Categories:
        return self.round.draft.categories

    def applied_to(self, table: Table, source: Hashable, progress: Progress = silent) -> tuple[Coded, float]:
        """Another table coded without retraining, and the share of its words that the model doesn't know."""
        coding, unknown_share = self.project.codings.other(self.round, table, progress)
        sample, own = (self.sample, None) if coding is self.coding else ({}, self)
        return replace(self, table=table, coding=coding, sample=sample, own=own, source=source), unknown_share

    @cached_property
    def key(self) -> Hashable:
        """Equal for as long as the codes and the sample are."""
        told = self.told.digest, frozenset(self.corrections.items()), frozenset(self.sample.items())
        return self.edition, self.round.codes, self.categories, *told, self.strictness, self.source

    def remember(self, what: Hashable, make: Callable[[], T]) -> T:
        """Something small but costly that follows from these codes."""
        return self.project.memory.recall("findings", (self.key, what), make)

    @property
    def choices(self) -> Choices:
        return self.chosen or self.project.state.profile_choices

    def shares(self, groups: Groups | None = None, further: bool = True) -> Shares:
        return count_shares(
            self.coding,
            self.strictness,
            groups,
            further=further,
            categories=self.categories,
            sample=self.sample,
            design=design_of(self.table, self.choices, find_sources=False),
        )

    def counts(self, further: bool = True) -> dict[str, int]:
        """Rows by code, parents included. Those of rows without a text to code are listed only if there are some."""
        shares = count_shares(self.coding, self.strictness, further=further, categories=self.categories)
        codes = self.coding.codes
        main = np.bincount(self.coding.positions(self.strictness), minlength=len(codes)).tolist()
        unanswered = {code: rows for code, rows in zip(codes, main, strict=True) if rows and code in UNREAD}
        return dict(zip(shares.labels, shares.counts[0].tolist(), strict=True)) | unanswered

    def quality(self) -> Quality:
        def judge() -> Quality:
            found = measure_quality(self.coding, self.strictness, self.sample, self._cautions())
            return (
                replace(found, check=self.own.quality().check, borrowed=True) if self.own and not found.check else found
            )

        return self.remember("quality", judge)

    def _cautions(self) -> list[Caution]:
        round, is_stored = self.round, self.coding.scored and not self.coding.scored.weights.any()
        found = about_reading(round.plan, self.project.contents.corpus(round.text)) if round.model else []
        return [UPGRADED] * (round.upgraded and not is_stored) + found

    def tones(self, progress: Progress = silent) -> Tones:
        """With the user's corrections. It downloads nothing."""
        told, reading = tone_corrections(self.project, self.round), self._tone_reading(progress)
        taught_on = self.own._tone_reading(progress) if self.own and told else None
        key = "tones", frozenset(told.items()), reading.by_sentiment_model
        return self.remember(key, lambda: reading.corrected(told, taught_on))

    def study(
        self,
        choices: Choices | None = None,
        progress: Progress = silent,
        groups: Groups | None = None,
        insist: bool = False,
    ) -> Study:
        """Under the project's choices, or others. `groups` take the place of the chosen ones.

        Tone that can't be read is left out with a note, unless the caller will `insist` on it.
        """
        choices, tones, notes = choices or self.choices, None, []
        try:
            tones = self.tones(progress) if choices.tone else None
        except InputError as error:
            if insist:
                raise
            notes.append(f"The tone is left out. {error}")
        others = (
            coding_round(self.project, name) if (name := choices.group_set or "") in self.project.state.sets else None
        )
        if not groups and others and others.draft.categories and others.set_name != self.round.set_name:
            groups = self.groups_by(others, progress)

        def make() -> Study:
            given = self.table, self.coding, self.model, self.strictness, self.quality()
            return Study.of(*given, choices, tones, groups, notes)

        return self.project.memory.recall("studies", (self.key, choices, tones, groups), make)

    def groups_by(self, round: Round, progress: Progress = silent) -> Groups:
        """These rows by their main codes in the round of another category set."""
        theirs = coded_as_chosen(self.project, round, progress)

        def make() -> Groups:
            is_same = not self.own and round.text.table == self.round.text.table
            coding = (theirs if is_same else theirs.applied_to(self.table, self.source, progress)[0]).coding
            return by_codes(coding, theirs.strictness, round.set_name)

        return self.remember(("groups", theirs.key), make)

    def write_table(self, path: Path, guard: bool = True, progress: Progress = silent, tone: bool = False) -> list[str]:
        shown, tones = (self.quality(), self.round.draft.colours), self.tones(progress) if tone else None
        model = self.model if (self.round.model or self.coding.is_exact) and path.suffix.lower() == ".xlsx" else None
        lists: list[TermList] = []
        with suppress(InputError):  # damaged lists are no reason to withhold the codes
            lists = self.project.rounds.snapshot(self.round).lists() if model and not self.coding.is_exact else []
        return write_coded(
            path, self.table, self.coding, model, self.strictness, guard, *shown, progress, tones, self.shares, lists
        )

    def write_report(self, path: Path, title: str, study: Study | None = None) -> list[str]:
        study, snapshots = study or self.study(), self.project.rounds.snapshots(self.round)
        return write_study_report(path, title, study, snapshots, self.round.draft.colours)

    def correct(self, codes: Mapping[int, Codes | None]) -> dict[int, Codes | None]:
        """Code rows and their duplicates, or with None leave them to the model. Returns the change that undoes it."""
        documents, before = self.model.corpus.row_document, self.project.answers.corrections(self.round)
        changed = set(documents[list(codes)].tolist()) - {-1}
        change = dict.fromkeys(row for row in before if documents[row] in changed) | dict(codes)
        self.project.answers.correct(self.round, change)
        return {row: before.get(row) for row in change}

    def label_column(self, name: str) -> LabelColumn:
        return self.remember(("labels", name), lambda: LabelColumn(self.table, name, self.categories))

    def label_columns(self) -> dict[str, int]:
        """The columns that could hold labels, the likeliest first, and how many categories each one could check."""
        key = self.edition, frozenset(self.corrections)
        return self.project.memory.recall("label columns", key, self._label_columns)

    def _label_columns(self) -> dict[str, int]:
        named, unseen = {}, checkable(self.coding)
        for name in self.table.columns:
            if name not in self.table.text_columns and self.table.count_values(name, _MOST_CELLS) <= _MOST_CELLS:
                with suppress(InputError):
                    column = LabelColumn(self.table, name, self.categories)
                    truth = column.truth(column.proposed())
                    named[name] = len({code for row in truth if unseen[row] for code in truth[row]} - {OTHER})
        return dict(sorted(named.items(), key=lambda pair: -pair[1]))

    def baseline(self) -> Round | None:
        return fair_baseline(self.project, self.round, method_of("word2vec", self.round.plan.preset))

    def check(self, truth: Truth) -> Check:
        """Beside word2vec, if it was trained, and beside the dictionary as it is now."""
        baseline, now = self.baseline(), self.project.sets.categories(self.round.set_name)
        dictionary = now if now.labels == self.categories.labels else self.categories

        def score() -> Check:
            codings = {self.round.plan.method.title: self.coding}
            if baseline:
                codings[baseline.plan.method.title] = self.project.codings.own(baseline)
            methods = {name: Given.of(coding, self.strictness) for name, coding in codings.items()}
            methods[DICTIONARY] = Given.of(self.project.codings.exact(self.round.text, dictionary))
            return check_codes(truth, self.coding, methods)

        return self.remember(("check", _fingerprint(truth), baseline and baseline.model, dictionary), score)

    def probe(self, truth: Truth, round: Round) -> Probe:
        """Of this round's vectors, or its baseline's."""
        key = self.project.folder, round.model, "probe", _fingerprint(truth)
        return self.project.memory.recall("findings", key, lambda: probe(truth, self.project.rounds.model(round)))

    def _tone_reading(self, progress: Progress) -> ToneReading:
        opinions = opinions_for(self.project, self.model)

        def read() -> ToneReading:
            with nullcontext() if self.own else storing(self.project, opinions):
                return read_tone(self.table, self.coding, self.strictness, self.model.corpus, opinions, progress)

        return self.remember(("tone reading", opinions.readers), read)


class Counted(Coded):
    """By exactly the dictionary of a round, which need not have been trained. Nothing corrects or teaches it."""

    @classmethod
    def of(cls, project: Project, round: Round, progress: Progress = silent) -> Coded:
        coding, table = project.codings.exact(round.text, round.draft.categories, progress), project.texts.table(round)
        return cls(project, round, table, coding, STRICTNESS, Told(), project.answers.sample(round))

    @property
    def model(self) -> Model:
        """It has no say in the codes."""
        return describing_model(self.project, self.round)

    @property
    def edition(self) -> Hashable:
        return self.project.folder, self.round.set_name, self.round.text, self.round.plan.pretrained, self.categories

    def applied_to(self, table: Table, source: Hashable, progress: Progress = silent) -> tuple[Coded, float]:
        rows = encode_texts(self.project.contents.corpus(self.round.text), table.iter_texts)
        coding = code_exactly(Lookup.of(table, progress), self.categories, rows.row_status)
        return replace(self, table=table, coding=coding, sample={}, own=self, source=source), rows.unknown_share

    def write_report(self, path: Path, title: str, study: Study | None = None) -> list[str]:
        entries = appendix_of(self.project, self.round, self.table if self.own else None)
        return write_study_report(path, title, study or self.study(), (), self.round.draft.colours, entries)

    def baseline(self) -> None:
        return None

    def check(self, truth: Truth) -> Check:
        """Beside the coder, if it has coded this text into these categories."""
        methods, round = (
            {DICTIONARY: Given.of(self.coding)},
            self.project.state.latest(self.round.set_name, finished=True),
        )
        if not round or (round.text, round.draft.categories.labels) != (self.round.text, self.categories.labels):
            return check_codes(truth, self.coding, methods)
        coder = Coded.of(self.project, round)
        methods[round.plan.method.title] = Given.of(coder.coding, coder.strictness)
        key = "check", _fingerprint(truth), coder.key
        return self.remember(key, lambda: check_codes(truth, coder.coding, methods))

    def _cautions(self) -> list[Caution]:
        return []


def coding_round(project: Project, set_name: str) -> Round | None:
    """The round whose categories code a set: its latest, or if it goes by its dictionary, the one to come."""
    state = project.state
    return project.rounds.new(set_name) if state.set(set_name).exact else state.latest(set_name, finished=True)


def coded_as_chosen(project: Project, round: Round, progress: Progress = silent) -> Coded:
    return (Counted if project.state.set(round.set_name).exact else Coded).of(project, round, progress)


def _fingerprint(truth: Truth) -> int:
    return hash(tuple(truth.items()))
