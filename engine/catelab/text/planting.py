"""Editing a token stream so that every use of a seed is a token, without tokenising again."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from catelab.mapping import Spool
from catelab.text.corpus import BLOCK, MAX_PHRASE_WORDS, SeedTerm, WordStream, blocks

Positions = NDArray[np.intp]


def find_uses(stream: WordStream, patterns: Sequence[tuple[int, ...]]) -> list[Positions]:
    """Where each run of word ids starts in the stream, leaving out texts that are no document."""
    if not patterns or not len(stream.words):
        return [np.empty(0, dtype=np.intp) for _ in patterns]
    firsts = [pattern[0] for pattern in patterns]
    # Word ids past the table, and BREAK, land on its two spare entries.
    opens = np.zeros(max(firsts) + 3, dtype=bool)
    opens[np.add(firsts, 1)] = True
    starts = np.concatenate(
        [b.start + np.flatnonzero(opens.take(stream.words[b] + 1, mode="clip")) for b in blocks(stream.offsets)]
    )
    starts = starts[documents_at(stream, starts) >= 0]
    starts = starts[np.argsort(stream.words[starts], kind="stable")]
    first_words = stream.words[starts]
    uses = []
    for first, *rest in patterns:
        found = starts[slice(*np.searchsorted(first_words, np.array([first, first + 1], dtype=np.int32)))]
        for step, word in enumerate(rest, 1):
            found = found[stream.words.take(found + step, mode="clip") == word]
        if rest:
            found = found[documents_at(stream, found) == documents_at(stream, found + len(rest))]
        uses.append(found)
    return uses


def plant_seeds(
    stream: WordStream, tokens: NDArray[np.int32], offsets: NDArray[np.int64], seeds: Sequence[SeedTerm]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Tokens and offsets with the seeds in them; the very same arrays if nothing has to change."""
    if not seeds or not len(tokens):
        return tokens, offsets
    uses = dict(zip(seeds, find_uses(stream, [seed.words for seed in seeds]), strict=True))
    token_starts = _TokenStarts(stream)
    removed, added_at, added = [], [], []
    for seed in seeds:
        starts, length = uses[seed], len(seed.words)
        for longer in (other for other in seeds if other.term in seed.yields_to) if seed.yields_to else ():
            for step in range(len(longer.words) - length + 1):
                starts = starts[~np.isin(starts - step, uses[longer])]
        for back in range(MAX_PHRASE_WORDS):
            holders = np.maximum(starts - back, 0)
            holding = np.flatnonzero(stream.spans[holders] >= starts - holders + length)
            held_by = tokens[token_starts.before(holders[holding])]
            starts = np.delete(starts, holding[np.isin(held_by, (seed.term, *seed.yields_to))])
        added_at.append(starts)
        added.append(np.full(len(starts), seed.term, dtype=np.int32))

        # A seed of several words replaces the tokens inside it, except for seeds that don't yield to it.
        if length > 1:
            staying = [other.term for other in seeds if seed.term not in other.yields_to]
            for step in range(length):
                spans = stream.spans[starts + step]
                inside = starts[(spans > 0) & (spans <= length - step)] + step
                removed.append(inside[~np.isin(tokens[token_starts.before(inside)], staying)])

    positions = np.concatenate(added_at)
    if not len(positions):
        return tokens, offsets
    gone = np.unique(np.concatenate([positions[:0], *removed]))
    growth = np.bincount(documents_at(stream, positions), minlength=len(offsets) - 1)
    growth -= np.bincount(documents_at(stream, gone), minlength=len(offsets) - 1)
    order = np.argsort(positions, kind="stable")
    deletions, insertions = token_starts.before(gone), token_starts.before(positions[order])
    edited = _edit(tokens, deletions, insertions, np.concatenate(added)[order])
    return edited, offsets + np.append(0, np.cumsum(growth))


def _edit(
    tokens: NDArray[np.int32], deletions: Positions, insertions: Positions, new: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Delete and insert a block at a time, so that no large array is made in memory."""
    edited = Spool()
    for start in range(0, len(tokens) + 1, BLOCK):
        gone = deletions[slice(*np.searchsorted(deletions, [start, start + BLOCK]))] - start
        here = slice(*np.searchsorted(insertions, [start, start + BLOCK]))
        at = insertions[here] - start
        block = np.insert(np.delete(tokens[start : start + BLOCK], gone), at - np.searchsorted(gone, at), new[here])
        edited.write(block)
    return edited.array(np.int32)


class _TokenStarts:
    """Turns positions in the word stream into positions in the token stream, using a quarter of a byte a word."""

    def __init__(self, stream: WordStream) -> None:
        bits = np.packbits(stream.spans, bitorder="little")
        self._bits = np.append(bits, np.zeros(-len(bits) % 8, dtype=np.uint8)).view("<u8")
        self._totals = np.append(0, np.cumsum(np.bitwise_count(self._bits), dtype=np.intp))

    def before(self, positions: Positions) -> Positions:
        """How many tokens start before each position."""
        cell, bit = np.divmod(positions, 64)
        lower_bits = (np.uint64(1) << bit.astype(np.uint64)) - np.uint64(1)
        return self._totals[cell] + np.bitwise_count(self._bits[cell] & lower_bits)


def documents_at(stream: WordStream, positions: Positions) -> NDArray[np.int32]:
    return stream.documents.take(np.searchsorted(stream.offsets, positions, side="right") - 1, mode="clip")
