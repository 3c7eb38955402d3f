"""Joining the changes that shards made to their own copies of a matrix."""

import numpy as np

from catelab.embedding.kernels.compiling import kernel
from catelab.embedding.kernels.rows import add_scaled, clear, dot, row
from catelab.embedding.kernels.simd import LANES, fma, load, pointer, splat, store, total

AHEAD = 1.5
"""How far past their mean the changes that agree are taken. At 1, general word similarity is .05 worse."""


@kernel
def merge(matrix: np.ndarray, copies: np.ndarray, start: int, stop: int, scratch: np.ndarray) -> None:
    """For each row from `start` to `stop`, add the sum of its changes g, times min(1, AHEAD sum |g|^2 / |sum g|^2).

    So changes at right angles add up, as they would in turn, and changes that agree do not: every shard takes
    a common word most of the way, and their sum would overshoot. `scratch` holds a row.
    """
    n_rows, width, joint = len(matrix), matrix.shape[1], pointer(scratch)
    for index in range(start, stop):
        shared, squares = row(pointer(matrix), index, width), splat(0)
        clear(joint, width)
        for shard in range(len(copies)):
            own = row(pointer(copies), shard * n_rows + index, width)
            for at in range(0, width, LANES):
                change = load(own, at) - load(shared, at)
                squares = fma(change, change, squares)
                store(joint, at, load(joint, at) + change)
        together = dot(joint, joint, width)
        if together > 0:
            add_scaled(shared, min(1, AHEAD * total(squares) / together), joint, width)
