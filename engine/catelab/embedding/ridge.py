"""Ridge regression by a few conjugate gradient steps, for many targets at once."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
from scipy import sparse

Fit = tuple[np.ndarray, np.ndarray]
"""Coefficients, and their predictions."""


def fast(weights: sparse.csr_array) -> Any:
    """The same features, for many steps."""
    from catelab.embedding.kernels.products import FastSparse  # Numba is slow to import

    return FastSparse(weights)


def predict(features: Sequence[Any], coefficients: np.ndarray) -> np.ndarray:
    """`features` are sparse or dense blocks of columns, and `coefficients` has a row for each column."""
    blocks = np.split(coefficients, np.cumsum([block.shape[1] for block in features[:-1]], dtype=int))
    return reduce(np.add, (block @ own for block, own in zip(features, blocks, strict=True)))


def improve(
    features: Sequence[Any], targets: np.ndarray, weights: np.ndarray, start: Fit, penalty: float, steps: int
) -> Fit:
    """A better fit than `start`. `targets` and `weights` are rows by targets."""

    def slope(errors: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        return np.vstack([block.T @ errors for block in features]) + np.float32(penalty) * coefficients

    def dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->j", first, second)

    coefficients, fitted, tiny = start[0].copy(), start[1].copy(), np.float32(1e-12)
    residual = direction = -slope(weights * (fitted - targets), coefficients)
    for step in range(1, steps + 1):
        change, size = predict(features, direction), dots(residual, residual)
        weighted = weights * change
        length = size / (dots(weighted, change) + np.float32(penalty) * dots(direction, direction) + tiny)
        coefficients += length * direction
        fitted += length * change
        if step < steps:
            residual = residual - length * slope(weighted, direction)
            direction = residual + dots(residual, residual) / (size + tiny) * direction
    return coefficients, fitted
