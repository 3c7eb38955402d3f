"""Where the right codes come from: a label column, or random rows that the user codes blind."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np

from catelab.codebook.categories import OTHER, UNREAD, Categories, plain
from catelab.coder.coding import Coding
from catelab.coder.labels import Codes, as_codes, split_cell
from catelab.errors import InputError
from catelab.ingest.table import Table
from catelab.text.corpus import RowStatus
from catelab.text.stemming import stem_key

MOST_VALUES = 500

Truth = Mapping[int, Codes]
"""The right codes of some rows."""


class LabelColumn:
    """A column's cells, split into names as they are for training."""

    def __init__(self, table: Table, column: str, categories: Categories) -> None:
        cells, self._positions = table.distinct(column)
        self._categories = categories
        self._names: list[list[str]] = []
        self._uses: Counter[str] = Counter()
        for cell, rows in zip(cells, np.bincount(self._positions).tolist(), strict=True):
            names = [name for name in split_cell(cell, categories.labels) if name not in UNREAD]
            self._names.append(names)
            self._uses.update(dict.fromkeys(names, rows))
            if len(self._uses) > MOST_VALUES:
                raise InputError(f'"{column}" has over {MOST_VALUES} values, too many to be labels. Choose another.')

    def proposed(self) -> dict[str, str | None]:
        """Each name, most common first, with the one category whose label or seed it holds, or None."""
        names = [(label, label) for label in (*self._categories.labels, OTHER)]
        names += [(seed, category.label) for category in self._categories for seed in category.seeds]
        exact = {plain(name): label for name, label in reversed(names)}
        stems = {stem_key(plain(name)): label for name, label in reversed(names)}

        def match(value: str) -> str | None:
            words = re.findall(r"[^\W_]+", value)
            by_word = {stems.get(stem_key(word)) for word in words} - {None}
            whole = exact.get(value) or exact.get(" ".join(words)) or stems.get(stem_key(value))
            return whole or (by_word.pop() if len(by_word) == 1 else None)

        return {name: match(plain(name)) for name, _ in self._uses.most_common()}

    def first_row(self, name: str) -> int:
        return int(np.argmax(self._positions == next(at for at, own in enumerate(self._names) if name in own)))

    def truth(self, mapping: Mapping[str, str | None]) -> Truth:
        """A name that `mapping` gives no code is passed over, and so is a row that has no other."""
        found = (list(filter(None, map(mapping.get, names))) for names in self._names)
        codes = [as_codes(own) if own else None for own in found]
        return {row: own for row, at in enumerate(self._positions.tolist()) if (own := codes[at])}


def blind_sample(coding: Coding, size: int, seed: int = 0) -> list[int]:
    """Random rows for the user to code. A larger sample starts with the smaller one, whatever the model says."""
    order = np.random.default_rng(seed).permutation(len(coding.status))
    return order[checkable(coding)[order]][: max(size, 0)].tolist()


def thinned(truth: Truth, most: int) -> Truth:
    """A random part of a random sample is one too."""
    if len(truth) <= most:
        return truth
    return {row: truth[row] for row in np.random.default_rng(0).choice(list(truth), most, replace=False).tolist()}


def checkable(coding: Coding) -> np.ndarray:
    """By row: it holds an answer, and the coder wasn't told its code."""
    return ~np.isin(coding.status, (RowStatus.BLANK, RowStatus.NON_ANSWER, RowStatus.NOTHING)) & ~coding.is_corrected
