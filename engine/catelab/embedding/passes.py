"""One pass over a corpus: cut into slices, which threads hand to the kernel."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from catelab.embedding.kernels.drawing import CERTAIN, alias_table
from catelab.embedding.kernels.products import FastSparse
from catelab.embedding.kernels.rows import LINE
from catelab.embedding.kernels.simd import LANES
from catelab.embedding.kernels.sweep import PIECE, Matrices, Text, aligned, sweep
from catelab.embedding.objective import NO_GUIDE, Guide, Objective
from catelab.embedding.schedules import racing, sharded
from catelab.embedding.settings import Plan
from catelab.embedding.vectors import Vectors
from catelab.text.corpus import Corpus

SLICE_TOKENS = 100_000
"""Small enough that Stop answers at once and that threads finish a pass together."""

Report = Callable[[float], None]

NEGATIVE_POWER = 0.75
SKIP_GRAM = Objective(1, 1)  # its kernel is CatE's too


def padded(rows: np.ndarray, width: int) -> np.ndarray:
    """A copy with zeros up to `width` columns, starting on a cache line."""
    matrix = aligned(len(rows), width)
    matrix[:, : rows.shape[1]] = rows
    return matrix


def to_matrices(vectors: Vectors) -> Matrices:
    width = -(-vectors.word.shape[1] // LANES) * LANES
    rows = (padded(each, width) for each in (vectors.word, vectors.context, vectors.document, vectors.category))
    return Matrices(*rows, kappa=padded(vectors.kappa[:, None], LINE))  # type: ignore[misc]


def to_vectors(matrices: Matrices, dimensions: int) -> Vectors:
    rows = (each[:, :dimensions] for each in matrices[:4])
    return Vectors(*rows, kappa=matrices.kappa[:, 0].copy())  # type: ignore[misc]


def keep_chances(counts: np.ndarray, subsample: float) -> np.ndarray:
    """word2vec's chance that a token of each term is trained on."""
    if not subsample:
        return np.ones(len(counts))
    ratio = subsample * counts.sum() / np.maximum(counts, 1)
    return np.minimum(1, np.sqrt(ratio) + ratio)


def compile_kernels(objective: Objective = SKIP_GRAM) -> None:
    """Compile, or load from the cache, by training on one token. The first time takes some seconds."""
    row, offsets = np.zeros((1, 2), np.float32), np.arange(2)
    text = _text_of(np.zeros(1, np.int32), np.ones(1), offsets, 0)
    matrices = to_matrices(Vectors(row, row, row, row, row[:, 0]))
    sweep(cut_pieces(offsets), text, matrices, NO_GUIDE, objective, np.zeros(1), 0)
    _ = FastSparse(sparse.csr_array(row)) @ row.T


def _text_of(tokens: np.ndarray, counts: np.ndarray, offsets: np.ndarray, subsample: float) -> Text:
    tokens = tokens.view()
    tokens.flags.writeable = False  # mapped or not, one type for Numba, and so one compilation
    return Text(
        tokens,
        (keep_chances(counts, subsample) * CERTAIN).astype(np.uint32),
        alias_table(counts**NEGATIVE_POWER),
        alias_table(np.diff(offsets) ** NEGATIVE_POWER),
    )


def cut_pieces(offsets: np.ndarray) -> np.ndarray:
    """Rows of (document, first token, end) that cover the corpus, none longer than PIECE."""
    lengths = np.diff(offsets)
    n_pieces = -(-lengths // PIECE)
    documents = np.repeat(np.arange(len(lengths)), n_pieces)
    within = np.arange(len(documents)) - np.repeat(np.cumsum(n_pieces) - n_pieces, n_pieces)
    starts = offsets[documents] + within * PIECE
    return np.column_stack([documents, starts, np.minimum(starts + PIECE, offsets[documents + 1])])


def _count_slices(corpus: Corpus, plan: Plan) -> int:
    size, at_once = SLICE_TOKENS, plan.threads
    if plan.shards > 1:  # a merge reads every row, so a slice has at least a token for each
        size, at_once = max(size, 2 * len(corpus.terms) + corpus.n_documents), plan.shards
    return -(-corpus.n_tokens // size // at_once) * at_once


class Passes:
    """The passes of one plan over one corpus. Each is fixed by its number, so a run can stop and go on."""

    def __init__(self, corpus: Corpus, plan: Plan) -> None:
        self._plan = plan
        self._pieces = cut_pieces(corpus.offsets)
        self._n_slices = min(len(self._pieces), _count_slices(corpus, plan))
        self._text = _text_of(corpus.tokens, corpus.counts, corpus.offsets, plan.subsample)

    def run(self, number: int, vectors: Vectors, objective: Objective, guide: Guide, report: Report) -> Vectors:
        """The vectors after pass `number`. `report` gets the share done, and may raise to abandon the pass."""
        matrices = to_matrices(vectors)
        random = np.random.default_rng([self._plan.seed, number])
        # Files are often sorted by date or by topic, and the last topic seen would otherwise win.
        pieces = self._pieces[random.permutation(len(self._pieces))]
        rates = self._rates(number, np.arange(len(pieces)) / len(pieces))
        bounds = np.linspace(0, len(pieces), self._n_slices + 1).astype(int)
        seeds = random.integers(2**63, size=self._n_slices)

        def train(index: int, own: Matrices) -> None:
            part = slice(bounds[index], bounds[index + 1])
            sweep(pieces[part], self._text, own, guide, objective, rates[part], seeds[index])

        pool = ThreadPoolExecutor(self._plan.threads)
        if self._plan.shards > 1:
            steps = sharded(pool, train, matrices, self._n_slices, self._plan.shards, on_sphere=objective.margin > 0)
        else:
            steps = racing(pool, train, matrices, self._n_slices)
        try:
            for done in steps:
                report(done / self._n_slices)
        finally:
            pool.shutdown(cancel_futures=True)
        return to_vectors(matrices, self._plan.dimensions)

    def _rates(self, number: int, shares: np.ndarray) -> np.ndarray:
        """The learning rate falls linearly to zero; a pass beyond the plan repeats the last one's."""
        planned = self._plan.warmup + self._plan.iterations
        return self._plan.learning_rate * (1 - (min(number, planned - 1) + shares) / planned)
