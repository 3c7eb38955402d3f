"""The one pass over the rows: each is cleaned, tokenised and accounted for."""

from __future__ import annotations

import unicodedata
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b, sha256
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from catelab.text.cleaning import clean
from catelab.text.corpus import BREAK, RowStatus, TextSettings
from catelab.text.tokenising import GAP, chunk_lists, chunk_words, tokenise
from catelab.text.word_lists import NON_ANSWERS

MAX_CACHED_CHUNKS = 1_000_000
MAX_CACHED_LENGTH = 40
MAX_NON_ANSWER_LENGTH = 30

_pack = Struct("i").pack
# No word id has a top byte of 0xff, so searching bytes for this can't match across two ids.
_BREAK = _pack(BREAK)


@dataclass(frozen=True, eq=False)
class Scan:
    """The distinct texts as word ids, and which of them each row is (-1 for none)."""

    types: list[str]
    words: NDArray[np.int32]
    offsets: NDArray[np.int64]
    row_text: NDArray[np.int32]
    row_status: NDArray[np.uint8]
    digest: str


class _WordIds(dict[str, bytes]):
    """Packed ids, handed out in order of first sight."""

    def __missing__(self, word: str) -> bytes:
        packed = self[word] = _pack(len(self) - 1)
        return packed


class _ChunkIds(dict[str, bytes]):
    """Remembers the packed ids of each chunk, so that the tokeniser sees it only once."""

    def __init__(self, word_ids: _WordIds) -> None:
        self._word_id = word_ids.__getitem__

    def __missing__(self, chunk: str) -> bytes:
        packed = b"".join(map(self._word_id, chunk_words(chunk)))
        if len(chunk) <= MAX_CACHED_LENGTH:
            if len(self) >= MAX_CACHED_CHUNKS:
                self.clear()
            self[chunk] = packed
        return packed


def scan(texts: Iterable[str], settings: TextSettings, boilerplate: frozenset[str], known: Iterable[str] = ()) -> Scan:
    """Read every row. The `known` words keep their ids, and new ones follow them."""
    word_ids = _WordIds({GAP: _BREAK} | {word: _pack(i) for i, word in enumerate(known)})
    chunk_ids = _ChunkIds(word_ids).__getitem__
    stream, offsets, row_text, row_status = bytearray(), array("q", [0]), array("i"), array("B")
    seen: dict[bytes, int] = {}
    digest = sha256()
    for raw in texts:
        digest.update(raw.encode("utf-8", "surrogatepass") + b"\xff")
        text = clean(raw, settings, boilerplate)
        number = -1
        if not raw or raw.isspace():
            status = RowStatus.BLANK
        elif is_non_answer(text):
            status = RowStatus.NON_ANSWER
        else:
            packed = b"".join([b"".join(map(chunk_ids, chunks)) for chunks in chunk_lists(text)])
            if bare := packed.replace(_BREAK, b""):
                number = seen.setdefault(blake2b(bare, digest_size=12).digest(), len(seen))
                status = RowStatus.USED if number == len(offsets) - 1 else RowStatus.DUPLICATE
            else:
                status = RowStatus.NO_WORDS
            if status is RowStatus.USED:
                stream += _single_breaks(packed + _BREAK)
                offsets.append(len(stream) // len(_BREAK))
        row_text.append(number)
        row_status.append(status)
    return Scan(
        types=list(word_ids)[1:],
        words=np.frombuffer(stream, dtype=np.int32),
        offsets=np.array(offsets, dtype=np.int64),
        row_text=np.array(row_text, dtype=np.int32),
        row_status=np.array(row_status, dtype=np.uint8),
        digest=digest.hexdigest(),
    )


def is_non_answer(text: str) -> bool:
    """Whether the whole text is "n/a", "don't know", a dash or the like."""
    text = text.strip()
    if not text or len(text) > MAX_NON_ANSWER_LENGTH:
        return False
    if words := "".join(tokenise(text)):
        return words in NON_ANSWERS
    return text != "…" and all(unicodedata.category(mark)[0] in "PZ" for mark in text)


def _single_breaks(packed: bytes) -> bytes:
    while len(shorter := packed.replace(_BREAK * 2, _BREAK)) < len(packed):
        packed = shorter
    return packed
