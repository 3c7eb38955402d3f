"""A sparse matrix times a few dense columns, which is most of what the classifier does, in SIMD."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy import sparse

from catelab.embedding.kernels.compiling import kernel
from catelab.embedding.kernels.simd import LANES, fma, load, pointer, splat, store


class FastSparse:
    def __init__(self, matrix: sparse.csr_array) -> None:
        self._matrix, self.shape = matrix, matrix.shape
        kinds = (matrix.indptr, np.int32), (matrix.indices, np.int32), (matrix.data, np.float32)
        self._arrays = [
            np.require(array, kind, ["C", "W"]) for array, kind in kinds
        ]  # one signature, so one compilation

    @cached_property
    def T(self) -> FastSparse:
        return FastSparse(self._matrix.T.tocsr())

    def __matmul__(self, dense: np.ndarray) -> np.ndarray:
        width = dense.shape[1]
        source, target = np.zeros(dense.size + LANES, np.float32), np.empty(self.shape[0] * width + LANES, np.float32)
        source[:-LANES].reshape(self.shape[1], width)[:] = dense
        _multiply(*self._arrays, source, target, width)
        return target[:-LANES].reshape(self.shape[0], width)


@kernel
def _multiply(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, source: np.ndarray, target: np.ndarray, width: int
) -> None:
    """Rows are not padded. The lanes past a row's end spill into the next, which then overwrites them."""
    for row in range(len(starts) - 1):
        for at in range(0, width, LANES):
            sums = splat(0)
            for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                sums = fma(splat(values[entry]), load(pointer(source), columns[entry] * width + at), sums)
            store(pointer(target), row * width + at, sums)
