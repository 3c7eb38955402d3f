"""How the rows came about: their survey weights, and the sources that they share. Both make them worth less."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catelab.errors import InputError
from catelab.findings.shares.inference import sum_by_group
from catelab.ingest.columns.groups import MOST_GROUPS, Groups
from catelab.ingest.columns.roles import is_named
from catelab.ingest.table import Table, listing, rows_text

FEWEST_SOURCES = 5

_SOURCE = re.compile(
    r"(speaker|author|respondent|participant|interviewee|user|customer|reviewer|person|patient|student|speech|"
    r"interview|document|doc|article|thread|conversation|file|sender|screen)s?[ _.-]?(name|id|no|nr|number)?"
)


@dataclass(frozen=True, eq=False)
class Design:
    weights: np.ndarray | None = None  # by row, and 0 leaves it out
    sources: np.ndarray | None = None  # by row, numbered from 0
    respondents: np.ndarray | None = None  # by row, likewise, if each has answered several questions
    weight_column: str | None = None
    source_column: str | None = None

    @property
    def notes(self) -> list[str]:
        if self.weights is None:
            return []
        unweighted = f" Left out for want of a weight: {rows_text(n)}." if (n := np.sum(self.weights == 0)) else ""
        return [
            f'Shares are weighted by "{self.weight_column}", with ranges and tests by the effective base.{unweighted}'
        ]

    def sources_within(self, groups: Groups) -> np.ndarray | None:
        """None where most groups are one source each, as when speakers are compared: the claim is then about them."""
        if self.sources is None:
            return None
        rows, places = groups.pairs
        sizes = np.bincount(np.unique(places * len(self.sources) + self.sources[rows]) // len(self.sources))
        return self.sources if 2 * np.count_nonzero(sizes > 1) >= np.count_nonzero(sizes) else None


def source_columns(table: Table) -> list[str]:
    """Those that say who or what a row comes from: by their name, or as their rows come in runs. The widest first."""
    named, in_runs = {}, {}
    for column in table.columns:
        if column not in table.text_columns:
            cells, positions = table.distinct(column)
            if _SOURCE.fullmatch(column.lower()) and FEWEST_SOURCES <= len(cells) < len(table):
                named[column] = len(cells)
            elif MOST_GROUPS < len(cells) <= len(table) / 2 and np.count_nonzero(np.diff(positions)) < 1.1 * len(cells):
                in_runs[column] = len(cells)
    return [column for sizes in (named, in_runs) for column in sorted(sizes, key=sizes.__getitem__)]


def read_sources(table: Table, column: str) -> np.ndarray:
    """A row whose cell is empty is a source of its own."""
    cells, positions = table.distinct(column)
    is_empty = np.array([not cell.strip() for cell in cells])[positions]
    return np.unique(np.where(is_empty, -1 - np.arange(len(table)), positions), return_inverse=True)[1]


def weight_columns(table: Table) -> list[str]:
    return [name for name in table.columns if name not in table.text_columns and is_named(table, name, "weight")]


def read_weights(table: Table, column: str) -> np.ndarray:
    """With a mean of one. A cell that is empty or "NA" has none."""
    cells, positions = table.distinct(column)
    values = np.full(len(cells), np.nan)
    for at, cell in enumerate(map(str.strip, cells)):
        with suppress(ValueError):
            number = cell.replace(",", "" if "." in cell else ".")
            values[at] = 0 if cell.lower() in ("", ".", "na", "n/a", "nan") else float(number)
    wrong = [cell for cell, value in zip(cells, values, strict=True) if not 0 <= value < np.inf]
    if wrong or not values.any():
        raise InputError(
            f'"{column}" holds {listing(wrong or cells, 3)}, and so no weights. Choose a column of positive numbers.'
        )
    weights = values[positions]
    return weights / weights[weights > 0].mean()


class Cases:
    """What shares count: each of some rows, or else their respondents, once in each of its groups."""

    def __init__(self, groups: Groups, counted: np.ndarray, design: Design) -> None:
        weights = np.ones(len(counted)) if design.weights is None else design.weights
        rows, places = groups.pairs
        kept = counted[rows] & (weights[rows] > 0)
        self.rows, self.places, self._groups, self._design = rows[kept], places[kept], groups, design
        self.n_groups, self._answers = len(groups.names), None
        if design.respondents is not None:
            keys = design.respondents[self.rows] * self.n_groups + self.places
            _, firsts, of_answer = np.unique(keys, return_index=True, return_inverse=True)
            if len(firsts) < len(keys):
                self._answers, self.rows, self.places = (self.rows, of_answer), self.rows[firsts], self.places[firsts]
        self.weights = weights[self.rows]
        self.bases = np.bincount(self.places, minlength=self.n_groups)
        self.totals = np.bincount(self.places, self.weights, self.n_groups)

    @property
    def joins_answers(self) -> bool:
        return self._answers is not None

    @property
    def is_weighted(self) -> bool:
        return self._design.weights is not None

    def of(self, hits: np.ndarray) -> np.ndarray:
        """From truth values by row to those by case. A respondent has the codes of all their answers."""
        if self._answers is None:
            return hits[self.rows]
        return sum_by_group(hits[self._answers[0]], self._answers[1], len(self.rows)) > 0

    def counts(self, hits: np.ndarray) -> np.ndarray:
        """From truth values, cases by codes, to groups by codes."""
        return sum_by_group(hits, self.places, self.n_groups).astype(int)

    def shares(self, hits: np.ndarray) -> np.ndarray:
        """Likewise. NaN for a group without cases."""
        sums = sum_by_group(hits, self.places, self.n_groups, self.weights)
        return sums / np.where(self.totals > 0, self.totals, np.nan)[:, None]

    @cached_property
    def effective_bases(self) -> np.ndarray:
        """By group, Kish's: the number of equal cases that would be as precise."""
        return _kish(self.weights, self.places, self.n_groups)

    @cached_property
    def n_sources(self) -> np.ndarray:
        """By group, likewise. Infinite where the cases are independent."""
        if not self._clusters:
            return np.full(self.n_groups, np.inf)
        of_case, places = self._clusters
        return _kish(np.bincount(of_case, self.weights), places, self.n_groups)

    def sizes(self, hits: np.ndarray) -> np.ndarray:
        """Groups by codes: the effective base, over the design effect of sharing sources.

        That is the group's own, by the sandwich estimator, or if larger, the one from the correlation within sources
        in all groups. A group with few sources or no hits can't show its own.
        """
        if not self._clusters:
            return np.repeat(self.effective_bases[:, None], hits.shape[1], axis=1)
        (of_case, places), shares, n = self._clusters, np.nan_to_num(self.shares(hits)), self.n_groups
        variance, mass = shares * (1 - shares), np.bincount(of_case, self.weights)
        residuals = sum_by_group(hits, of_case, len(mass), self.weights) - mass[:, None] * shares[places]
        squares = np.bincount(self.places, self.weights**2, n).clip(1e-12)[:, None]
        pairs = np.bincount(places, mass**2, n)[:, None] - squares
        sources = self.n_sources.clip(2)[:, None]
        excess = sum_by_group(residuals**2, places, n) * sources / (sources - 1) - squares * variance
        shown = self.n_sources > 1
        correlation = excess[shown].sum(axis=0) / (pairs * variance)[shown].sum(axis=0).clip(1e-12)
        effect = np.maximum(excess / variance.clip(1e-12), correlation * pairs).clip(0, pairs.clip(0)) / squares
        return self.effective_bases[:, None] / (1 + effect)

    @cached_property
    def _clusters(self) -> tuple[np.ndarray, np.ndarray] | None:
        """A cluster is one source's cases in one group. Each case's cluster, and each cluster's group."""
        if (sources := self._design.sources_within(self._groups)) is None or not len(self.rows):
            return None
        clusters, of_case = np.unique(sources[self.rows] * self.n_groups + self.places, return_inverse=True)
        return of_case, clusters % self.n_groups


def _kish(weights: np.ndarray, places: np.ndarray, n_groups: int) -> np.ndarray:
    return np.bincount(places, weights, n_groups) ** 2 / np.bincount(places, weights**2, n_groups).clip(1e-12)
