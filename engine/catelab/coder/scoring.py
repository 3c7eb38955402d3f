"""Running the coder over some texts. The result is all that a round has to store of its codes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catelab.coder.classifier import Reaches
from catelab.coder.coder import Coder, Texts, coder_of
from catelab.coder.documents import Documents
from catelab.coder.evidence import Reason, clause_with, telling_terms
from catelab.coder.familiarity import strange_texts
from catelab.embedding.bags import BATCH
from catelab.embedding.model import Model
from catelab.embedding.pretrained.passages import allowance
from catelab.embedding.vectors import flatten
from catelab.progress import Progress, silent
from catelab.text.clauses import Span, passages

DEFENDED = -2.0
"""The margin from which a text's evidence for a category is kept. It is a score of .25."""


@dataclass(frozen=True, eq=False)
class Scored:
    """It needs no model. Categories are in the order of `labels`, and the last text stands for a row without any."""

    labels: np.ndarray
    of_rows: np.ndarray  # each row's text
    status: np.ndarray  # by row
    best: np.ndarray  # by text: the nearest category, or -1 without usable words
    scores: np.ndarray  # texts by categories, and NaN without usable words
    probabilities: np.ndarray
    pairs: np.ndarray  # the texts and categories that have evidence, in order, as positions in `scores.flat`
    words: np.ndarray  # by pair: places in `terms`, padded with -1
    weights: np.ndarray
    clauses: np.ndarray  # by pair: which of its text's passages is closest, or -1 without an encoder
    terms: np.ndarray
    seed_of: np.ndarray  # by term: the category whose seed it is, or -1
    allowance: np.ndarray  # the characters of a text that the encoder read

    def reasons(self, row: int, label: str) -> list[Reason]:
        at, category = self._pair(row, label)
        found = () if at is None else zip(self.words[at].tolist(), self.weights[at].tolist(), strict=True)
        return [
            Reason(str(self.terms[term]), weight or None, bool(self.seed_of[term] == category))
            for term, weight in found
            if term >= 0
        ]

    def clause(self, row: int, label: str, text: str) -> Span | None:
        if (at := self._pair(row, label)[0]) is None:
            return None
        if self.clauses[at] >= 0:
            read = passages(text, int(self.allowance))
            return read[min(self.clauses[at], len(read) - 1)]
        return clause_with(str(self.terms[self.words[at, 0]]), text) if self.words[at, 0] >= 0 else None

    @cached_property
    def columns(self) -> dict[str, int]:
        return {label: at for at, label in enumerate(self.labels.tolist())}

    def _pair(self, row: int, label: str) -> tuple[int | None, int]:
        category = self.columns[label]
        at = int(self.pairs.searchsorted(pair := int(self.of_rows[row]) * len(self.labels) + category))
        return at if at < len(self.pairs) and self.pairs[at] == pair else None, category


def score_texts(model: Model, texts: Texts, progress: Progress = silent) -> Scored:
    coder, n = coder_of(model), len(model.labels)
    own = model.answers if texts.rows is model.corpus else {}
    said_yes = ((row, at) for at, label in enumerate(model.labels) for row, yes in own.get(label, {}).items() if yes)
    answered = np.array([int(texts.of_rows[row]) * n + at for row, at in said_yes], int)
    parts, strange = [], strange_texts(model, texts)
    for start, documents, reaches in _batches(model, texts):
        own_strange = strange[start : start + len(documents)]
        parts.append(_judged(coder, documents, reaches, own_strange, start * n, answered - start * n))
        progress("Coding the documents", (start + len(documents)) / max(texts.size, 1))
    best, margins, *by_pair = map(np.concatenate, zip(*parts, strict=True))
    margins = np.vstack([margins, np.full(n, np.nan, np.float32)])
    # One half on the line. The tails are long, so that strong texts still differ.
    scores = np.float32(0.5) + np.arctan(margins / 2) / np.float32(np.pi)
    by_text = np.append(best, -1), scores, coder.chances(margins)
    return assembled(model, texts, by_text, by_pair)


def assembled(model: Model, texts: Texts, by_text: Sequence[np.ndarray], by_pair: Sequence[np.ndarray]) -> Scored:
    """From the fields `best` to `probabilities`, and `pairs` to `clauses`, with the words as the model numbers them."""
    (best, scores, probabilities), (pairs, words, weights, clauses) = by_text, by_pair
    used = np.unique(words[words >= 0])
    seed_of = np.full(len(model.corpus.terms), -1)
    seed_of[flatten(model.seed_ids)] = np.repeat(np.arange(len(model.labels)), list(map(len, model.seed_ids)))
    return Scored(
        np.array(model.labels),
        texts.of_rows,
        texts.rows.row_status,
        best,
        scores,
        probabilities,
        pairs,
        np.where(words < 0, -1, np.searchsorted(used, words)).astype(np.int32),
        weights,
        clauses,
        np.array([model.corpus.terms[term] for term in used], str),
        seed_of[used],
        np.array(allowance(model.corpus)),
    )


def _batches(model: Model, texts: Texts) -> Iterator[tuple[int, Documents, Reaches]]:
    coder = coder_of(model)
    if texts.rows is model.corpus and np.array_equal(model.bags.documents, np.arange(texts.size)):
        yield 0, coder.sample, coder.reaches
        return
    for start in range(0, max(texts.size, 1), BATCH):
        documents = texts.read(model, coder.classifier.reader, np.arange(start, min(start + BATCH, texts.size)))
        yield start, documents, coder.classifier.reaches(documents)


def _judged(
    coder: Coder, documents: Documents, reaches: Reaches, strange: np.ndarray, first_pair: int, answered: np.ndarray
) -> tuple[np.ndarray, ...]:
    classifier = coder.classifier
    margins = coder.teaching.margins(reaches, documents)
    if strange.any():
        unseeded = strange & (documents.sums(classifier.by_words.forms)[: len(margins)] == 0)
        margins[unseeded] = margins[unseeded].clip(max=DEFENDED)
    nearest = (reaches.words + reaches.topic).argmax(axis=0)  # by both reaches, so that the categories compare fairly
    best = np.where(margins.max(axis=0) > 0, margins.argmax(axis=0), nearest)
    margins = np.ascontiguousarray(margins.T)
    defended = (margins > DEFENDED) | (np.arange(margins.shape[1]) == best[:, None])
    defended.flat[answered[(answered >= 0) & (answered < margins.size)]] = True
    rows, categories = np.nonzero(defended)
    if classifier.by_meaning:
        clauses = classifier.by_meaning.best_clauses(documents)[categories, rows]
    else:
        clauses, empty = np.full(len(rows), -1), np.diff(documents.weights.indptr) == 0
        best[empty], margins[empty] = -1, np.nan
    words = telling_terms(coder, documents, rows, categories, reaches)
    return best, margins, first_pair + np.flatnonzero(defended), *words, clauses.astype(np.int16)
