"""A few of a corpus's documents, so that a measure takes no longer on a large one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from catelab.text.corpus import Corpus


class Excerpt(NamedTuple):
    """Encoded text."""

    tokens: np.ndarray
    offsets: np.ndarray


def sample(size: int, most: int) -> np.ndarray:
    """Up to `most` numbers below `size`, in order, and the same ones every time."""
    return np.sort(np.random.default_rng(0).permutation(size)[:most])


def excerpt(corpus: Corpus, documents: np.ndarray) -> Excerpt:
    texts = [corpus.tokens[corpus.offsets[document] : corpus.offsets[document + 1]] for document in documents]
    offsets = np.cumsum([0, *map(len, texts)])
    return Excerpt(np.concatenate(texts), offsets)
