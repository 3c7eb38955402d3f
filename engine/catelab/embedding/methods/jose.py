"""JoSE: on the unit sphere, a word is closer than a random one to its neighbours and its document, by a margin."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from catelab.embedding.methods.method import WARMUP_TOKENS, Method, subsampling
from catelab.embedding.objective import Objective
from catelab.embedding.vectors import Vectors, unit


class JoSE(Method):
    model, title = "jose", "JoSE"
    summary = "learns from each word's neighbours and documents, and never sees the names"
    learns_documents = True

    def defaults(self, n_tokens: int, pretrained: bool) -> dict[str, Any]:
        warmup, rate = (0, 0.01) if pretrained else (min(50, max(0, WARMUP_TOKENS // n_tokens - 10)), 0.04)
        subsample = subsampling(500 / n_tokens, least=1e-4)  # thinning sharpens a large corpus and starves a small one
        return {"iterations": 10, "warmup": warmup, "negatives": 2, "subsample": subsample, "learning_rate": rate}

    def objective(self, window: int, negatives: int) -> Objective:
        """The max-margin loss, minimised by the Riemannian steps of the JoSE paper's Eq. 7."""
        return Objective(window, negatives, margin=0.15, document_weight=1.0)

    def blank(self, noise: Callable[[int], np.ndarray], count: int) -> np.ndarray:
        return noise(count)  # zero is not on the sphere

    def constrained(self, vectors: Vectors) -> Vectors:
        return replace(vectors, word=unit(vectors.word), context=unit(vectors.context), document=unit(vectors.document))
