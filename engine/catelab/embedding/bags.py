"""Documents as weighted bags of terms: what coding and document evidence are computed from."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from catelab.embedding.vectors import unit
from catelab.progress import Progress, silent
from catelab.text.corpus import Corpus

SAMPLE_TOKENS = 5_000_000
SAMPLE_DOCUMENTS = 40_000
"""A larger corpus is judged from a sample, so that the time after each iteration doesn't grow with it."""

BATCH = 20_000

HELD_OUT = 8
"""One row in so many guides nothing."""

FEW_DOCUMENTS = 100
PASSAGE = 100
"""A handful of long documents is no evidence, so it is cut into passages of this many tokens."""


def count_terms(tokens: np.ndarray, offsets: np.ndarray, usable: np.ndarray) -> sparse.csr_array:
    """How often each usable term occurs in each stretch of tokens between two offsets."""
    tokens = tokens[offsets[0] : offsets[-1]]
    kept = np.flatnonzero(usable[tokens])
    bounds = np.searchsorted(kept, offsets - offsets[0]).astype(np.int32)
    counts = sparse.csr_array((np.ones(len(kept), np.float32), tokens[kept], bounds), (len(offsets) - 1, len(usable)))
    counts = counts.tocsc().tocsr()  # sorts each row in linear time
    counts.sum_duplicates()
    return counts


def presence(counts: sparse.csr_array) -> sparse.csr_array:
    """One for each stored entry. It shares the indices, which `sign` would copy."""
    return sparse.csr_array((np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape)


def weigh(counts: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    """TF-IDF rows of length one."""
    values = (1 + np.log(counts.data)) * rarity[counts.indices]
    squares = sparse.csr_array((values**2, counts.indices, counts.indptr), counts.shape)
    lengths = np.sqrt(squares @ np.ones(counts.shape[1], np.float32))
    values /= np.repeat(lengths, np.diff(counts.indptr))
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


@dataclass(frozen=True, eq=False)
class Bags:
    """A sample of a corpus's documents, a row each."""

    documents: np.ndarray  # the document that each row is, or is a passage of
    usable: np.ndarray  # by term: not a stop word, or else a seed
    rarity: np.ndarray  # by term: inverse document frequency
    weights: sparse.csr_array  # TF-IDF
    holders: sparse.csr_array  # terms by rows: 1 where the row holds the term
    held_out: np.ndarray  # by row: it never guides training, and so can judge it
    _company: dict[str, np.ndarray] = field(default_factory=dict, repr=False)  # every iteration asks for the same

    @classmethod
    def of(cls, corpus: Corpus, seeds: list[int], most: int = SAMPLE_DOCUMENTS) -> Bags:
        usable = ~corpus.is_stop
        usable[seeds] = True
        documents, tokens, offsets = _sample(corpus, most)
        counts = count_terms(tokens, offsets, usable)
        holders = presence(counts).T.tocsr()
        rarity = np.log((len(documents) + 2) / (np.diff(holders.indptr) + 1)).astype(np.float32)
        return cls(documents, usable, rarity, weigh(counts, rarity), holders, _held_out(corpus, counts))

    @cached_property
    def mass(self) -> np.ndarray:
        """Each term's weight in the whole sample."""
        return self.weights.sum(axis=0)

    def centred(self, words: np.ndarray) -> np.ndarray:
        """Unit word vectors without the direction that all words share, which says nothing about any of them."""
        return unit(words - self.mass @ words / max(self.mass.sum(), 1))

    @cached_property
    def frequency(self) -> np.ndarray:
        """The number of rows that hold each term."""
        return np.diff(self.holders.indptr).astype(np.float32)

    def weigh(self, tokens: np.ndarray, offsets: np.ndarray) -> sparse.csr_array:
        """Other documents, weighted as the sample is."""
        return weigh(count_terms(tokens, offsets, self.usable), self.rarity)

    def weigh_some(self, tokens: np.ndarray, offsets: np.ndarray, documents: np.ndarray) -> sparse.csr_array:
        """As `weigh`, for chosen documents. -1 gives an empty row."""
        lengths = np.where(documents < 0, 0, offsets[documents + 1] - offsets[documents])
        bounds = np.append(0, np.cumsum(lengths))
        return self.weigh(tokens[np.arange(bounds[-1]) + np.repeat(offsets[documents] - bounds[:-1], lengths)], bounds)

    def batches(
        self, tokens: np.ndarray, offsets: np.ndarray, progress: Progress = silent
    ) -> Iterator[sparse.csr_array]:
        """As `weigh`, a part at a time, so that a large corpus is never in memory as a whole."""
        n_documents = len(offsets) - 1
        for start in range(0, n_documents, BATCH):
            yield self.weigh(tokens, offsets[start : start + BATCH + 1])
            progress("Reading the documents", min(1, (start + BATCH) / n_documents))

    def means(self, corpus: Corpus, words: np.ndarray) -> np.ndarray:
        """Each document as the TF-IDF mean of these word vectors."""
        return np.concatenate([weights @ words for weights in self.batches(corpus.tokens, corpus.offsets)])

    def company(self, term_sets: list[list[int]]) -> np.ndarray:
        """Terms by sets: the rows that hold both the term and one of the set.

        A row that holds several sets is shared among them, since it often only lists siblings.
        """
        if (key := repr(term_sets)) not in self._company:
            holding = self.holding(term_sets).astype(np.float32)
            self._company[key] = self.holders @ (holding / holding.sum(axis=1, keepdims=True).clip(1))
        return self._company[key]

    def holding(self, term_sets: list[list[int]]) -> np.ndarray:
        """For each row and set of terms, whether the row holds one of them."""
        found = np.zeros((len(self.documents), len(term_sets)), bool)
        rows, starts = self.holders.indices, self.holders.indptr
        for column, terms in enumerate(term_sets):
            for term in terms:
                found[rows[starts[term] : starts[term + 1]], column] = True
        return found


def _held_out(corpus: Corpus, counts: sparse.csr_array) -> np.ndarray:
    """By a hash of its content words: the order of the file has no say, and twins stay together."""
    hashes = np.array([zlib.crc32(term.encode()) for term in corpus.terms], float) * ~corpus.is_stop
    held_out = (presence(counts) @ hashes).astype(np.int64) % 1009 % HELD_OUT == 0
    return held_out & ~held_out.all()


def _sample(corpus: Corpus, most: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    offsets = corpus.offsets
    if corpus.n_documents < FEW_DOCUMENTS:
        offsets = np.union1d(offsets, np.arange(0, corpus.n_tokens, PASSAGE))
    documents = np.searchsorted(corpus.offsets, offsets[:-1], side="right") - 1
    size = int(min(most, max(FEW_DOCUMENTS, len(documents) * SAMPLE_TOKENS / corpus.n_tokens)))
    if size >= len(documents):
        return documents, corpus.tokens, offsets
    rows = np.sort(np.random.default_rng(0).choice(len(documents), size, replace=False))
    stretches = [corpus.tokens[offsets[row] : offsets[row + 1]] for row in rows]
    return documents[rows], np.concatenate(stretches), np.cumsum([0, *map(len, stretches)])
