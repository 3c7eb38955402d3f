"""What earned a text its codes: the words, with their weights, and the clause."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from catelab.coder.classifier import Reaches
from catelab.coder.coder import Coder
from catelab.coder.documents import Documents
from catelab.text.clauses import Span, each_clause
from catelab.text.highlighting import find_spans

EVIDENCE_WORDS = 5
_QUIETEST = 0.15  # of the loudest word's weight
_NEAR = 250  # characters on each side


class Reason(NamedTuple):
    term: str
    weight: float | None  # its share of all that the text's words say for the code. Format 3 stored none
    is_seed: bool

    def __str__(self) -> str:
        facts = [*([] if self.weight is None else [f"{self.weight:.0%}"]), *["your seed"] * self.is_seed]
        return f"{self.term} ({', '.join(facts)})" if facts else self.term


def telling_terms(
    coder: Coder, documents: Documents, rows: np.ndarray, categories: np.ndarray, reaches: Reaches | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For pairs of a document and a category: the terms that speak most for it, padded with -1, and their weights."""
    weights = documents.weights[rows]
    pairs = np.repeat(np.arange(len(rows)), np.diff(weights.indptr))
    reaches = reaches or coder.classifier.reaches(documents)
    # The topic has a say only where it goes beyond the words.
    breadths = coder.teaching.breadth[categories, 0] * (
        reaches.topic[categories, rows] > reaches.words[categories, rows]
    )
    says = _says(coder, weights.data, weights.indices, categories[pairs], pairs, documents.lengths[rows], breadths)
    totals = np.bincount(pairs, says, len(rows))
    loudest = np.zeros(len(rows), np.float32)
    np.maximum.at(loudest, pairs, says)
    loud = np.flatnonzero(says > _QUIETEST * loudest[pairs])
    loud = loud[np.lexsort((-says[loud], pairs[loud]))]
    places = np.arange(len(loud)) - np.searchsorted(pairs[loud], pairs[loud])
    loud, places = loud[places < EVIDENCE_WORDS], places[places < EVIDENCE_WORDS]
    terms, shares = (
        np.full((len(rows), EVIDENCE_WORDS), -1, np.int32),
        np.zeros((len(rows), EVIDENCE_WORDS), np.float16),
    )
    terms[pairs[loud], places], shares[pairs[loud], places] = weights.indices[loud], says[loud] / totals[pairs[loud]]
    return terms, shares


def _says(
    coder: Coder,
    values: np.ndarray,
    terms: np.ndarray,
    columns: np.ndarray,
    pairs: np.ndarray,
    lengths: np.ndarray,
    breadths: np.ndarray,
) -> np.ndarray:
    """What each use of a term adds to a margin. A root or logarithm of a sum is shared out as the sum is."""
    classifier, teaching = coder.classifier, coder.teaching
    by_words, weights, n = classifier.by_words, classifier.weights, len(teaching.breadth)
    kept = np.ones(len(terms), np.float32)
    if classifier.cues.muted.nnz:
        kept -= classifier.cues.muted.toarray()[columns, terms]
    seeds, near, close = (kept * values * w[terms, columns] for w in (by_words.forms, by_words.near, by_words.close))
    all_seeds, all_near, all_close = (np.bincount(pairs, each)[pairs].clip(1e-9) for each in (seeds, near, close))
    first = weights["first words"]
    says = first["seeds"] * seeds / np.sqrt(all_seeds) + first["near words"] * near * np.log1p(all_near) / all_near
    breadth, lean = breadths[pairs], values * by_words.lean[terms, columns] / lengths[pairs]
    says += (1 - breadth) * (first["close words"] * close / np.sqrt(all_close) + first["lean"] * lean)
    if classifier.regression:
        of_words, of_topic = (classifier.regression.of_terms[terms, columns + start] for start in (0, n))
        by_reach = weights["words"]["learned"] * of_words, weights["topic"]["learned"] * of_topic
        learned = (1 - breadth) * by_reach[0] + breadth * by_reach[1]
        says = weights["words"]["first"] * says + values * learned
    if likeness := teaching.likeness:
        says = likeness.trust[columns, 0] * says + values * likeness.of_terms[terms, columns]
    return (kept * says).clip(0).astype(np.float32)


def clause_with(term: str, text: str) -> Span | None:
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
