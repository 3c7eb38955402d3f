"""Random choices inside a pass: which words to keep, how wide a window, which negatives."""

import numpy as np

from catelab.embedding.kernels.compiling import helper, kernel
from catelab.embedding.kernels.rows import Pointer

CERTAIN = 2**32 - 1
"""Probabilities are stored as 32-bit fractions of this."""

SPACING = 32
"""Steps between two turns of one negative: more than a usual window, so that it meets other words each time."""


@helper
def random_bits(state: Pointer) -> int:
    """The next 32 bits of SplitMix64."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed >> np.uint64(32))  # type: ignore[return-value]


@helper
def below(state: Pointer, limit: int) -> int:
    return (random_bits(state) * limit) >> 32


@helper
def draw(state: Pointer, table: Pointer, size: int) -> int:
    """One index from an alias table. The bits left over from choosing the slot toss the coin."""
    scaled = random_bits(state) * size
    slot = scaled >> 32
    alias = np.int64(table[2 * slot + 1])
    return alias + (slot - alias) * (scaled & CERTAIN <= table[2 * slot])


@helper
def draw_many(state: Pointer, table: Pointer, size: int, draws: Pointer, count: int) -> None:
    for at in range(count):
        draws[at] = draw(state, table, size)


@helper
def take_outputs(positive: int, draws: Pointer, negatives: int, outputs: Pointer) -> None:
    """Fill `outputs` with the positive followed by its negatives, which are SPACING apart in `draws`.

    The next step starts one draw further on. So each draw serves once in every place, and its row, which comes from
    anywhere in memory, is fetched once for all of them.
    """
    outputs[0] = positive
    for slot in range(negatives):
        outputs[1 + slot] = draws[slot * SPACING]


@helper
def carry_over(draws: Pointer, used: int, count: int) -> None:
    """Move the draws that have turns left to the front."""
    for at in range(count):
        draws[at] = draws[used + at]


@helper
def subsample(state: Pointer, tokens: Pointer, count: int, keep: Pointer, kept: Pointer) -> int:
    """Copy each token to `kept` with its probability, and return how many were."""
    length = 0
    for at in range(count):
        kept[length] = tokens[at]
        length += random_bits(state) <= keep[tokens[at]]
    return length


@helper
def surround(kept: Pointer, length: int, centre: int, reach: int, around: Pointer) -> int:
    """Copy the words within reach of the centre to `around`, and return how many there are."""
    start = max(0, centre - reach)
    count = min(length, centre + reach + 1) - start - 1
    for slot in range(count):
        around[slot] = kept[start + slot + (start + slot >= centre)]
    return count


def alias_table(weights: np.ndarray) -> np.ndarray:
    """Walker's table for drawing in constant time: for each slot, the chance of itself, and its alias."""
    table = np.empty((len(weights), 2), np.uint32)
    _fill_table(table, weights * (len(weights) / weights.sum()), np.empty(len(weights), np.int64))
    return table


@kernel
def _fill_table(table: np.ndarray, mass: np.ndarray, light: np.ndarray) -> None:
    """NumPy's part is done outside, since Numba would take a second to compile it."""
    size = len(mass)
    waiting = 0
    for slot in range(size):
        table[slot, 0], table[slot, 1] = CERTAIN, slot
        if mass[slot] < 1:
            light[waiting] = slot
            waiting += 1
    for heavy in range(size):
        while waiting and mass[heavy] >= 1:
            waiting -= 1
            slot = light[waiting]
            table[slot, 0], table[slot, 1] = mass[slot] * CERTAIN, heavy
            mass[heavy] -= 1 - mass[slot]
            if mass[heavy] < 1:
                light[waiting] = heavy
                waiting += 1
