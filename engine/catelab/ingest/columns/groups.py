"""Splitting a table's rows into groups, by the values of a column."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse

from catelab.ingest.columns.closed_answers import choices_in, in_order
from catelab.ingest.columns.roles import is_named
from catelab.ingest.table import Table

MOST_GROUPS = 20
SMALL_BASE = 30
"""A share of fewer answers than this is too unsteady to lean on."""

_MOST_CELLS = 500  # different ones, in a column whose choices come in many combinations


@dataclass(frozen=True, eq=False)
class Groups:
    names: list[str]
    places: np.ndarray  # each row's group, or -1 if it has none or several
    notes: tuple[str, ...] = ()
    column: str | None = None
    period: str | None = None  # set if the groups are periods, in order and with none missing
    parts: tuple[Groups, Groups] | None = None  # set if each group is a pair of theirs, the second changing fastest
    members: sparse.csr_array | None = None  # rows by groups, if a row can be in several

    @classmethod
    def whole(cls, n_rows: int) -> Groups:
        return cls(["All"], np.zeros(n_rows, np.intp))

    @cached_property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row once for each of its groups, and that group."""
        rows = np.flatnonzero(self.places >= 0)
        return (rows, self.places[rows]) if self.members is None else tuple(np.array(self.members.nonzero(), np.intp))


def group_columns(table: Table) -> list[str]:
    """The columns that split the rows into a few groups: the question, if there are several, then the fewest first."""
    sizes = {
        name: len(set().union(*choices_in(dict.fromkeys(table.distinct(name)[0], 1)).values()))
        for name in table.columns
        if name not in table.text_columns and table.count_values(name, _MOST_CELLS) <= _MOST_CELLS
    }
    few = (name for name, size in sizes.items() if 1 < size <= min(MOST_GROUPS, len(table) / 2))
    offered = (name for name in few if not is_named(table, name, "id", "weight", "birth"))
    return sorted(offered, key=lambda name: (name != table.question_column, sizes[name]))


def by_column(table: Table, column: str) -> Groups:
    """The largest groups first, or in order if they are a scale. The rarest of very many are pooled."""
    cells, positions = table.distinct(column)
    rows, sizes = dict(zip(cells, np.bincount(positions).tolist(), strict=True)), Counter[str]()
    for cell, own in (choices := choices_in(rows)).items():
        sizes.update(dict.fromkeys(own, rows[cell]))
    largest = [name for name, _ in sizes.most_common(MOST_GROUPS - (len(sizes) > MOST_GROUPS))]
    names, notes = in_order(largest, table.levels.get(table.spelling(column), ())), []
    places = {name: at for at, name in enumerate(names)}
    if rest := len(sizes) - len(names):
        notes.append(
            f'"{column}" has {len(sizes):,} values. The {len(names)} most common are shown, and the rest pooled.'
        )
        names.append(f"({rest:,} other values)")
    by_cell = np.zeros((len(cells), len(names)), bool)
    for at, own in enumerate(choices.values()):
        by_cell[at, [places.get(name, -1) for name in own]] = True
    is_single = by_cell.sum(axis=1) == 1
    members = None if is_single.all() else sparse.csr_array(by_cell)[positions]
    notes += [f'A row with several choices in "{column}" counts in each.'] * (members is not None)
    return Groups(
        names, np.where(is_single, by_cell.argmax(axis=1), -1)[positions], tuple(notes), column, members=members
    )


def crossed(first: Groups, second: Groups) -> Groups:
    """A group for every pair of theirs."""
    names = [f"{one}, {other}" for one, other in product(first.names, second.names)]
    places = np.where(np.minimum(first.places, second.places) < 0, -1, first.places * len(second.names) + second.places)
    members = None
    if first.members is not None or second.members is not None:
        one, other = (
            sparse.csr_array((np.ones(len(own.pairs[0]), bool), own.pairs), (len(places), len(own.names)))
            for own in (first, second)
        )
        members = sparse.hstack([other * one[:, [at]] for at in range(len(first.names))], "csr")
    notes, column = (*first.notes, *second.notes), f"{first.column}, {second.column}"
    return Groups(names, places, notes, column, parts=(first, second), members=members)
