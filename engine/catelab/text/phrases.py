"""Finding phrases of two to four words, and where they occur in a stream of word ids.

Words that may be in a phrase get a 16-bit code, so that any n-gram packs into one integer and counting is sorting.
"""

from itertools import pairwise
from math import log

import numpy as np
from numpy.typing import NDArray

from catelab.text.corpus import BREAK, MAX_PHRASE_WORDS, blocks
from catelab.text.scanning import Scan
from catelab.text.word_lists import CONNECTORS

CODE_BITS = 16
MAX_CODE = (1 << CODE_BITS) - 1
SAMPLE_BLOCKS = 16
MIN_NPMI = {2: 0.5, 3: 0.55, 4: 0.6}
# A phrase must hold this share of the uses of its rarer part. The bar is higher for growing a phrase that stands
# well alone, or "prime minister" would lose its uses to every name that follows it.
MIN_SHARE, MIN_SHARE_TO_GROW = 0.1, 0.25
OVERLAP_ROUNDS = 2

Keys = NDArray[np.uint64]


class PhraseMatcher:
    """Cuts a stream of words into units: the phrases of a table, and the single words between them."""

    def __init__(self, phrases: NDArray[np.int32], n_words: int) -> None:
        self._codes = _code_table(np.unique(phrases[phrases != BREAK]), n_words)
        coded = self._codes[phrases]
        self._by_length = []
        for length in range(2, MAX_PHRASE_WORDS + 1):
            rows = np.flatnonzero(np.count_nonzero(coded, axis=1) == length)
            if len(rows):
                keys = _pack(coded.ravel(), rows * MAX_PHRASE_WORDS, length)
                order = np.argsort(keys)
                self._by_length.append((length, keys[order], rows[order]))
        self._lengths = np.count_nonzero(coded, axis=1)
        self._openings = np.zeros(MAX_CODE + 1, dtype=bool)
        self._openings[_pair_hash(coded[:, 0], coded[:, 1])] = True

    def find(self, words: NDArray[np.int32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where phrases start, and their rows in the table. Of two that overlap, the earlier row is kept."""
        codes = np.append(self._codes[words], np.zeros(MAX_PHRASE_WORDS, dtype=np.uint16))
        first, second = codes[:-1], codes[1:]
        possible = np.flatnonzero(self._openings[_pair_hash(first, second)] & (first > 0) & (second > 0))
        starts = rows = np.empty(0, dtype=np.intp)
        for length, known, known_rows in self._by_length:
            keys = _pack(codes, possible, length)
            at = np.minimum(np.searchsorted(known, keys), len(known) - 1)
            hit = known[at] == keys
            starts, rows = np.append(starts, possible[hit]), np.append(rows, known_rows[at[hit]])

        # A phrase has no word twice, so it never overlaps itself and there are no ties.
        covered = starts[:, None] + np.minimum(np.arange(MAX_PHRASE_WORDS), self._lengths[rows, None] - 1)
        chosen = np.zeros(len(starts), dtype=bool)
        running = np.arange(len(starts))
        for _ in range(OVERLAP_ROUNDS):
            best = np.full(len(words), len(self._lengths), dtype=np.intp)
            np.minimum.at(best, covered[running].ravel(), np.repeat(rows[running], MAX_PHRASE_WORDS))
            chosen[running[(best[covered[running]] == rows[running, None]).all(axis=1)]] = True
            taken = np.zeros(len(words), dtype=bool)
            taken[covered[chosen]] = True
            running = running[~taken[covered[running]].any(axis=1)]
        return starts[chosen], rows[chosen]

    def cut(self, words: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
        """The units in order, and for each word the length of the unit that starts at it, or 0."""
        units, spans = words.copy(), (words != BREAK).astype(np.uint8)
        starts, rows = self.find(words)
        units[starts] = len(self._codes) - 1 + rows
        spans[starts] = self._lengths[rows]
        for step in range(1, MAX_PHRASE_WORDS):
            spans[starts[self._lengths[rows] > step] + step] = 0
        return units[spans > 0], spans


def learn_phrases(
    scanned: Scan, counts: NDArray[np.int64], is_content: NDArray[np.bool_], min_count: int
) -> NDArray[np.int32]:
    """A table of phrases, longest and then strongest first. A large corpus is sampled evenly."""
    pieces = list(blocks(scanned.offsets))
    sample = [scanned.words[piece] for piece in pieces[:: -(-len(pieces) // SAMPLE_BLOCKS)]]
    n_tokens = sum(int(np.count_nonzero(piece != BREAK)) for piece in sample)
    # Chance repeats grow with the text: 3 uses make a phrase in a survey, 12 in five million tokens.
    min_count = max(min_count, 3, round(n_tokens**0.25 / 4))

    usable = np.flatnonzero(is_content | np.array([word in CONNECTORS for word in scanned.types]))
    coded_words = np.append(BREAK, usable[np.argsort(-counts[usable], kind="stable")[:MAX_CODE]])
    code_table = _code_table(coded_words[1:], len(counts))
    codes = np.concatenate([code_table[piece] for piece in sample])
    is_edge = np.append(False, is_content[coded_words[1:]])

    frequency: dict[tuple[int, ...], int] = {}
    scored = []
    for length in range(1, MAX_PHRASE_WORDS + 1):
        frequency |= (grams := _frequent_grams(codes, is_edge, length, min_count))
        if length > 1:
            for gram in grams:
                if (score := _cohesion(gram, frequency, n_tokens)) >= MIN_NPMI[length]:
                    scored.append((-length, -score, gram + (0,) * (MAX_PHRASE_WORDS - length)))
    table = np.array([gram for *_, gram in sorted(scored)], dtype=np.intp).reshape(-1, MAX_PHRASE_WORDS)
    phrases = coded_words[table].astype(np.int32)

    is_article = np.array([word == "the" for word in scanned.types])
    # "State of the union" is a name, "pass the bill" and "mln dlrs" are not.
    phrases = phrases[~is_article[phrases[:, 1]] & ~_measures(sample, scanned.types)[phrases[:, 0]]]

    # Fragments such as "york stock" lose nearly all their uses to better phrases.
    matcher = PhraseMatcher(phrases, len(counts))
    uses = sum(np.bincount(matcher.find(piece)[1], minlength=len(phrases)) for piece in sample)
    return phrases[uses >= min_count]


def _measures(sample: list[NDArray[np.int32]], types: list[str]) -> NDArray[np.bool_]:
    """Which words mostly follow a number."""
    is_number = np.array([word[0].isdigit() for word in types] + [False])
    after_number = sum(np.bincount(piece[1:][is_number[piece[:-1]]] + 1, minlength=len(is_number)) for piece in sample)
    uses = sum(np.bincount(piece + 1, minlength=len(is_number)) for piece in sample)
    return np.greater(2 * after_number, uses)[1:]


def _frequent_grams(
    codes: NDArray[np.uint16], is_edge: NDArray[np.bool_], length: int, min_count: int
) -> dict[tuple[int, ...], int]:
    """Counts of the runs of usable words that start and end with a content word."""
    n = max(len(codes) - length + 1, 0)
    edges = is_edge[codes]
    fits = edges[:n] & edges[length - 1 :]
    for step in range(1, length - 1):
        fits &= codes[step : step + n] > 0
    keys, counts = np.unique(_pack(codes, np.flatnonzero(fits), length), return_counts=True)
    frequent = counts >= min_count
    shifts = np.arange(length - 1, -1, -1, dtype=np.uint64) * np.uint64(CODE_BITS)
    grams = (keys[frequent, None] >> shifts) & np.uint64(MAX_CODE)
    return dict(zip(map(tuple, grams.tolist()), counts[frequent].tolist(), strict=True))


def _cohesion(gram: tuple[int, ...], frequency: dict[tuple[int, ...], int], n_tokens: int) -> float:
    """Normalised pointwise mutual information across the weakest cut between two content words."""
    if len(set(gram)) < len(gram):
        return 0.0
    count = frequency[gram]
    content = [i for i, code in enumerate(gram) if (code,) in frequency]
    weakest = 1.0
    for left_end, right_start in pairwise(content):
        left, right = frequency[gram[: left_end + 1]], frequency[gram[right_start:]]
        if count < (MIN_SHARE if len(content) == 2 else MIN_SHARE_TO_GROW) * min(left, right):
            return 0.0
        weakest = min(weakest, log(count * n_tokens / (left * right)) / log(n_tokens / count))
    return weakest


def _code_table(coded_words: NDArray[np.integer], n_words: int) -> NDArray[np.uint16]:
    """Each word's code, or 0. The extra last entry is where BREAK looks."""
    codes = np.zeros(n_words + 1, dtype=np.uint16)
    codes[coded_words] = np.arange(1, len(coded_words) + 1)
    return codes


def _pack(codes: NDArray[np.uint16], starts: NDArray[np.intp], length: int) -> Keys:
    keys = np.zeros(len(starts), dtype=np.uint64)
    for step in range(length):
        keys <<= np.uint64(CODE_BITS)
        keys |= codes[starts + step]
    return keys


def _pair_hash(first: NDArray[np.uint16], second: NDArray[np.uint16]) -> NDArray[np.uint16]:
    """A cheap filter that spares most positions the search for a phrase."""
    return first * np.uint16(40503) + second
