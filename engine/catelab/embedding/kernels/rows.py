"""Operations on rows of padded matrices, shared by all three models."""

from typing import Any, TypeAlias

from catelab.embedding.kernels.compiling import helper
from catelab.embedding.kernels.simd import LANES, advance, fma, load, prefetch, splat, store, total, totals

Pointer: TypeAlias = Any
Lanes: TypeAlias = Any

LINE = 16
"""Floats in a cache line."""

TILE = 6
"""Rows held in registers at once: with their six gradients they fill the sixteen registers of AVX2."""


@helper
def row(matrix: Pointer, index: int, width: int) -> Pointer:
    return advance(matrix, index * width)


@helper
def fetch(vector: Pointer, width: int) -> None:
    for at in range(0, width, LINE):
        prefetch(vector, at)


@helper
def clear(vector: Pointer, width: int) -> None:
    for at in range(0, width, LANES):
        store(vector, at, splat(0))


@helper
def add_scaled(target: Pointer, scale: float, source: Pointer, width: int) -> None:
    for at in range(0, width, LANES):
        store(target, at, fma(splat(scale), load(source, at), load(target, at)))


@helper
def dot(first: Pointer, second: Pointer, width: int) -> float:
    partial = splat(0)
    for at in range(0, width, LANES):
        partial = fma(load(first, at), load(second, at), partial)
    return total(partial)


@helper
def tile_of(matrix: Pointer, indices: Pointer, count: int, width: int) -> tuple[Pointer, ...]:
    """The rows at the first six indices; the last of `count` fills any places left over."""
    last = count - 1
    return (
        row(matrix, indices[0], width),
        row(matrix, indices[min(1, last)], width),
        row(matrix, indices[min(2, last)], width),
        row(matrix, indices[min(3, last)], width),
        row(matrix, indices[min(4, last)], width),
        row(matrix, indices[min(5, last)], width),
    )


@helper
def dots(first: Pointer, second: Pointer, tile: tuple[Pointer, ...], width: int) -> Lanes:
    """A vector's dot product with each row of the tile, one to a lane. Any second octet has those of `second`."""
    ours = theirs = (splat(0), splat(0), splat(0), splat(0), splat(0), splat(0))
    for at in range(0, width, LANES):
        ours, theirs = _add_products(ours, load(first, at), tile, at), _add_products(theirs, load(second, at), tile, at)
    return totals(ours, theirs)


@helper
def _add_products(sums: tuple[Lanes, ...], x: Lanes, tile: tuple[Pointer, ...], at: int) -> tuple[Lanes, ...]:
    return (
        fma(x, load(tile[0], at), sums[0]),
        fma(x, load(tile[1], at), sums[1]),
        fma(x, load(tile[2], at), sums[2]),
        fma(x, load(tile[3], at), sums[3]),
        fma(x, load(tile[4], at), sums[4]),
        fma(x, load(tile[5], at), sums[5]),
    )
