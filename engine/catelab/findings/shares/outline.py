"""Codes as they are reported: each parent before its children, whose rows it gathers, and Other last."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from catelab.codebook.categories import OTHER, Categories


@dataclass(frozen=True)
class Outline:
    labels: list[str]
    depths: list[int]
    parents: list[str | None]
    members: list[list[int]]  # for each label but Other, the positions of the coded labels that count towards it

    @classmethod
    def of(cls, coded: list[str], categories: Categories | None = None) -> Outline:
        """`coded` are the labels of a coding. Without `categories` they are flat."""
        if not categories or not categories.parents:
            size = len(coded) + 1
            return cls([*coded, OTHER], [0] * size, [None] * size, [[at] for at in range(len(coded))])
        depths, entries = zip(*categories.outline(), strict=True)
        lines = [{label, *categories.ancestors(label)} for label in coded]
        return cls(
            [*(entry.label for entry in entries), OTHER],
            [*depths, 0],
            [*(entry.parent for entry in entries), None],
            [[at for at, line in enumerate(lines) if entry.label in line] for entry in entries],
        )

    @property
    def nested(self) -> bool:
        return any(self.depths)

    def roll_up(self, chances: np.ndarray) -> np.ndarray:
        """From rows by coded labels to rows by `labels`: the chance of any member, and for Other of none.

        Takes truth values or probabilities, and gives the same kind.
        """
        absent = ~chances if chances.dtype == bool else 1 - chances
        columns = [(1 - absent[:, members].prod(axis=1)).astype(chances.dtype) for members in self.members]
        return np.column_stack([*columns, absent.prod(axis=1).astype(chances.dtype)])

    def ranked(self, sizes: np.ndarray) -> list[int]:
        """Positions in `labels`: the largest first among siblings, children still under their parent, Other last."""

        def below(parent: str | None) -> list[int]:
            children = [at for at, own in enumerate(self.parents[:-1]) if own == parent]
            return [
                each for at in sorted(children, key=lambda at: -sizes[at]) for each in (at, *below(self.labels[at]))
            ]

        return [*below(None), len(self.labels) - 1]


def membership_of(codes: Sequence[Collection[str]], labels: list[str]) -> np.ndarray:
    """Rows by labels: whether the row's codes hold the label."""
    return np.array([[label in own for label in labels] for own in codes], bool).reshape(len(codes), len(labels))
