"""The category regulariser (Eqs. 3 and 4)."""

import numpy as np

from catelab.embedding.kernels.compiling import helper
from catelab.embedding.kernels.rows import Pointer, add_scaled, clear, dot, row
from catelab.embedding.kernels.simd import advance


@helper
def regularise(
    word: Pointer, categories: Pointer, n_categories: int, label: int, width: int, rate: float, scratch: Pointer
) -> None:
    """One gradient step on -log p(label | word), which is Eq. 4's divergence from a one-hot distribution.

    `scratch` holds a row, and a float for each category.
    """
    change, odds = scratch, advance(scratch, width)
    clear(change, width)
    highest, normaliser = np.float32(-np.inf), np.float32(0)
    for category in range(n_categories):
        odds[category] = dot(row(categories, category, width), word, width)
        highest = max(highest, odds[category])
    for category in range(n_categories):
        odds[category] = np.exp(odds[category] - highest)
        normaliser += odds[category]

    for category in range(n_categories):
        step = rate * ((category == label) - odds[category] / normaliser)  # Eq. 3
        add_scaled(change, step, row(categories, category, width), width)
        add_scaled(row(categories, category, width), step, word, width)
    add_scaled(word, 1, change, width)
