"""Texts cut into tokens by the rules of quanteda's `tokens(normalize = TRUE)`, so that both count alike.

Those are Unicode's word boundaries, except that hyphenated words, tags and addresses stay whole. Unlike the words that
are trained, nothing is cleaned away, a possessive is part of its word, and each mark of punctuation is a token.
"""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

import numpy as np
import regex
from scipy import sparse

from catelab.progress import Progress, reporting, silent
from catelab.text.tokenising import segment

_MARKS = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]*+"
_LETTER, _DIGIT = r"(?:[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{LB=SA}]|@(?![a-zA-Z\d_]))", r"\p{WB=Numeric}"
_EITHER, _IN_EITHER = f"(?:{_LETTER}|{_DIGIT})", r"\p{WB=MidNumLet}'"
_IN_URL = r"\w@\#:.%~=&+\-"
_JOINT = rf"""(?<={_LETTER}{_MARKS}) [[\p{{WB=MidLetter}}{_IN_EITHER}]--[:：]] (?={_LETTER})
            | (?<={_DIGIT}) [\p{{WB=MidNum}}{_IN_EITHER}] (?={_DIGIT})
            | (?<={_EITHER}{_MARKS}) \p{{Pd}} (?={_EITHER})"""
_TOKEN = regex.compile(
    rf"""(?a: [\w.+-]{{1,64}} @ (?: [a-zA-Z\d-]+ \. )+ [a-z]+
            | (?: [a-zA-Z\d.+-]{{2,20}} :// | www\. ) [{_IN_URL}/]+ \. [a-zA-Z\d-]+ (?: [/?\#] [{_IN_URL}]+ )* [/?\#]?
            | @ \w+ )
       | \# [\p{{L}}\p{{N}}_]+ \#?
       | (?: (?: {_EITHER} | \p{{WB=ExtendNumLet}} ) {_MARKS} (?: {_JOINT} )? )++
       | (?P<han> \p{{Han}}++ ) | \p{{Hiragana}}++ | \p{{WB=Katakana}}++
       | (?=\S) \X""",
    regex.VERBOSE | regex.V1,
)
_PLAIN = str.maketrans("“”‟‘‛’‐‑‒–—―", "\"\"\"'''------")
END = -1
"""Follows each text, so that no phrase runs on into the next."""


def folded(text: str) -> str:
    """The spelling under which entries and tokens are compared."""
    return unicodedata.normalize("NFC", text).translate(_PLAIN).lower()


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each token starts and ends."""
    for match in _TOKEN.finditer(text, concurrent=False):
        start = match.start()
        for word in segment(match[0]) if match["han"] else [match[0]]:
            yield start, (start := start + len(word))


class Tokens:
    """Row `r` is `ids[offsets[r]:offsets[r + 1]]`, as places in `types`."""

    def __init__(self, texts: Iterable[str], n_texts: int, progress: Progress = silent) -> None:
        self.index: dict[str, int] = {}

        @cache
        def ids_of(chunk: str) -> list[int]:
            words = [chunk] if chunk.isascii() and chunk.isalnum() else (chunk[slice(*span)] for span in spans(chunk))
            return [self.index.setdefault(folded(word), len(self.index)) for word in words]

        ids, offsets = array("i"), array("q", [0])
        for text in reporting(texts, lambda done: progress("Reading the words", done / n_texts)):
            ids.extend(chain.from_iterable(map(ids_of, text.split())))
            ids.append(END)
            offsets.append(len(ids))
        self.types, self.ids, self.offsets = list(self.index), np.asarray(ids), np.asarray(offsets)
        each = np.ones(len(ids), bool), self.ids + 1, np.arange(len(ids) + 1)
        by_type = sparse.csr_array(each, (len(ids), len(self.types) + 1)).tocsc()  # a sort in linear time
        self._places, self._bounds = by_type.indices, by_type.indptr[1:]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def places(self, types: Iterable[int]) -> np.ndarray:
        """Of all their uses, in order."""
        uses = (self._places[self._bounds[at] : self._bounds[at + 1]] for at in types)
        return np.sort(np.concatenate([np.empty(0, int), *uses]))

    def rows_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, places, side="right") - 1

    def spelled(self, start: int, end: int) -> str:
        return " ".join(self.types[at] for at in self.ids[start:end].tolist())
