"""What the texts with one code say about it: the material of a category's subtopics, quotes and wording."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.text.building import encode_texts
from catelab.training.model import Model
from catelab.training.vectors import unit

MOST_ROWS, MOST_CHARACTERS, LONGEST = 6000, 1_200_000, 10_000
"""A larger category is described from a random sample, so that its profile opens at once."""


@dataclass(frozen=True, eq=False)
class Mentions:
    """Every list and array has an entry for each of `rows`."""

    rows: np.ndarray  # in random order
    texts: list[str]
    weights: sparse.csr_array  # TF-IDF, by term
    vectors: np.ndarray  # at length one, or zeros without usable words
    is_first: np.ndarray  # it has usable words, and no earlier one repeats it

    @classmethod
    def of(cls, model: Model, rows: np.ndarray, said: Callable[[int], str]) -> Mentions:
        """`said` gives what a row says about the category."""
        rows, texts, length = np.random.default_rng(0).permutation(rows)[:MOST_ROWS], [], 0
        for row in rows.tolist():
            texts.append(said(row)[:LONGEST])
            if (length := length + len(texts[-1])) > MOST_CHARACTERS:
                break
        encoded = encode_texts(model.corpus, texts.copy)
        weights = model.bags.weigh_some(encoded.tokens, encoded.offsets, encoded.row_document)
        is_first = np.zeros(len(texts), bool)
        is_first[np.unique(encoded.row_document, return_index=True)[1]] = True
        is_first &= np.diff(weights.indptr) > 0
        return cls(rows[: len(texts)], texts, weights, unit(weights @ model.directions), is_first)

    @property
    def holds(self) -> sparse.csr_array:
        """By term: 1 where the text uses it."""
        return self.weights.sign()
