"""JoSE's max-margin step on the unit sphere."""

import numpy as np

from catelab.embedding.kernels.compiling import helper
from catelab.embedding.kernels.rows import TILE, Pointer, add_scaled, clear, dots, row, tile_of
from catelab.embedding.kernels.simd import LANES, advance, fma, load, splat, store, total


@helper
def retract(point: Pointer, descent: Pointer, width: int, rate: float) -> None:
    """x <- R_x(rate * (1 - cos(x, g)) * (I - x x^T) g), for the negative Euclidean gradient g.

    R_x(z) = (x + z) / |x + z|. The length follows from three dot products, so the row is written once.
    """
    a = b = c = splat(0)
    for at in range(0, width, LANES):
        x, g = load(point, at), load(descent, at)
        a, b, c = fma(x, x, a), fma(x, g, b), fma(g, g, c)
    xx, xg, gg = total(a), total(b), total(c)
    if gg > 0:
        along = np.float32(rate) * (np.float32(1) - xg / np.sqrt(gg))
        own = np.float32(1) - along * xg
        scale = np.float32(1) / np.sqrt(own * own * xx + np.float32(2) * own * along * xg + along * along * gg)
        for at in range(0, width, LANES):
            store(point, at, fma(splat(own * scale), load(point, at), splat(along * scale) * load(descent, at)))


@helper
def separate(
    anchors: Pointer,
    inputs: Pointer,
    n_inputs: int,
    words: Pointer,
    outputs: Pointer,
    n_outputs: int,
    width: int,
    rate: float,
    margin: float,
    scratch: Pointer,
) -> None:
    """One Riemannian step on the sum, over the anchors a and negatives u', of max(0, margin - a . u + a . u').

    An anchor is a context word or a document; u and the u' are the rows of `words` named by `outputs`.
    Each anchor moves in turn, and the words once at the end. `scratch` holds 2 * n_outputs + 2 rows.
    """
    own, descents = scratch, advance(scratch, width)
    cosines = row(descents, n_outputs, width)
    clear(descents, n_outputs * width)
    positive = row(words, outputs[0], width)
    for i in range(n_inputs):
        anchor = row(anchors, inputs[i], width)
        for first in range(0, n_outputs, TILE):
            tile = tile_of(words, advance(outputs, first), n_outputs - first, width)
            store(cosines, first, dots(anchor, anchor, tile, width))
        violations = 0
        for slot in range(1, n_outputs):
            if cosines[0] - cosines[slot] < margin and outputs[slot] != outputs[0]:
                if not violations:
                    clear(own, width)
                violations += 1
                add_scaled(own, -1, row(words, outputs[slot], width), width)
                add_scaled(row(descents, slot, width), -1, anchor, width)
        if violations:
            add_scaled(own, violations, positive, width)
            add_scaled(descents, violations, anchor, width)
            retract(anchor, own, width, rate)
    for slot in range(n_outputs):
        retract(row(words, outputs[slot], width), row(descents, slot, width), width, rate)
