"""The walk over a slice of the corpus, which all three models share."""

from typing import NamedTuple

import numpy as np

from catelab.embedding.kernels.compiling import kernel
from catelab.embedding.kernels.drawing import SPACING, below, carry_over, draw_many, subsample, surround, take_outputs
from catelab.embedding.kernels.prediction import predict
from catelab.embedding.kernels.regulariser import regularise
from catelab.embedding.kernels.rows import LINE, fetch, row
from catelab.embedding.kernels.simd import advance, pointer, prefetch
from catelab.embedding.kernels.sphere import separate
from catelab.embedding.objective import Guide, Objective

PIECE = 1000
"""The most tokens of one document that are trained together."""

RUN = 8
"""Consecutive words that predict their document in one block."""

AHEAD = 2
"""Steps between asking for a row and using it."""

WORDS_PER_PULL = 96
"""Tokens between two steps of the regulariser, as in the authors' program."""


class Text(NamedTuple):
    tokens: np.ndarray
    keep: np.ndarray  # each term's chance of surviving subsampling
    word_table: np.ndarray  # alias tables for negatives
    document_table: np.ndarray


class Matrices(NamedTuple):
    word: np.ndarray
    context: np.ndarray
    document: np.ndarray
    category: np.ndarray
    kappa: np.ndarray  # a cache line a word, so that threads don't share lines


def sweep(
    pieces: np.ndarray, text: Text, matrices: Matrices, guide: Guide, objective: Objective, rates: np.ndarray, seed: int
) -> None:
    """Train on pieces (document, first token, end), each at its own learning rate."""
    width, n_outputs = matrices.word.shape[1], objective.negatives + 1
    most_inputs = max(2 * objective.window, RUN)
    integers = np.zeros(PIECE + 1 + most_inputs + n_outputs + 2 * (PIECE + n_outputs * SPACING), np.int32)
    floats = aligned((2 * n_outputs + 2) * width + (most_inputs + 2) * LINE + len(matrices.category))
    # Numba leaves out the branches for an argument that is None, so a first run compiles only its own method.
    own = guide if objective.word_guidance else None, objective.margin or None
    _walk(pieces, text, matrices, objective, *own, rates, np.full(1, seed, np.uint64), integers, floats)


def aligned(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line."""
    size = int(np.prod(shape))
    buffer = np.zeros(size + LINE, np.float32)
    start = -buffer.ctypes.data // buffer.itemsize % LINE
    return buffer[start : start + size].reshape(shape)


@kernel
def _walk(
    pieces: np.ndarray,
    text: Text,
    matrices: Matrices,
    objective: Objective,
    guide: Guide | None,
    margin: float | None,
    rates: np.ndarray,
    random: np.ndarray,
    integers: np.ndarray,
    floats: np.ndarray,
) -> None:
    word, context, document = pointer(matrices.word), pointer(matrices.context), pointer(matrices.document)
    category, kappa = pointer(matrices.category), pointer(matrices.kappa)
    state, scratch, kept = pointer(random), pointer(floats), pointer(integers)
    inputs = advance(kept, PIECE + 1)
    outputs = advance(inputs, max(2 * objective.window, RUN))
    negatives, waiting = objective.negatives, objective.negatives * SPACING
    drawn_words = advance(outputs, negatives + 1)
    drawn_documents = advance(drawn_words, PIECE + waiting)
    word_table, n_terms = pointer(text.word_table), len(text.word_table)
    document_table, n_documents = pointer(text.document_table), len(text.document_table)
    width, n_outputs, n_categories = matrices.word.shape[1], objective.negatives + 1, len(matrices.category)
    kappa_weight = objective.kappa_weight
    windows, centres = (word, context) if objective.margin == 0 else (context, word)
    unpulled, newest = 0, waiting - SPACING + AHEAD
    draw_many(state, word_table, n_terms, drawn_words, waiting)
    draw_many(state, document_table, n_documents, drawn_documents, waiting)

    for piece in range(len(pieces)):
        own, start, stop, rate = pieces[piece, 0], pieces[piece, 1], pieces[piece, 2], rates[piece]
        length = subsample(state, advance(pointer(text.tokens), start), stop - start, pointer(text.keep), kept)
        document_rate = rate * objective.document_weight

        # Eq. 1, read from the centre: the words around it predict it, so they can share its negatives.
        draw_many(state, word_table, n_terms, advance(drawn_words, waiting), length)
        reach = below(state, objective.window)
        for centre in range(length):
            fetch(row(centres, drawn_words[centre + newest], width), width)
            fetch(row(centres, kept[min(centre + AHEAD, length - 1)], width), width)
            incoming = kept[min(centre + objective.window + AHEAD, length - 1)]
            fetch(row(windows, incoming, width), width)
            prefetch(kappa, incoming * LINE)
            take_outputs(kept[centre], advance(drawn_words, centre), negatives, outputs)
            # Near words count more, as under word2vec's random reach, but the processor can foresee a cycle.
            reach = reach + 1 if reach < objective.window else 1
            count = surround(kept, length, centre, reach, inputs)
            if margin is not None:
                separate(context, inputs, count, word, outputs, n_outputs, width, rate, margin, scratch)
                inputs[0], count = own, 1
                separate(document, inputs, count, word, outputs, n_outputs, width, document_rate, margin, scratch)
            else:
                predict(word, kappa, inputs, count, context, outputs, n_outputs, width, rate, kappa_weight, scratch)
        carry_over(drawn_words, length, waiting)

        # Eq. 2.
        if margin is None and document_rate:
            n_runs = (length + RUN - 1) // RUN
            draw_many(state, document_table, n_documents, advance(drawn_documents, waiting), n_runs)
            for run in range(n_runs):
                fetch(row(document, drawn_documents[run + newest], width), width)
                words, count = advance(kept, run * RUN), min(RUN, length - run * RUN)
                take_outputs(own, advance(drawn_documents, run), negatives, outputs)
                predict(
                    word, kappa, words, count, document, outputs, n_outputs, width, document_rate, kappa_weight, scratch
                )
            carry_over(drawn_documents, n_runs, waiting)

        # Eq. 4, one word of S at a time.
        unpulled += stop - start
        while guide is not None and unpulled >= WORDS_PER_PULL:
            unpulled -= WORDS_PER_PULL
            pick = below(state, len(guide.words))
            pull, label = rate * objective.word_guidance, guide.word_labels[pick]
            regularise(row(word, guide.words[pick], width), category, n_categories, label, width, pull, scratch)
