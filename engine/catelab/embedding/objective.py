"""What a method asks of the kernel. It is apart from the kernels so that reading a method does not import Numba."""

from typing import NamedTuple

import numpy as np

_NOTHING = np.zeros(0, np.int32)


class Objective(NamedTuple):
    """The losses in play. A weight of zero turns its loss off."""

    window: int
    negatives: int
    margin: float = 0.0  # above zero, the losses are JoSE's
    document_weight: float = 0.0
    kappa_weight: float = 0.0
    word_guidance: float = 0.0


class Guide(NamedTuple):
    """What is pulled towards which category."""

    words: np.ndarray = _NOTHING  # the paper's set S
    word_labels: np.ndarray = _NOTHING


NO_GUIDE = Guide()
