"""Coding documents: a score for each category, and from the scores the codes and their evidence."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from catelab.errors import InputError
from catelab.text.categories import BLANK, NON_ANSWER, OTHER
from catelab.text.corpus import RowStatus
from catelab.training.model import Model

STRICTNESS = 0.5
"""The score that a document needs to be given a category, and not Other."""

EVIDENCE_WORDS = 5
_BATCH = 20_000


class Rows(Protocol):
    """Encoded text: the model's own corpus, or another file from `encode_texts`."""

    @property
    def tokens(self) -> np.ndarray: ...
    @property
    def offsets(self) -> np.ndarray: ...
    @property
    def row_document(self) -> np.ndarray: ...
    @property
    def row_status(self) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Coding:
    """Every array has an entry for each input row, and categories are in the user's order."""

    labels: list[str]
    scores: np.ndarray  # from 0 to 1; NaN for a row without usable words
    best: np.ndarray  # the position of the nearest category, or -1 for a row without usable words
    status: np.ndarray  # RowStatus
    corrected: np.ndarray  # the user's own code, or ""
    further_scores: np.ndarray  # as `scores`, but zero where a category has no words of its own in the text
    evidence_ids: np.ndarray  # the terms that speak most for the best category, padded with -1
    terms: list[str]

    def best_categories(self) -> np.ndarray:
        """The nearest of the user's categories, whatever its score; "" for a row without usable words."""
        return np.where(np.isin(self.corrected, self.labels), self.corrected, _names([*self.labels, ""])[self.best])

    def categories(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Each row's code: a label, Other, or the value for a blank or a non-answer."""
        codes = np.where(self.scores.max(axis=1) >= strictness, _names(self.labels)[self.best], OTHER)
        codes[self.status == RowStatus.BLANK] = BLANK
        codes[self.status == RowStatus.NON_ANSWER] = NON_ANSWER
        return np.where(self.corrected != "", self.corrected, codes)

    def further_categories(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Rows by categories: whether the text is about that category as well as the one it is coded to."""
        codes = self.categories(strictness)
        further = (self.further_scores >= strictness) & (codes[:, None] != _names(self.labels))
        return further & np.isin(codes, self.labels)[:, None]

    def certainty(self, strictness: float = STRICTNESS) -> np.ndarray:
        """How far the best score is from changing the code: from the runner-up's, and from the line to Other."""
        ranked = np.sort(np.column_stack([self.scores, np.zeros(len(self.scores))]), axis=1)
        lead, margin = ranked[:, -1] - ranked[:, -2], ranked[:, -1] - strictness
        return np.where(self.corrected != "", 1, np.where(margin < 0, -margin, np.minimum(lead, margin)))

    def evidence(self, row: int) -> list[str]:
        return [self.terms[term] for term in self.evidence_ids[row] if term >= 0]


def code_rows(model: Model, rows: Rows | None = None, corrections: Mapping[int, str] | None = None) -> Coding:
    """Code the model's own text, or other rows.

    `corrections` gives the user's code (a label or Other) for rows of the model's own text. They hold for those
    rows and their duplicates, and they teach the coder for all others.
    """
    if not model.labels:
        raise InputError("This model has no categories to code with. Name some and train again.")
    own = model.corpus
    coded: Rows = own if rows is None else rows
    corrections = {row: code for row, code in (corrections or {}).items() if code in (*model.labels, OTHER)}
    coder, order = model.coder, model.shown_order

    parts = []
    for offsets in _batches(coded.offsets):
        weights = model.bags.weigh(coded.tokens, offsets)
        scores = 1 / (1 + np.exp(-2 * (coder.scores(weights) - 1)))
        scores[np.diff(weights.indptr) == 0] = np.nan
        best = np.nan_to_num(scores).argmax(axis=1)
        parts.append((scores[:, order], _evidence(weights, coder.word_weights, best)))
    # The extra last entry is what row_document's -1 picks.
    scores = np.vstack([part[0] for part in parts] + [np.full(len(order), np.nan, np.float32)])[coded.row_document]
    evidence = np.vstack([part[1] for part in parts] + [np.full(EVIDENCE_WORDS, -1, np.int32)])[coded.row_document]
    best = np.where(np.isnan(scores[:, 0]), -1, np.nan_to_num(scores).argmax(axis=1))

    corrected = np.full(len(scores), "", object)
    if rows is None:
        for row, code in corrections.items():
            corrected[own.row_document == own.row_document[row] if own.row_document[row] >= 0 else row] = code
    return Coding(model.categories.labels, scores, best, coded.row_status, corrected, scores, evidence, own.terms)


def _names(labels: list[str]) -> np.ndarray:
    return np.array(labels, object)


def _batches(offsets: np.ndarray) -> Iterator[np.ndarray]:
    for start in range(0, len(offsets) - 1, _BATCH):
        yield offsets[start : start + _BATCH + 1]


def _evidence(weights, word_weights: np.ndarray, best: np.ndarray) -> np.ndarray:  # type: ignore[no-untyped-def]
    rows = np.repeat(np.arange(len(best)), np.diff(weights.indptr))
    says = weights.data * word_weights[weights.indices, best[rows]]
    order = np.lexsort((-says, rows))
    place = np.arange(len(rows)) - weights.indptr[rows]
    keep = (place < EVIDENCE_WORDS) & (says[order] > 0)
    evidence = np.full((len(best), EVIDENCE_WORDS), -1, np.int32)
    evidence[rows[keep], place[keep]] = weights.indices[order][keep]
    return evidence
