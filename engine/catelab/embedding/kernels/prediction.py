"""Words predict a context word (Eq. 6) or a document (Eq. 7) against shared negatives.

With kappa fixed at one, this is skip-gram's update.
"""

import numpy as np

from catelab.embedding.kernels.compiling import helper
from catelab.embedding.kernels.rows import LINE, TILE, Lanes, Pointer, dots, row, tile_of
from catelab.embedding.kernels.simd import (
    LANES,
    OCTET,
    advance,
    clamp,
    fma,
    load,
    octet_totals,
    octets,
    splat,
    store,
    where_below,
    where_set,
)

AT_ONCE = LANES // OCTET
"""Input words whose logits share a vector, an octet each."""

SATURATED = 20.0
"""A logit beyond this teaches nothing. Without the cut, a text that repeats itself can blow the vectors up."""

MOST_RISE = 0.1
"""Of kappa in one step. A word's steps grow with its kappa squared, so a leap throws the word far out, and that word
throws out its contexts, until the whole space is saturated. A fall only calms the word, and so has no limit."""


@helper
def sigmoid(logit: Lanes) -> Lanes:
    """Within 0.0001 everywhere, from the [7/6] Padé approximant of tanh."""
    x = clamp(logit * splat(0.5), splat(-4.97), splat(4.97))
    square = x * x
    above = x * fma(fma(square + splat(378), square, splat(17325)), square, splat(135135))
    below = fma(fma(fma(square, splat(28), splat(3150)), square, splat(62370)), square, splat(135135))
    return fma(above / below, splat(0.5), splat(0.5))


@helper
def predict(
    words: Pointer,
    kappas: Pointer,
    inputs: Pointer,
    n_inputs: int,
    targets: Pointer,
    outputs: Pointer,
    n_outputs: int,
    width: int,
    rate: float,
    kappa_share: float,
    scratch: Pointer,
) -> None:
    """One gradient step on the sum, over the input words w, of

        -log sigmoid(kappa_w u_w . t_0) - sum_j log sigmoid(-kappa_w u_w . t_j)

    where t_0, t_1, ... are the rows of `targets` named by `outputs`, taken a tile at a time.
    A negative that is the positive itself is left out. `scratch` holds 2 * n_inputs + 3 octets.
    """
    steps, rises = scratch, advance(scratch, (n_inputs + 2) * OCTET)
    for first in range(0, n_outputs, TILE):
        count = min(TILE, n_outputs - first)
        counted = int(first == 0)
        for slot in range(TILE):
            counted |= (outputs[first + slot if slot < count else 0] != outputs[0]) << slot
        rates, truth = where_set(counted, splat(rate)), where_set(first == 0, splat(1))
        tile = tile_of(targets, advance(outputs, first), count, width)

        for i in range(0, n_inputs, AT_ONCE):
            one, other = inputs[i], inputs[min(i + 1, n_inputs - 1)]
            store(steps, i * OCTET, dots(row(words, one, width), row(words, other, width), tile, width))
        for i in range(0, n_inputs, AT_ONCE):
            one, other = inputs[i], inputs[min(i + 1, n_inputs - 1)]
            products, specificity = load(steps, i * OCTET), splat(1)
            if kappa_share:
                specificity = octets(splat(kappas[one * LINE]), splat(kappas[other * LINE]))
            logits = specificity * products
            errors = where_below(logits * logits, splat(SATURATED**2), (truth - sigmoid(logits)) * rates)
            store(steps, i * OCTET, errors * specificity)
            if kappa_share:
                store(rises, i * OCTET, splat(kappa_share) * octet_totals(errors * products))
        _exchange(words, inputs, n_inputs, tile, steps, width)
        for i in range(n_inputs if kappa_share else 0):
            kappa = row(kappas, inputs[i], LINE)
            kappa[0] = max(kappa[0] + min(rises[i * OCTET], np.float32(MOST_RISE)), np.float32(0))


@helper
def _exchange(
    words: Pointer, inputs: Pointer, n_inputs: int, tile: tuple[Pointer, ...], steps: Pointer, width: int
) -> None:
    """inputs += steps @ tile and tile += steps.T @ inputs, in one sweep that keeps the tile in registers.

    Every word moves along the tile as it was. Letting later words see it moved is quicker, but a word that fills its
    own window then feeds on itself, and the space falls apart.
    """
    for at in range(0, width, LANES):
        a, b, c = load(tile[0], at), load(tile[1], at), load(tile[2], at)
        d, e, f = load(tile[3], at), load(tile[4], at), load(tile[5], at)
        da = db = dc = dd = de = df = splat(0)
        for i in range(n_inputs):
            word, step = row(words, inputs[i], width), advance(steps, i * OCTET)
            old = load(word, at)
            new, da = fma(splat(step[0]), a, old), fma(splat(step[0]), old, da)
            new, db = fma(splat(step[1]), b, new), fma(splat(step[1]), old, db)
            new, dc = fma(splat(step[2]), c, new), fma(splat(step[2]), old, dc)
            new, dd = fma(splat(step[3]), d, new), fma(splat(step[3]), old, dd)
            new, de = fma(splat(step[4]), e, new), fma(splat(step[4]), old, de)
            new, df = fma(splat(step[5]), f, new), fma(splat(step[5]), old, df)
            store(word, at, new)
        # Loaded afresh, so that a negative drawn twice gets both of its changes.
        store(tile[0], at, load(tile[0], at) + da)
        store(tile[1], at, load(tile[1], at) + db)
        store(tile[2], at, load(tile[2], at) + dc)
        store(tile[3], at, load(tile[3], at) + dd)
        store(tile[4], at, load(tile[4], at) + de)
        store(tile[5], at, load(tile[5], at) + df)
