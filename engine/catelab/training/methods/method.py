"""The interface of a method. What it leaves alone is that of a model which ignores the categories."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from catelab.training.objective import NO_GUIDE, Guide, Objective
from catelab.training.vectors import TermSets, Vectors, unit

if TYPE_CHECKING:
    from catelab.training.model import Model
    from catelab.training.pull import Judge, Pull
    from catelab.training.settings import Plan

METHODS: dict[tuple[str, str], Method] = {}
"""By model and preset."""

WARMUP_TOKENS = 20_000_000
"""A smaller corpus gets more warm-up passes, to see about this many tokens."""


class Method:
    model: ClassVar[str]
    preset: ClassVar[str] = "default"
    title: ClassVar[str]
    ranking: ClassVar[str] = "evidence"
    learns_documents: ClassVar[bool] = False
    learns_kappa: ClassVar[bool] = False
    takes_guidance: ClassVar[bool] = False
    guides_passes: ClassVar[bool] = False  # with `guidance` and `select`; otherwise with `pull`, if at all

    def __init_subclass__(cls) -> None:
        METHODS[cls.model, cls.preset] = cls()

    def defaults(self, n_tokens: int, pretrained: bool) -> dict[str, Any]:
        """The iterations, warm-up, negatives, subsampling and learning rate of a user who gives none."""
        raise NotImplementedError

    def objective(self, plan: Plan) -> Objective:
        """The losses of a pass without guidance."""
        raise NotImplementedError

    def blank(self, noise: Callable[[int], np.ndarray], count: int) -> np.ndarray:
        """What context and document vectors start as."""
        return np.zeros((count, noise(0).shape[1]), np.float32)

    def constrained(self, vectors: Vectors) -> Vectors:
        """Vectors that were made outside a pass, as a pass expects them."""
        return vectors

    def guidance(self, model: Model) -> tuple[Objective, Guide]:
        """The losses of the model's next pass, and what they pull on."""
        return self.objective(model.plan), NO_GUIDE

    def select(self, model: Model) -> TermSets:
        """The representative words after a pass."""
        return model.representative_ids

    def pull(self, model: Model, judge: Judge) -> Pull | None:
        """Guidance that acts on the result of a pass."""
        return None

    def category_vectors(self, model: Model) -> np.ndarray:
        """Where each category lies among the words, at length one: at the mean of its seeds."""
        means = [model.unit_words[ids].mean(axis=0) for ids in model.seed_ids]
        return unit(np.array(means, np.float32).reshape(len(means), model.plan.dimensions))


def subsampling(wanted: float, least: float) -> float:
    """The threshold, to two digits, since reports quote it."""
    return float(f"{min(1e-3, max(least, wanted)):.2g}")
