"""What words mean in English at large, from the table of word pieces that the wordllama package ships."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from catelab.embedding.vectors import unit
from catelab.text.corpus import Corpus

_KNOWN: WeakKeyDictionary[Corpus, np.ndarray] = WeakKeyDictionary()


def general_vectors(terms: Sequence[str]) -> np.ndarray:
    """A unit row for each term: the mean of its pieces."""
    table, tokeniser = _source()

    def pieces(term: str) -> list[int]:
        # "France" is one piece, and "france" two, which it shares with "frankness".
        spellings = (tokeniser.encode(each, add_special_tokens=False).ids for each in (term, term.title()))
        return min(spellings, key=len)

    found = list(map(pieces, terms))
    used, columns = np.unique([piece for own in found for piece in own], return_inverse=True)
    starts = np.cumsum([0, *map(len, found)])
    sums = sparse.csr_array((np.ones(len(columns), np.float32), columns, starts), (len(found), len(used)))
    return unit(sums @ table[used.astype(int)].astype(np.float32))


def is_usually_capitalised(word: str) -> bool:
    """Then it takes fewer pieces with its capital."""
    lower, title = (
        len(_source()[1].encode(each, add_special_tokens=False).ids) for each in (word.lower(), word.title())
    )
    return title < lower


def vocabulary_vectors(corpus: Corpus) -> np.ndarray:
    """Those of a corpus's terms, kept for as long as the corpus is."""
    if corpus not in _KNOWN:
        _KNOWN[corpus] = general_vectors(corpus.terms)
    return _KNOWN[corpus]


@cache
def _source() -> tuple[np.ndarray, Any]:
    """Read from the package's files, since its own loader goes to the network."""
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    file = distribution("wordllama").locate_file
    table = load_file(str(file("wordllama/weights/l2_supercat_256.safetensors")))["embedding.weight"]
    return table, Tokenizer.from_file(str(file("wordllama/tokenizers/l2_supercat_tokenizer_config.json"))).compile()
