"""The one pass over the rows: each is cleaned, tokenised and accounted for."""

from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import blake2b, sha256
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from catelab.mapping import Spool
from catelab.text.cleaning import clean
from catelab.text.corpus import BREAK, RowStatus, TextSettings
from catelab.text.non_answers import status_test
from catelab.text.tokenising import GAP, chunk_words, mark_paragraphs, simplified, with_acronyms

BATCH_BYTES = 1 << 23
MAX_CACHED_CHUNKS = 500_000
MAX_CACHED_LENGTH = 40


@dataclass(frozen=True, eq=False)
class Scan:
    """The distinct texts as word ids, and which of them each row is (-1 for none)."""

    types: list[str]
    words: NDArray[np.int32]
    offsets: NDArray[np.int64]
    row_text: NDArray[np.int32]
    row_status: NDArray[np.uint8]
    digest: str


class _WordIds(dict[str, int]):
    """Ids in order of first sight. The first entry is GAP's."""

    def __missing__(self, word: str) -> int:
        number = self[word] = len(self) - 1
        return number


class _ChunkIds(dict[str, tuple[int, ...]]):
    """Remembers the word ids of each chunk, so that the tokeniser sees it only once."""

    def __init__(self, word_ids: _WordIds, settings: TextSettings) -> None:
        self.word_ids, self.settings = word_ids, settings

    def __missing__(self, chunk: str) -> tuple[int, ...]:
        words: list[str] = []
        for part in chunk.split():  # Arrow cuts only at ASCII white space
            words += chunk_words(part, self.settings.symbols)
        ids = tuple(map(self.word_ids.__getitem__, with_acronyms(chunk, words)))
        if len(chunk) <= MAX_CACHED_LENGTH:
            if len(self) >= MAX_CACHED_CHUNKS:
                self.clear()
            self[chunk] = ids
        return ids


def scan(texts: Iterable[str], settings: TextSettings, boilerplate: frozenset[str], known: Iterable[str] = ()) -> Scan:
    """Read every row. The `known` words keep their ids, and new ones follow them."""
    word_ids = _WordIds({GAP: BREAK} | {word: i for i, word in enumerate(known)})
    chunk_ids = _ChunkIds(word_ids, settings)
    status_of = status_test(settings)
    row_status, digest = array("B"), sha256()

    def answers() -> Iterator[str]:
        for raw in texts:
            digest.update(raw.encode("utf-8", "surrogatepass") + b"\xff")
            text = clean(raw, settings, boilerplate)
            row_status.append(RowStatus.BLANK if not raw or raw.isspace() else status_of(raw, text))
            if row_status[-1] == RowStatus.USED:
                yield text

    stream, offsets, answer_text = Spool(), array("q", [0]), array("i")
    seen: dict[bytes, int] = {}
    for words, without_breaks in _tokenised(answers(), chunk_ids):
        key = blake2b(without_breaks, digest_size=12).digest()
        if without_breaks and key not in seen:
            seen[key] = len(seen)
            stream.write(words)
            offsets.append(offsets[-1] + len(words))
        answer_text.append(seen.get(key, -1))

    status, numbers = np.array(row_status, dtype=np.uint8), np.array(answer_text, dtype=np.int32)
    answered = np.flatnonzero(status == RowStatus.USED)
    row_text = np.full(len(status), -1, dtype=np.int32)
    row_text[answered] = numbers
    status[answered] = np.where(numbers < 0, RowStatus.NO_WORDS, RowStatus.DUPLICATE)
    distinct, first_seen = np.unique(numbers, return_index=True)
    status[answered[first_seen[distinct >= 0]]] = RowStatus.USED
    all_words = stream.array(np.int32)
    return Scan(list(word_ids)[1:], all_words, np.array(offsets, dtype=np.int64), row_text, status, digest.hexdigest())


def _tokenised(texts: Iterable[str], chunk_ids: _ChunkIds) -> Iterator[tuple[memoryview, memoryview]]:
    """Arrow and NumPy let go of the GIL, so they cut one batch while the next is cleaned."""
    with ThreadPoolExecutor(1) as beside:
        waiting: deque[Future[Iterator[tuple[memoryview, memoryview]]]] = deque()
        for batch in _batches(texts):
            waiting.append(beside.submit(_word_ids, batch, chunk_ids))
            if len(waiting) > 1:
                yield from waiting.popleft().result()
        for last in waiting:
            yield from last.result()


def _batches(texts: Iterable[str]) -> Iterator[list[bytes]]:
    """The texts in UTF-8, a few megabytes at a time. Each starts and ends with a mark, so with a BREAK."""
    batch, size = [], 0
    for text in texts:
        batch.append(f"; {mark_paragraphs(text)} ;".encode("utf-8", "replace"))
        size += len(batch[-1])
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _word_ids(batch: list[bytes], chunk_ids: _ChunkIds) -> Iterator[tuple[memoryview, memoryview]]:
    """Each text's word ids, with single breaks and without any. Python sees only the batch's distinct chunks."""
    # Arrays enter and leave Arrow as buffers, because its converters import pandas.
    byte_offsets = np.cumsum([0, *map(len, batch)], dtype=np.int64)
    texts = pa.LargeStringArray.from_buffers(len(batch), pa.py_buffer(byte_offsets), pa.py_buffer(b"".join(batch)))
    lists = pc.ascii_split_whitespace(texts if chunk_ids.settings.capitals else pc.ascii_lower(texts))
    encoded = lists.values.dictionary_encode()
    chunks = _numbers(encoded.indices)
    distinct = encoded.dictionary
    if chunk_ids.settings.capitals:
        chunks, distinct = _without_shouting(chunks, distinct)
    encoded = simplified(distinct).dictionary_encode()
    chunks = _numbers(encoded.indices)[chunks]
    entries = list(map(chunk_ids.__getitem__, encoded.dictionary.to_pylist()))

    sizes = np.fromiter(map(len, entries), dtype=np.int32, count=len(entries))
    table = np.fromiter(chain.from_iterable(entries), dtype=np.int32)
    lengths = sizes[chunks]
    ends = np.cumsum(lengths, dtype=np.int32)
    sources = np.repeat(np.cumsum(sizes, dtype=np.int32)[chunks] - ends, lengths)
    words = table[sources + np.arange(len(sources), dtype=np.int32)]
    starts = np.append(0, ends[_numbers(lists.offsets)[1:-1] - 1])

    def by_text(kept: NDArray[np.bool_]) -> Iterator[memoryview]:
        view = words[kept].data
        bounds = np.cumsum(np.add.reduceat(kept, starts, dtype=np.int32)).tolist()
        return (view[start:stop] for start, stop in pairwise([0, *bounds]))

    is_word = words != BREAK
    return zip(by_text(is_word | np.append(False, is_word[:-1])), by_text(is_word), strict=True)


def _without_shouting(chunks: NDArray[np.int32], distinct: pa.Array) -> tuple[NDArray[np.int32], pa.Array]:
    """Beside another word in capitals, "IT" is no acronym. Such chunks get a lower-case twin."""
    is_upper = pc.and_(pc.ascii_is_upper(distinct), pc.match_substring_regex(distinct, "^[[:ascii:]]{2,}$"))
    upper = np.flatnonzero(_numbers(is_upper.cast(pa.int32()))[chunks])
    pairs = upper[np.flatnonzero(np.diff(upper) == 1)]
    shouted, chunks = np.union1d(pairs, pairs + 1), chunks.copy()
    originals, twins = np.unique(chunks[shouted], return_inverse=True)
    chunks[shouted] = len(distinct) + twins
    taken = pa.Array.from_buffers(pa.int32(), len(originals), [None, pa.py_buffer(originals)])
    return chunks, pa.concat_arrays([distinct, pc.ascii_lower(distinct.take(taken))])


def _numbers(array: pa.Array) -> NDArray[np.int32]:
    return np.from_dlpack(array).view(np.int32)
