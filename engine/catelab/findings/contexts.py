"""Looking a term up: what the model knows of it, how the text uses it, and where it lies on a map."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from catelab.codebook.categories import plain
from catelab.coder.lists.specificity import specificities
from catelab.embedding.model import Model
from catelab.embedding.selection import descending
from catelab.errors import InputError
from catelab.findings.maps.projection import Frame, Point, interpolate, point_vectors
from catelab.ingest.table import Table
from catelab.text.corpus import Corpus
from catelab.text.highlighting import find_spans, sentences_with
from catelab.text.tokenising import join_words, tokenise

NEIGHBOURS = 20
_MOST_READ = 50  # documents, in search of different sentences
SENTENCE_REACH = 160
"""Characters kept on each side of the term."""


@dataclass(frozen=True)
class Neighbour:
    text: str
    similarity: float
    kappa: float | None
    count: int


class Sentence(NamedTuple):
    row: int
    text: str
    spans: list[tuple[int, int, str]]  # as from `find_spans`


@dataclass(frozen=True)
class TermDetails:
    """Only CatE has kappa and specificity. With another model, `broader` and `narrower` are empty."""

    term: str
    count: int
    kappa: float | None
    closeness: dict[str, float]  # by label, the closest first
    neighbours: list[Neighbour]
    broader: list[Neighbour]
    narrower: list[Neighbour]
    sentences: list[Sentence]


def profile(model: Model, table: Table, word: str, n_sentences: int = 5) -> TermDetails:
    corpus, term = model.corpus, term_id(model.corpus, word)
    similarities, allowed = model.unit_words @ model.unit_words[term], ~corpus.is_stop
    allowed[term] = False

    def kappa(of: int) -> float | None:
        return float(model.vectors.kappa[of]) if model.plan.method.learns_kappa else None

    neighbours = [
        Neighbour(corpus.terms[other], float(similarities[other]), kappa(other), int(corpus.counts[other]))
        for other in islice(descending(similarities, allowed, NEIGHBOURS), NEIGHBOURS)
    ]
    specificity = model.derived(specificities) if model.plan.method.learns_kappa else None
    broader: list[Neighbour] = []
    narrower: list[Neighbour] = []
    if specificity is not None:
        for other in neighbours:
            (broader if specificity[corpus.index[other.text]] < specificity[term] else narrower).append(other)
    closeness = zip(model.labels, model.similarities[term].tolist(), strict=True)
    return TermDetails(
        corpus.terms[term],
        int(corpus.counts[term]),
        kappa(term),
        dict(sorted(closeness, key=lambda pair: -pair[1])),
        neighbours,
        broader,
        narrower,
        sentences(corpus, table, term, n_sentences),
    )


def sentences(corpus: Corpus, table: Table, term: int, count: int) -> list[Sentence]:
    return list(islice(_sentences(corpus, table, term), count))


def search(corpus: Corpus, query: str, count: int = 8) -> list[str]:
    """The term itself if there is one, then terms that start with it, hold it, or are spelled like it."""
    query = _spelling(corpus, query)
    if not query:
        return []
    found = [term for term in corpus.terms if query in term]
    found.sort(key=lambda term: (term != query, f" {query}" not in f" {term}", -corpus.counts[corpus.index[term]]))
    if len(found) < count:
        alike = process.extract(query, corpus.terms, scorer=Indel.normalized_similarity, limit=count, score_cutoff=0.75)
        found += [term for term, *_ in alike]
    return list(dict.fromkeys(found))[:count]


def place(model: Model, frame: Frame, word: str) -> Point:
    """A word's point on a frame. One that isn't there goes among its nearest neighbours, and nothing else moves."""
    term = term_id(model.corpus, word)
    text, vectors = model.corpus.terms[term], point_vectors(model, frame.points)
    if present := [point for point in frame.points if point.key == (False, text)]:
        return present[0]
    known = vectors.any(axis=1)
    if not known.any():
        return Point(text, None, "term")
    x, y = interpolate(model.unit_words[[term]], vectors[known], frame.positions[known])[0].tolist()
    return Point(text, model.labels[model.similarities[term].argmax()] if model.labels else None, "term", 0, x, y)


def _spelling(corpus: Corpus, word: str) -> str:
    words = list(filter(None, tokenise(word)))
    return plain(word) if plain(word) in corpus.index or not words else join_words(words)


def term_id(corpus: Corpus, word: str) -> int:
    if (term := corpus.index.get(_spelling(corpus, word))) is not None:
        return term
    suggestions = search(corpus, word, 5)
    remedy = f"Try: {', '.join(suggestions)}." if suggestions else "Try a word that the text uses more often."
    raise InputError(f'"{word[:60]}" is not among the terms that were trained. {remedy}')


def _sentences(corpus: Corpus, table: Table, term: int) -> Iterator[Sentence]:
    """One from each of a few documents across the corpus, which the tokens find without reading any other text."""
    documents = np.unique(np.searchsorted(corpus.offsets, np.flatnonzero(corpus.tokens == term), side="right") - 1)
    word, seen = corpus.terms[term], set()
    for document in np.random.default_rng(0).permutation(documents)[:_MOST_READ]:
        row = int((corpus.row_document == document).argmax())
        if (found := sentence_with(word, row, table.texts([row])[0])) and found.text not in seen:
            seen.add(found.text)
            yield found


def sentence_with(term: str, row: int, text: str) -> Sentence | None:
    """The first that uses the term, cut short on both sides if it is long."""
    shown = next((_around(sentence, term) for sentence in sentences_with(text, term)), "")
    return Sentence(row, shown, spans) if (spans := find_spans(shown, [term])) else None


def _around(sentence: str, word: str) -> str:
    start, end, _ = next(iter(find_spans(sentence, [word])), (0, 0, ""))
    head, tail = sentence[:start], sentence[end:]
    if len(head) > SENTENCE_REACH:
        head = "… " + head[-SENTENCE_REACH:].split(" ", 1)[-1]
    if len(tail) > SENTENCE_REACH:
        tail = tail[:SENTENCE_REACH].rsplit(" ", 1)[0] + " …"
    return head + sentence[start:end] + tail
