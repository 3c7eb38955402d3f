"""What the texts with one code say about it: the material of a category's subtopics, quotes and wording."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from catelab.embedding.model import Model
from catelab.embedding.vectors import unit
from catelab.text.building import encode_texts

MOST_ROWS, MOST_CHARACTERS, LONGEST = 6000, 1_200_000, 10_000
"""A larger category is described from a random sample, so that its profile opens at once."""

_VERDICTS = "good great excellent wonderful amazing fantastic awesome nice best love bad terrible horrible awful worst"
LIKE_A_VERDICT = 0.45


@dataclass(frozen=True, eq=False)
class Mentions:
    """Each array has an entry for each of `rows`."""

    rows: np.ndarray  # in random order
    weights: sparse.csr_array  # TF-IDF, by term
    vectors: np.ndarray  # at length one, or zeros without usable words
    relevance: np.ndarray  # by term, not by row: its cosine with their mean
    lengths: np.ndarray  # in different terms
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
        is_first &= (lengths := np.diff(weights.indptr)) > 0
        vectors = unit(weights @ model.directions)
        return cls(
            rows[: len(texts)], weights, vectors, model.directions @ unit(vectors.sum(axis=0)), lengths, is_first
        )

    def specific(self, model: Model, name: str) -> Mentions:
        """Without the category's name and verdicts such as "great", which don't say what about it is meant."""
        telling = ~model.derived(_verdicts) & (np.arange(len(model.corpus.terms)) != model.corpus.index.get(name))
        weights = sparse.csr_array(self.weights * telling)
        weights.eliminate_zeros()
        return replace(self, weights=weights, vectors=unit(weights @ model.directions))

    @property
    def holds(self) -> sparse.csr_array:
        """By term: 1 where the text uses it."""
        return self.weights.sign()


def _verdicts(model: Model) -> np.ndarray:
    """By term: whether it is one of some English words of praise and blame, or is used as they are."""
    known = [model.corpus.index[word] for word in _VERDICTS.split() if word in model.corpus.index]
    found = model.directions @ unit(model.directions[known].sum(axis=0)) > LIKE_A_VERDICT
    found &= len(known) > len(_VERDICTS.split()) / 2  # a few of them are no pattern
    found[known] = True
    return found
