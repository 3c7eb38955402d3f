"""Coding documents: a score for each category, and from the scores the codes and their evidence."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from catelab.analysis.coding.labels import Codes, Corrections, as_codes
from catelab.analysis.coding.members import NOBODY
from catelab.analysis.coding.words import Coder, fit_coder, word_coder
from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.text.categories.codebook import BLANK, NON_ANSWER, OTHER
from catelab.text.clauses import Span, clauses
from catelab.text.corpus import RowStatus
from catelab.text.highlighting import find_spans
from catelab.training.model import Model

STRICTNESS = 0.5
"""The score that a document needs to be given a category, and not Other."""

EVIDENCE_WORDS = 5
_QUIETEST = 0.15  # of the loudest word's weight
_DOUBT = 3  # documents' worth

# A further category has only part of the text, so it may fall this far short of its boundary, but its own words
# must say this share of what the loudest category's do.
_DILUTION, _LEAST_VOICE = 0.1, 0.45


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


class Accuracy(NamedTuple):
    """The F1 of the codes over the whole text, as estimated by cross-validation on so many labelled rows."""

    value: float
    rows: int


@dataclass(frozen=True, eq=False)
class Coding:
    """Every array has an entry for each input row, and categories are in the user's order."""

    labels: list[str]
    scores: np.ndarray  # from 0 to 1; NaN for a row without usable words
    best: np.ndarray  # the position of the nearest category, or -1 for a row without usable words
    status: np.ndarray  # RowStatus
    corrected: np.ndarray  # the user's own first code, or ""
    further_scores: np.ndarray  # as `scores`, but zero where a category has no words of its own in the text
    evidence_ids: np.ndarray  # the terms that speak most for the best category, padded with -1
    terms: list[str]
    given: Mapping[int, Codes] = field(default_factory=dict)  # all of the user's own codes, by row
    calibrated: bool = False
    accuracy: Accuracy | None = None
    warnings: tuple[str, ...] = ()
    locate: Callable[[int, str, list[int]], list[Span | None]] | None = None  # from a row, its text and categories

    @property
    def probabilities(self) -> np.ndarray:
        return np.where(self.scores == self.scores.max(axis=1, keepdims=True), self.scores, self.further_scores)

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
        further &= np.isin(codes, self.labels)[:, None]
        for row, own in self.given.items():
            if len(own) > 1:
                further[row] = [label in own[1:] for label in self.labels]
        return further

    def membership(self, strictness: float = STRICTNESS) -> np.ndarray:
        """Rows by categories: every code of each row."""
        return (self.categories(strictness)[:, None] == _names(self.labels)) | self.further_categories(strictness)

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
        """The unlabelled rows that would teach most, the best first."""
        rows = np.flatnonzero((self.status == RowStatus.USED) & (self.corrected == "") & (self.best >= 0))
        rows = rows[~np.isin(rows, list(skip))]
        return rows[np.argsort(self.certainty()[rows], kind="stable")[:n]].tolist()

    def certainty(self, strictness: float = STRICTNESS) -> np.ndarray:
        """How far the best score is from changing the code: from the runner-up's, and from the line to Other."""
        ranked = np.sort(np.column_stack([self.scores, np.zeros(len(self.scores))]), axis=1)
        lead, margin = ranked[:, -1] - ranked[:, -2], ranked[:, -1] - strictness
        return np.where(self.corrected != "", 1, np.where(margin < 0, -margin, np.minimum(lead, margin)))

    def evidence(self, row: int) -> list[str]:
        return [self.terms[term] for term in self.evidence_ids[row] if term >= 0]


def code_rows(
    model: Model, rows: Rows | None = None, corrections: Corrections | None = None, progress: Progress = silent
) -> Coding:
    """Code the model's own text, or other rows.

    `corrections` gives the user's code (a label or Other) for rows of the model's own text. They hold for those
    rows and their duplicates, and they teach the coder for all others.
    """
    if not model.labels:
        raise InputError("This model has no categories to code with. Name some and train again.")
    own = model.corpus
    coded: Rows = own if rows is None else rows
    own_codes = {row: as_codes(codes) for row, codes in (corrections or {}).items()}
    own_codes = {row: codes for row, codes in own_codes.items() if codes[0] in (*model.labels, OTHER)}
    coder, order = _taught(model, {row: codes[0] for row, codes in own_codes.items()}), model.shown_order
    # A rare word owes its weight to the very text that it would be evidence for.
    telling = coder.word_weights * (1 - _DOUBT / (model.bags.frequency.clip(1) + _DOUBT))[:, None]
    nothing = model.bags.weigh(coded.tokens, np.zeros(2, int))  # what row_document's -1 picks
    batches = chain(model.bags.batches(coded.tokens, coded.offsets, progress), [nothing])
    parts = [_judge(coder, weights, telling) for weights in batches]
    nearest, scores, further, evidence = (np.concatenate(each)[coded.row_document] for each in zip(*parts, strict=True))
    best = np.append(np.argsort(order), -1)[nearest]
    scores, further = scores[:, order], further[:, order]

    corrected = np.full(len(scores), "", object)
    given: dict[int, Codes] = {}
    if rows is None:
        for row, codes in own_codes.items():
            twins = np.flatnonzero(own.row_document == own.row_document[row]) if own.row_document[row] >= 0 else [row]
            given |= dict.fromkeys(map(int, twins), codes)
            corrected[twins] = codes[0]

    def locate(row: int, text: str, categories: list[int]) -> list[Span | None]:
        if (document := coded.row_document[row]) < 0:
            return []
        ids = np.unique(coded.tokens[coded.offsets[document] : coded.offsets[document + 1]])
        loudest = [own.terms[ids[telling[ids, order[at]].argmax()]] for at in categories]
        starts = {term: start for start, _, term in reversed(find_spans(text, loudest))}
        parts = clauses(text)
        return [next((part for part in parts if part[1] > starts.get(term, len(text))), None) for term in loudest]

    arrays = scores, best, coded.row_status, corrected, further, evidence
    return Coding(model.categories.labels, *arrays, own.terms, given, locate=locate)


def _names(labels: list[str]) -> np.ndarray:
    return np.array(labels, object)


def _taught(model: Model, corrections: Mapping[int, str]) -> Coder:
    if not corrections:
        return model.derived(word_coder)
    categories = {label: category for category, label in enumerate(model.labels)}
    known = {int(model.corpus.row_document[row]): categories.get(code, NOBODY) for row, code in corrections.items()}
    return fit_coder(model.bags, model.directions, model.seed_ids, model.rejected_ids, known)


def _judge(coder: Coder, weights: sparse.csr_array, telling: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each document: the nearest category, the scores, the scores as a further category, and the evidence."""
    raw, margins = coder.judge(weights)
    best = raw.argmax(axis=1)
    # All on the nearest category's scale, so that a row's highest score is always its best category's.
    behind = (raw.max(axis=1, keepdims=True) - raw) / coder.boundary.spans[best, None]
    scores = _squashed(np.take_along_axis(margins, best[:, None], axis=1) - behind)
    own_words = coder.word_weights * (coder.word_weights == coder.word_weights.max(axis=1, keepdims=True))
    voices = weights @ own_words
    voices /= voices.max(axis=1, keepdims=True).clip(1e-9)
    further = _squashed(np.minimum(margins + _DILUTION, voices - _LEAST_VOICE))
    further = np.minimum(further, scores.max(axis=1, keepdims=True))
    empty = np.diff(weights.indptr) == 0
    best[empty], scores[empty], further[empty] = -1, np.nan, 0
    return best, scores, further, _evidence(weights, telling, best)


def _squashed(margins: np.ndarray) -> np.ndarray:
    """Between 0 and 1, and one half on the line. The tails are long, so that strong documents still differ."""
    return (0.5 + np.arctan(2 * margins) / np.pi).astype(np.float32)


def _evidence(weights: sparse.csr_array, word_weights: np.ndarray, best: np.ndarray) -> np.ndarray:
    rows = np.repeat(np.arange(len(best)), np.diff(weights.indptr))
    says = weights.data * word_weights[weights.indices, best[rows]]
    order = np.argsort(rows - says.astype(float) / (2 * says.max(initial=1)))  # by row, and loudest first within it
    says, starts = says[order], weights.indptr[rows]
    places = np.arange(len(rows)) - starts
    keep = (places < EVIDENCE_WORDS) & (says > _QUIETEST * says[starts])
    evidence = np.full((len(best), EVIDENCE_WORDS), -1, np.int32)
    evidence[rows[keep], places[keep]] = weights.indices[order][keep]
    return evidence
