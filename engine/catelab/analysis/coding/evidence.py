"""What earned a row its codes: the words, and the clause."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.analysis.coding.coder import Texts
from catelab.text.clauses import Span, clauses, passages
from catelab.text.highlighting import find_spans
from catelab.training.model import Model
from catelab.training.pretrained.passages import allowance

EVIDENCE_WORDS = 5
_QUIETEST = 0.15  # of the loudest word's weight
_DOUBT = 3  # documents' worth


def telling_weights(model: Model, word_weights: np.ndarray) -> np.ndarray:
    """A rare word owes its weight to the very text that it would be evidence for."""
    return word_weights * (1 - _DOUBT / (model.bags.frequency.clip(1) + _DOUBT))[:, None]


@dataclass(frozen=True, eq=False)
class Locator:
    model: Model
    texts: Texts
    telling: np.ndarray  # terms by categories
    best_passages: np.ndarray  # texts by categories; no columns without an encoder

    def __call__(self, row: int, text: str, categories: list[int]) -> list[Span | None]:
        """`categories` are positions in the user's order."""
        at, columns = self.texts.of_rows[row], np.array(self.model.shown_order)[categories]
        if at < 0:
            return [None] * len(categories)
        if self.texts.passages:
            read = passages(text, allowance(self.model.corpus))
            return [read[min(place, len(read) - 1)] for place in self.best_passages[at, columns]]
        ids = np.unique(self.texts.rows.tokens[self.texts.rows.offsets[at] : self.texts.rows.offsets[at + 1]])
        says = self.telling[ids][:, columns]
        loudest = [self.model.corpus.terms[ids[own.argmax()]] if own.max() > 0 else "" for own in says.T]
        starts, parts = {term: start for start, _, term in reversed(find_spans(text, loudest))}, clauses(text)
        return [next((part for part in parts if part[1] > starts.get(term, len(text))), None) for term in loudest]


def evidence_terms(weights: sparse.csr_array, word_weights: np.ndarray, best: np.ndarray) -> np.ndarray:
    """By row, the terms that speak most for its best category, padded with -1."""
    rows = np.repeat(np.arange(len(best)), np.diff(weights.indptr))
    says = weights.data * word_weights[weights.indices, best[rows]]
    order = np.argsort(rows - says.astype(float) / (2 * says.max(initial=1)))  # by row, and loudest first within it
    says, starts = says[order], weights.indptr[rows]
    places = np.arange(len(rows)) - starts
    keep = (places < EVIDENCE_WORDS) & (says > _QUIETEST * says[starts])
    evidence = np.full((len(best), EVIDENCE_WORDS), -1, np.int32)
    evidence[rows[keep], places[keep]] = weights.indices[order][keep]
    return evidence
