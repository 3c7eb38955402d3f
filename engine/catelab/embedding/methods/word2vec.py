"""Skip-gram with negative sampling: the words of a window predict its centre (CatE's Eq. 6, with kappa at one)."""

from __future__ import annotations

from typing import Any

from catelab.embedding.methods.method import WARMUP_TOKENS, Method, subsampling
from catelab.embedding.objective import Objective


class Word2Vec(Method):
    model, title = "word2vec", "word2vec"
    summary = "learns from each word's neighbours, and never sees the names"

    def defaults(self, n_tokens: int, pretrained: bool) -> dict[str, Any]:
        # A pretrained start is trained gently, or a small corpus would overwrite what it knew.
        warmup, rate = (4, 0.025) if pretrained else (min(40, max(2, WARMUP_TOKENS // n_tokens)), 0.05)
        subsample = subsampling(1 / n_tokens, least=3e-5)
        return {"iterations": 6, "warmup": warmup, "negatives": 5, "subsample": subsample, "learning_rate": rate}

    def objective(self, window: int, negatives: int) -> Objective:
        return Objective(window, negatives)


class PaperWord2Vec(Word2Vec):
    """With the settings that the CatE paper gives every model, and a pretrained start as in the authors' program."""

    preset, starts_general = "paper", True

    def defaults(self, n_tokens: int, pretrained: bool) -> dict[str, Any]:
        return {"iterations": 5, "warmup": 2, "negatives": 5, "subsample": 1e-3, "learning_rate": 0.025}
