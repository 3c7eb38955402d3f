"""Texts in the forms that the coder reads."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from catelab.embedding import ridge
from catelab.embedding.pretrained.passages import Encodings
from catelab.embedding.topics import Topics
from catelab.embedding.vectors import unit

OWN_SHARE = 0.6
"""The length of a text's own vector, beside the encoder's."""


@dataclass(frozen=True, eq=False)
class Documents:
    weights: sparse.csr_array  # TF-IDF
    lengths: np.ndarray  # of the TF-IDF sum of each one's word vectors
    vectors: np.ndarray  # that sum, whitened and at length one, after the encoder's vector if there is one
    topics: np.ndarray  # topics by documents
    encodings: Encodings | None  # centred

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def fast_weights(self) -> Any:
        return ridge.fast(self.weights)

    def sums(self, worth: np.ndarray) -> np.ndarray:
        """From terms by columns to columns by documents."""
        return np.ascontiguousarray((self.fast_weights @ worth).T)


@dataclass(frozen=True, eq=False)
class Reader:
    directions: np.ndarray  # the text's own word vectors, centred
    topics: Topics
    centre: np.ndarray | None = None  # of the encoder's vectors

    def read(self, weights: sparse.csr_array, encodings: Encodings | None = None) -> Documents:
        return self._documents(
            weights, None if encodings is None or self.centre is None else encodings.centred(self.centre)
        )

    def without(self, documents: Documents, terms: np.ndarray) -> tuple[np.ndarray, Documents]:
        """The rows that hold any of these terms, and those documents as if they didn't."""
        rows = np.flatnonzero(documents.weights @ terms.astype(np.float32))
        weights = documents.weights[rows]
        weights.data[terms[weights.indices]] = 0
        weights.eliminate_zeros()
        return rows, self._documents(weights, documents.encodings and documents.encodings.of(rows))

    def _documents(self, weights: sparse.csr_array, encodings: Encodings | None) -> Documents:
        sums = ridge.fast(weights) @ self.directions
        lengths = np.linalg.norm(sums, axis=1)
        own = self.topics.whitening(sums) * (lengths > 0)[:, None]
        vectors = joined(encodings.wholes, own) if encodings else own
        return Documents(weights, lengths.clip(1e-6), vectors, self.topics.shares(own), encodings)


def joined(encoded: np.ndarray, own: np.ndarray) -> np.ndarray:
    return unit(np.hstack([encoded, np.float32(OWN_SHARE) * own]))
