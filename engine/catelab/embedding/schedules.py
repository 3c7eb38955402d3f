"""How threads share the slices of a pass. Each schedule trains the matrices in place, and yields the slices done."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor

import numpy as np

from catelab.embedding.kernels.merging import merge
from catelab.embedding.kernels.sweep import Matrices, aligned
from catelab.embedding.vectors import unit

Train = Callable[[int, Matrices], None]
"""Trains the matrices on the slice with this number."""


def racing(pool: Executor, train: Train, matrices: Matrices, n_slices: int) -> Iterator[int]:
    """All threads write to the same rows, so with more than one the result depends on their timing."""
    for done, _ in enumerate(pool.map(lambda index: train(index, matrices), range(n_slices)), 1):
        yield done


def sharded(
    pool: Executor, train: Train, matrices: Matrices, n_slices: int, n_shards: int, *, on_sphere: bool
) -> Iterator[int]:
    """Each shard trains a copy on one slice, and then the copies are merged. No row has two writers at once."""
    copies = [aligned(n_shards, *matrix.shape) for matrix in matrices]

    def train_copy(index: int) -> None:
        own = Matrices(*(each[index % n_shards] for each in copies))
        for copy, matrix in zip(own, matrices, strict=True):
            np.copyto(copy, matrix)
        train(index, own)

    def merge_part(part: int, n_trained: int) -> None:
        for matrix, own in zip(matrices, copies, strict=True):
            start, stop = (len(matrix) * end // n_shards for end in (part, part + 1))
            merge(matrix, own[:n_trained], start, stop, aligned(matrix.shape[1]))
            if matrix is matrices.kappa:
                np.maximum(matrix[start:stop], 0, out=matrix[start:stop])
            elif on_sphere:
                matrix[start:stop] = unit(matrix[start:stop])

    for first in range(0, n_slices, n_shards):
        indices = range(first, min(first + n_shards, n_slices))
        list(pool.map(train_copy, indices))
        list(pool.map(merge_part, range(n_shards), [len(indices)] * n_shards))
        yield indices.stop
