"""Coding rows: their scores, and from the scores the codes, their evidence and what to ask the analyst next."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from catelab.analysis.coding import cautions
from catelab.analysis.coding.coder import Accuracy, Rows, Texts
from catelab.analysis.coding.evidence import Locator
from catelab.analysis.coding.labels import Codes, Corrections, as_codes
from catelab.analysis.coding.meaning import AnyMeaning
from catelab.analysis.coding.scoring import Scored, score_texts
from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.text.categories.codebook import BLANK, NON_ANSWER, OTHER
from catelab.text.clauses import Span
from catelab.text.corpus import RowStatus
from catelab.training.model import Model
from catelab.training.pretrained.passages import Passages

STRICTNESS = 0.5
"""The score that a document needs to be given a category, and not Other."""

FEWEST_TO_CALIBRATE = 50


@dataclass(frozen=True, eq=False)
class Coding:
    """Every array has an entry for each input row, and categories are in the user's order."""

    labels: list[str]
    scores: np.ndarray  # from 0 to 1; NaN for a row without usable words
    best: np.ndarray  # the position of the nearest category, or -1 for a row without usable words
    status: np.ndarray  # RowStatus
    corrected: np.ndarray  # the user's own first code, or ""
    further_scores: np.ndarray  # what a category scores as a row's second or third code
    evidence_ids: np.ndarray  # the terms that speak most for the best category, padded with -1
    terms: list[str]
    given: Mapping[int, Codes] = field(default_factory=dict)  # all of the user's own codes, by row
    complete: bool = True  # whether the user's codes are all of a row's; in format 1 they are only its first
    calibrated: bool = False
    accuracy: Accuracy | None = None
    warnings: tuple[str, ...] = ()
    locate: Callable[[int, str, list[int]], list[Span | None]] | None = None  # from a row, its text and categories
    chances: np.ndarray | None = None
    by_meaning: bool = False  # whether an encoder read the texts

    @property
    def probabilities(self) -> np.ndarray:
        """The model's, for each category on its own, that the row has that code. NaN as in `scores`."""
        return self.scores if self.chances is None else self.chances

    @property
    def codes(self) -> list[str]:
        """Every value that a row's main code can take."""
        return [*self.labels, OTHER, BLANK, NON_ANSWER]

    @cached_property
    def is_corrected(self) -> np.ndarray:
        return self.corrected != ""

    @cached_property
    def _top_scores(self) -> np.ndarray:
        return self.scores.max(axis=1)

    def best_categories(self) -> np.ndarray:
        """The nearest of the user's categories, whatever its score; "" for a row without usable words."""
        return np.where(np.isin(self.corrected, self.labels), self.corrected, _names([*self.labels, ""])[self.best])

    def categories(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Each row's code: a label, Other, or the value for a blank or a non-answer."""
        return _names(self.codes)[self.positions(strictness)]

    def positions(self, strictness: float = STRICTNESS) -> np.ndarray:
        """The same, as positions in `codes`."""
        codes = self.codes
        found = np.where(self._top_scores >= strictness, self.best, codes.index(OTHER))
        found[self.status == RowStatus.BLANK] = codes.index(BLANK)
        found[self.status == RowStatus.NON_ANSWER] = codes.index(NON_ANSWER)
        found[self.is_corrected] = list(map(codes.index, self.corrected[self.is_corrected]))
        return found

    def further_categories(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Rows by categories: whether the text is about that category as well as the one it is coded to."""
        main, n = self.positions(strictness)[:, None], len(self.labels)
        further = (self.further_scores >= strictness) & (main != np.arange(n)) & (main < n)
        for row, own in self.given.items():
            if len(own) > 1 or self.complete:
                further[row] = [label in own[1:] for label in self.labels]
        return further

    def membership(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Rows by categories: every code of each row."""
        is_main = self.positions(strictness)[:, None] == np.arange(len(self.labels))
        return is_main | self.further_categories(strictness)

    def spans(self, row: int, text: str, strictness: float = STRICTNESS) -> dict[str, Span]:
        """For each of a row's codes, where in its text the clause is that earned it."""
        own = [label in self.given.get(row, ()) for label in self.labels]
        if row not in self.given and self.scores[row].max() >= strictness:
            own = self.further_scores[row] >= strictness
            own[self.best[row]] = True
        categories = np.flatnonzero(own).tolist()
        found = self.locate(row, text, categories) if self.locate and categories else []
        return {self.labels[at]: span for at, span in zip(categories, found, strict=False) if span}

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
        is_best = self.best[:, None] == np.arange(len(self.labels))
        margins = np.abs(np.where(is_best, self.scores, self.further_scores) - strictness).min(axis=1)
        return np.where(self.best < 0, np.nan, np.where(self.is_corrected, 1, margins))

    def evidence(self, row: int) -> list[str]:
        return [self.terms[term] for term in self.evidence_ids[row] if term >= 0]


def code_rows(
    model: Model,
    rows: Rows | None = None,
    corrections: Corrections | None = None,
    progress: Progress = silent,
    meaning: AnyMeaning | None = None,
    passages: Passages | None = None,
    known: Mapping[int, Codes] | None = None,
) -> Coding:
    """Code the model's own text, or other rows. With `meaning`, other rows need their `passages`.

    `corrections` gives the user's codes for rows of the model's own text. They hold for those rows and their
    duplicates, and they teach the coder for all others. `known` are the user's codes for some of the other rows.
    """
    told = usable_corrections(model, corrections)
    texts = Texts(model.corpus, meaning.passages if meaning else None) if rows is None else Texts(rows, passages)
    scored = score_texts(model, texts, told, meaning, progress)
    return own_coding(model, scored, told, meaning) if rows is None else _coding(model, texts, scored, known or {})


def usable_corrections(model: Model, corrections: Corrections | None) -> dict[int, Codes]:
    if not model.labels:
        raise InputError("This model has no categories to code with. Name some and train again.")
    told = {row: as_codes(codes) for row, codes in (corrections or {}).items()}
    return {row: codes for row, codes in told.items() if codes[0] in (*model.labels, OTHER)}


def own_coding(model: Model, scored: Scored, told: Mapping[int, Codes], meaning: AnyMeaning | None) -> Coding:
    """The model's own text, from scores that may have been stored."""
    texts = Texts(model.corpus, meaning.passages if meaning else None)
    coding = _coding(model, texts, scored, _with_twins(told, texts.of_rows, model.plan.edition > 1))
    notes = cautions.about_codes(coding.labels, coding.membership()[coding.best >= 0])
    return replace(coding, warnings=(*coding.warnings, *notes))


def _coding(model: Model, texts: Texts, scored: Scored, given: Mapping[int, Codes]) -> Coding:
    of_rows, order, accuracy = texts.of_rows, model.shown_order, scored.accuracy
    corrected = np.full(len(of_rows), "", object)
    corrected[list(given)] = [codes[0] for codes in given.values()]
    return Coding(
        model.categories.labels,
        scored.scores[:, order][of_rows],
        np.append(np.argsort(order), -1)[scored.best[of_rows]],
        texts.rows.row_status,
        corrected,
        scored.further[:, order][of_rows],
        scored.evidence[of_rows],
        model.corpus.terms,
        given,
        complete=model.plan.edition > 1,
        calibrated=accuracy is not None and accuracy.rows >= FEWEST_TO_CALIBRATE,
        accuracy=accuracy,
        warnings=tuple(cautions.about_reading(model, texts.passages is not None)),
        locate=Locator(model, texts, scored.passages),
        chances=scored.probabilities[:, order][of_rows],
        by_meaning=texts.passages is not None,
    )


def _with_twins(told: Mapping[int, Codes], of_rows: np.ndarray, own_first: bool) -> dict[int, Codes]:
    """A duplicate has the codes of its twin, unless it has its own and those come first."""
    by_text = {int(of_rows[row]): codes for row, codes in told.items() if of_rows[row] >= 0}
    twins = {row: by_text[of_rows[row]] for row in np.flatnonzero(np.isin(of_rows, list(by_text))).tolist()}
    return twins | dict(told) if own_first else dict(told) | twins


def _smallest(values: np.ndarray, n: int) -> np.ndarray:
    """The start of a stable argsort, without sorting the rest."""
    near = np.flatnonzero(values <= np.partition(values, n)[n]) if n < len(values) else np.arange(len(values))
    return near[np.argsort(values[near], kind="stable")[:n]]


def _names(labels: list[str]) -> np.ndarray:
    return np.array(labels, object)
