"""Coding rows: their scores, and from the scores the codes, their evidence and what to ask the analyst next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np

from catelab.codebook.categories import BLANK, NON_ANSWER, NOTHING, OTHER, UNREAD, Categories
from catelab.coder.coder import Texts, coder_of, untaught, with_answers
from catelab.coder.evidence import Reason
from catelab.coder.labels import Codes, Told
from catelab.coder.scoring import Scored, score_texts
from catelab.embedding.model import Model
from catelab.embedding.pretrained.download import check_revision
from catelab.embedding.pretrained.passages import read_passages
from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.text.building import encode_texts
from catelab.text.clauses import Span
from catelab.text.corpus import RowStatus

STRICTNESS = 0.5
"""The score that a document needs to be given a category, and not Other."""

_UNREAD = {NOTHING: RowStatus.NOTHING, BLANK: RowStatus.BLANK, NON_ANSWER: RowStatus.NON_ANSWER}


@dataclass(frozen=True, eq=False)
class Coding:
    """Every array has an entry for each input row, and categories are in the user's order."""

    codebook: Categories
    scores: np.ndarray  # from 0 to 1; NaN for a row without usable words
    probabilities: np.ndarray  # the model's, for each category on its own, that the row has that code
    best: np.ndarray  # the position of the nearest category, or -1 for a row without usable words
    status: np.ndarray  # RowStatus
    given: Mapping[int, Codes]  # the user's own codes, by row
    said: np.ndarray  # 1 where the user says that the row has the category, -1 where not, and otherwise 0
    scored: Scored | None = None  # which has the evidence
    counts: np.ndarray | None = None  # the matches of each category, if it is by exactly the dictionary
    _decisions: dict[float, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, codebook: Categories, scored: Scored, told: Told) -> Coding:
        """What the user said of a row holds for its duplicates too, unless they have something of their own."""
        of_rows, order = scored.of_rows, [scored.columns[label] for label in codebook.labels]
        said, given = np.zeros((len(of_rows), len(order)), np.int8), dict(told.codes)
        if rows := [row for row in told.rows if of_rows[row] >= 0]:
            twins: dict[int, list[int]] = {}
            for twin in np.flatnonzero(np.isin(of_rows, of_rows[rows])).tolist():
                twins.setdefault(of_rows[twin], []).append(twin)
            given = {twin: own for row, own in given.items() for twin in twins.get(of_rows[row], ())} | given
            for at, label in enumerate(codebook.labels):
                for row, is_yes in told.answers.get(label, {}).items():
                    said[twins.get(of_rows[row], []), at] = 1 if is_yes else -1
        for at, label in enumerate(codebook.labels):
            own = told.answers.get(label, {})
            said[list(own), at] = np.where(list(own.values()), 1, -1)
        scores, chances = (each[:, order][of_rows] for each in (scored.scores, scored.probabilities))
        best = np.append(np.argsort(order), -1)[scored.best[of_rows]]
        return cls(codebook, scores, chances, best, scored.status, given, said, scored)

    @cached_property
    def labels(self) -> list[str]:
        return self.codebook.labels

    @property
    def codes(self) -> list[str]:
        """Every value that a row's main code can take."""
        return [*self.labels, OTHER, *UNREAD]

    @cached_property
    def is_corrected(self) -> np.ndarray:
        corrected = np.zeros(len(self.best), bool)
        corrected[list(self.given)] = True
        return corrected

    @property
    def is_exact(self) -> bool:
        return self.counts is not None

    @property
    def by_meaning(self) -> bool:
        """Whether an encoder read the texts."""
        return bool(self.scored and (self.scored.clauses >= 0).any())

    def best_categories(self) -> np.ndarray:
        """The nearest of the user's categories, whatever its score; "" for a row without usable words."""
        main = self.positions()
        return _names([*self.labels, ""])[np.where(main < len(self.labels), main, self.best)]

    def categories(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Each row's code: a label, Other, or one of UNREAD."""
        return _names(self.codes)[self.positions(strictness)]

    def positions(self, strictness: float = STRICTNESS) -> np.ndarray:
        """The same, as positions in `codes`."""
        return self._decided(strictness)[0]

    def membership(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Rows by categories: every code of each row."""
        return self._decided(strictness)[1]

    def further_categories(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Rows by categories: whether the text is about that category as well as the one it is coded to."""
        return self.membership(strictness) & (self.positions(strictness)[:, None] != np.arange(len(self.labels)))

    def _decided(self, strictness: float) -> tuple[np.ndarray, np.ndarray]:
        if (found := self._decisions.get(strictness)) is None:
            self._decisions.clear()
            found = self._decisions[strictness] = self._decide(strictness)
        return found

    def _decide(self, strictness: float) -> tuple[np.ndarray, np.ndarray]:
        codes, members = self.codes, ((self.scores >= strictness) | (self.said > 0)) & (self.said >= 0)
        unread = {code: (self.status == status) & ~self.is_corrected for code, status in _UNREAD.items()}
        members[np.any(list(unread.values()), axis=0)] = False
        highest = np.where(members, np.nan_to_num(self.scores), -1).argmax(axis=1)
        main = np.where(members[np.arange(len(members)), self.best] & (self.best >= 0), self.best, highest)
        main[~members.any(axis=1)] = codes.index(OTHER)
        for code, rows in unread.items():
            main[rows] = codes.index(code)
        for row, (first, *_) in self.given.items():
            if first != OTHER and members[row, at := codes.index(first)]:
                main[row] = at
        main.flags.writeable = members.flags.writeable = False
        return main, members

    def spans(self, row: int, text: str, strictness: float = STRICTNESS) -> dict[str, Span]:
        """For each of a row's codes, where in its text the clause is that earned it."""
        labels = compress(self.labels, self.membership(strictness)[row].tolist())
        return {label: span for label in labels if self.scored and (span := self.scored.clause(row, label, text))}

    def reasons(self, row: int, label: str) -> list[Reason]:
        """The words that speak most for one of a row's codes, or for its nearest category."""
        return self.scored.reasons(row, label) if self.scored else []

    def evidence(self, row: int) -> list[str]:
        """Those for its nearest category, as they are spelled."""
        return [each.term for each in self.reasons(row, self.labels[self.best[row]])] if self.best[row] >= 0 else []

    def queue(self, n: int, skip: Collection[int] = ()) -> list[int]:
        """The unlabelled rows that would teach most, the best first.

        Those are closest to a line. Categories take turns, the least taught first.
        """
        rows = np.flatnonzero((self.status == RowStatus.USED) & ~self.is_corrected & (self.best >= 0))
        rows = rows[~np.isin(rows, list(skip))]
        doubts = np.abs(self.scores[rows] - STRICTNESS)
        about = doubts.argmin(axis=1)
        doubt = doubts[np.arange(len(rows)), about]
        by_category = (np.flatnonzero(about == at) for at in range(len(self.labels)))
        order = np.concatenate([own[_smallest(doubt[own], n)] for own in by_category])
        rows, about = rows[order], about[order]
        taught = Counter(
            label for row, codes in self.given.items() if self.status[row] == RowStatus.USED for label in codes
        )
        places = np.arange(len(rows)) - np.searchsorted(about, about)
        turns = places + np.array([taught[label] for label in self.labels])[about]
        return rows[np.argsort(turns, kind="stable")[:n]].tolist()

    def certainty(self, strictness: float = STRICTNESS) -> np.ndarray:
        """How far a row is from gaining or losing a code. Two strong codes are no close call."""
        margins = np.abs(self.scores - strictness).min(axis=1)
        return np.where(self.best < 0, np.nan, np.where(self.is_corrected, 1, margins))


def code_rows(model: Model, told: Told | None = None, progress: Progress = silent) -> Coding:
    """The model's own text. What the analyst has `told` holds for those rows, and teaches the coder for all others."""
    told = told or Told(answers=model.answers)
    checked(model).derived(untaught)  # so that the next call finds it
    model = with_answers(model, told.answers)
    return Coding.of(model.categories, score_texts(model, Texts.of(model), progress), told)


def code_texts(
    model: Model, texts: Callable[[], Iterable[str]], known: Told | None = None, progress: Progress = silent
) -> tuple[Coding, float]:
    """Other rows, of which some may be `known`. Also returns the share of their words that the model doesn't know."""
    rows, source = encode_texts(checked(model).corpus, texts), str(model.plan.pretrained)
    coder_of(model)  # which says so if its encoder is missing
    check_revision(source, model.plan.revision)
    passages = model.passages and read_passages(source, model.unseeded, texts(), rows, progress)
    scored = score_texts(model, Texts(rows, passages), progress)
    return Coding.of(model.categories, scored, known or Told()), rows.unknown_share


def checked(model: Model) -> Model:
    if not model.labels:
        raise InputError("This model has no categories to code with. Name some and train again.")
    return model


def _smallest(values: np.ndarray, n: int) -> np.ndarray:
    """The start of a stable argsort, without sorting the rest."""
    near = np.flatnonzero(values <= np.partition(values, n)[n]) if n < len(values) else np.arange(len(values))
    return near[np.argsort(values[near], kind="stable")[:n]]


def _names(labels: list[str]) -> np.ndarray:
    return np.array(labels, object)
