"""What earned a row its codes: the words, and the clause."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from catelab.analysis.coding.coder import Texts
from catelab.analysis.coding.words import word_coder
from catelab.text.clauses import Span, each_clause, passages
from catelab.text.highlighting import find_spans
from catelab.training.model import Model
from catelab.training.pretrained.passages import allowance

EVIDENCE_WORDS = 5
_QUIETEST = 0.15  # of the loudest word's weight
_NEAR = 250  # characters on each side
_DOUBT = 3  # documents' worth


def telling_weights(model: Model, word_weights: np.ndarray) -> np.ndarray:
    """A rare word owes its weight to the very text that it would be evidence for."""
    return word_weights * (1 - _DOUBT / (model.bags.frequency.clip(1) + _DOUBT))[:, None]


@dataclass(frozen=True, eq=False)
class Locator:
    model: Model
    texts: Texts
    best_passages: np.ndarray  # texts by categories; no columns without an encoder

    @cached_property
    def telling(self) -> np.ndarray:
        return telling_weights(self.model, word_coder(self.model).word_weights)

    def __call__(self, row: int, text: str, categories: list[int]) -> list[Span | None]:
        """`categories` are positions in the user's order."""
        at, columns = self.texts.of_rows[row], [self.model.shown_order[category] for category in categories]
        if at < 0:
            return [None] * len(categories)
        if self.texts.passages:
            read = passages(text, allowance(self.model.corpus))
            return [read[min(place, len(read) - 1)] for place in self.best_passages[at, columns]]
        ids = np.sort(self.texts.rows.tokens[self.texts.rows.offsets[at] : self.texts.rows.offsets[at + 1]])
        loudest = ids[self.telling[ids[:, None], columns].argmax(axis=0)].tolist()
        return [
            _clause_with(self.model.corpus.terms[term], text) if self.telling[term, column] > 0 else None
            for term, column in zip(loudest, columns, strict=True)
        ]


def _clause_with(term: str, text: str) -> Span | None:
    """Exports ask this of every row, so only the text near the term's first use is cut up."""
    if (use := _first_use(term, text)) is None:
        return None
    start = max(0, min(use - _NEAR, len(text) - 2 * _NEAR))
    start = start and max(start, text.find(" ", start, use) + 1)
    stop = start + 2 * _NEAR
    stop = stop if stop >= len(text) or (space := text.rfind(" ", use + len(term), stop)) < 0 else space
    return next(
        ((start + first, start + last) for first, last in each_clause(text[start:stop]) if start + last > use), None
    )


def _first_use(term: str, text: str) -> int | None:
    """A plain search finds nearly all. Tokenising finds other spellings, and words in scripts without spaces."""
    lowered = text.lower()
    at = lowered.find(term) if len(lowered) == len(text) else -1
    while at >= 0 and (lowered[at - 1 : at].isalnum() or lowered[at + len(term) : at + len(term) + 1].isalnum()):
        at = lowered.find(term, at + 1)
    return at if at >= 0 else next((start for start, _, _ in find_spans(text, [term])), None)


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
