"""The interface of a method. It states what the passes do, and knows nothing of the categories."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from catelab.embedding.objective import Objective
from catelab.embedding.vectors import Vectors

METHODS: dict[tuple[str, str], Method] = {}
"""By model and preset."""

WARMUP_TOKENS = 20_000_000
"""A smaller corpus gets more warm-up passes, to see about this many tokens."""


class Method:
    model: ClassVar[str]
    preset: ClassVar[str] = "default"
    title: ClassVar[str]
    summary: ClassVar[str]  # what it does with the categories, as the rest of a sentence that starts with its title
    ranking: ClassVar[str] = "evidence"
    learns_documents: ClassVar[bool] = False
    learns_kappa: ClassVar[bool] = False
    takes_guidance: ClassVar[bool] = False
    starts_general: ClassVar[bool] = False  # from the general word vectors, where the text is English
    guides_passes: ClassVar[bool] = False  # as the paper does; otherwise after each one, if at all

    def __init_subclass__(cls) -> None:
        METHODS[cls.model, cls.preset] = cls()

    def defaults(self, n_tokens: int, pretrained: bool) -> dict[str, Any]:
        """The iterations, warm-up, negatives, subsampling and learning rate of a user who gives none."""
        raise NotImplementedError

    def objective(self, window: int, negatives: int) -> Objective:
        """The losses of a pass without guidance."""
        raise NotImplementedError

    def blank(self, noise: Callable[[int], np.ndarray], count: int) -> np.ndarray:
        """What context and document vectors start as."""
        return np.zeros((count, noise(0).shape[1]), np.float32)

    def constrained(self, vectors: Vectors) -> Vectors:
        """Vectors that were made outside a pass, as a pass expects them."""
        return vectors


def subsampling(wanted: float, least: float) -> float:
    """The threshold, to two digits, since reports quote it."""
    return float(f"{min(1e-3, max(least, wanted)):.2g}")
