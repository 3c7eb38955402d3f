"""Guidance over the whole vocabulary, Eq. 4' of docs/method.md, and its exact solution.

    L = sum over words of  |x - u|^2 + mu |E x - g|^2

u is a word's direction as the text alone has it, x its guided one, E the categories' axes, and g the word's target.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from catelab.training.bags import Bags
from catelab.training.vectors import load_fields, save_fields, unit

if TYPE_CHECKING:
    from catelab.training.model import Model


class Judgement(NamedTuple):
    """What a coder makes of the rows of some bags."""

    members: np.ndarray  # the category that a row is typical of, or -1
    scores: np.ndarray  # rows by categories


Judge = Callable[["Model", Bags], Judgement]
"""Handed in, because coding documents is analysis."""


@dataclass(frozen=True, eq=False)
class Pull:
    axes: np.ndarray  # E: categories by dimensions, with orthonormal rows
    targets: np.ndarray  # g: terms by categories
    weight: float  # mu

    def applied(self, vectors: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The x that minimise the loss: along the axes, part of the way to the target. Each row keeps its length."""
        directions, share = unit(vectors), self.weight / (1 + self.weight)
        moved = directions + share * (targets - directions @ self.axes.T) @ self.axes
        return unit(moved) * np.linalg.norm(vectors, axis=1, keepdims=True)

    def save(self, folder: Path) -> None:
        save_fields(self, folder, "pull_")

    @classmethod
    def load(cls, folder: Path) -> Pull:
        axes, targets, weight = load_fields(cls, folder, "pull_")
        return cls(axes, targets, float(weight))
