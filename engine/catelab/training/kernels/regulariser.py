"""The category regulariser (Eqs. 3 and 4)."""

import numpy as np

from catelab.training.kernels.compiling import helper
from catelab.training.kernels.rows import Pointer, add_scaled, clear, dot, row
from catelab.training.kernels.simd import advance


@helper
def regularise(
    words: Pointer,
    inputs: Pointer,
    n_inputs: int,
    categories: Pointer,
    n_categories: int,
    label: int,
    width: int,
    rate: float,
    scratch: Pointer,
) -> None:
    """One gradient step on -log p(label | u), which is Eq. 4's divergence from a one-hot distribution.

    u is the mean vector of the input words: a single word in the paper. `scratch` holds two rows and a float
    for each category.
    """
    mean, change, odds = scratch, advance(scratch, width), advance(scratch, 2 * width)
    clear(scratch, 2 * width)
    for i in range(n_inputs):
        add_scaled(mean, 1 / n_inputs, row(words, inputs[i], width), width)

    highest, normaliser = np.float32(-np.inf), np.float32(0)
    for category in range(n_categories):
        odds[category] = dot(row(categories, category, width), mean, width)
        highest = max(highest, odds[category])
    for category in range(n_categories):
        odds[category] = np.exp(odds[category] - highest)
        normaliser += odds[category]

    for category in range(n_categories):
        step = rate * ((category == label) - odds[category] / normaliser)  # Eq. 3
        add_scaled(change, step, row(categories, category, width), width)
        add_scaled(row(categories, category, width), step, mean, width)
    for i in range(n_inputs):
        add_scaled(row(words, inputs[i], width), 1 / n_inputs, change, width)
