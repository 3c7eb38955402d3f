"""Poincaré GloVe (Tifrea, Bécigneul and Ganea, 2019), written from its equations, since no package trains it.

J = sum of f(X_ij) (b_i + b'_j - h(d(w_i, w'_j)) - log X_ij)^2,  with h = cosh^2 and d the distance in one ball
"""

from __future__ import annotations

import numpy as np
from numba import njit
from scipy import sparse

RATE, BIAS_RATE = 0.6, 0.05
"""The best of six rates from .01 to 4, by the probe on places."""

EDGE = 1 - 1e-5


def fit(pairs: sparse.coo_matrix, dimensions: int, passes: int, cap: float) -> np.ndarray:
    """Points in the ball. `pairs` holds each pair of words once, and both take a turn as the context."""
    random = np.random.default_rng(0)
    points = random.uniform(-0.5, 0.5, (2, pairs.shape[0], dimensions)).astype(np.float32) / dimensions
    biases, squares = np.zeros(points.shape[:2]), np.ones((*points.shape[:2], 2))
    counts = pairs.data.astype(np.float32)
    for _ in range(passes):
        order = random.permutation(len(counts))
        _pass(pairs.row[order], pairs.col[order], counts[order], cap, points, biases, squares)
    return points[0]


def tangent(points: np.ndarray) -> np.ndarray:
    """The logarithmic map at the origin: flat vectors, which can be averaged."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True).clip(1e-9)
    return points * np.arctanh(lengths) / lengths


def nearness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Minus the distance."""
    room = (1 - (first**2).sum(axis=-1)) * (1 - (second**2).sum(axis=-1))
    return -np.arccosh(1 + 2 * ((first - second) ** 2).sum(axis=-1) / room)


@njit(fastmath=True)
def _pass(
    firsts: np.ndarray,
    seconds: np.ndarray,
    counts: np.ndarray,
    cap: float,
    points: np.ndarray,
    biases: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Riemannian AdaGrad, with a straight step for the exponential map. Side 0 is words, and side 1 contexts."""
    for at in range(len(counts)):
        weight, target = min(1, (counts[at] / cap) ** 0.75), np.log(counts[at])
        for i, j in ((firsts[at], seconds[at]), (seconds[at], firsts[at])):
            uu = vv = uv = np.float32(0)
            for k in range(points.shape[2]):
                u, v = points[0, i, k], points[1, j, k]
                uu, vv, uv = uu + u * u, vv + v * v, uv + u * v
            apart, room = max(uu + vv - 2 * uv, 0), (1 - uu) * (1 - vv)
            cosh = 1 + 2 * apart / room
            error = weight * (biases[0, i] + biases[1, j] - cosh**2 - target)
            slope = -error * 8 * cosh / room
            u_own, u_other, squares[0, i, 0] = _step(uu, vv, uv, apart, slope, squares[0, i, 0])
            v_own, v_other, squares[1, j, 0] = _step(vv, uu, uv, apart, slope, squares[1, j, 0])
            for k in range(points.shape[2]):
                u, v = points[0, i, k], points[1, j, k]
                points[0, i, k], points[1, j, k] = u_own * u + u_other * v, v_own * v + v_other * u
            for side, word in ((0, i), (1, j)):
                biases[side, word] -= BIAS_RATE * error / np.sqrt(squares[side, word, 1])
                squares[side, word, 1] += error**2


@njit(fastmath=True, inline="always")
def _step(uu: float, vv: float, uv: float, apart: float, slope: float, squares: float) -> tuple[float, float, float]:
    """The new u as multiples of u and v, and its new sum of squared gradients."""

    def square(own: float, other: float) -> float:
        return own * own * uu + 2 * own * other * uv + other * other * vv

    own, other, metric = slope * (1 + apart / (1 - uu)), -slope, (1 - uu) ** 2 / 4
    squares += metric * square(own, other)
    rate = RATE * metric / np.sqrt(squares)
    own, other = 1 - rate * own, -rate * other
    inside = min(1, EDGE / np.sqrt(square(own, other)))
    return np.float32(own * inside), np.float32(other * inside), squares
