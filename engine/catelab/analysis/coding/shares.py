"""Each category's share of the answers: counted from the codes, and corrected if there is a random sample."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, product
from typing import Any

import numpy as np

from catelab.analysis.coding.groups import SMALL_BASE, Groups, rows_text
from catelab.analysis.coding.inference import Estimates, Totals, estimate_shares, sum_by_group, wilson
from catelab.analysis.coding.outline import Outline, membership_of
from catelab.coder.codes import STRICTNESS, Coding
from catelab.coder.labels import Codes
from catelab.errors import InputError
from catelab.text.categories.codebook import Categories
from catelab.text.table import Table, listing

FEWEST_SAMPLED = 20
"""A smaller sample would add more noise to the shares than it took error away."""

QUOTABLE_SAMPLE = 100
"""With fewer rows, a range can be over 20 points wide."""

THIN_SAMPLE = 10
UNCORRECTED = "The shares are uncorrected: they count the codes, mistakes and all, and can be far off."
ALL_TAUGHT = "Every row has the analyst's own codes, so the counts need no correction."


@dataclass(frozen=True, eq=False)
class Shares:
    PERCENTS = ("share", "corrected_share", "low", "high")  # of `fields`

    outline: Outline
    groups: Groups
    counts: np.ndarray  # groups by labels: the rows that have the code
    bases: np.ndarray  # by group: its rows that hold an answer
    method: str  # whether the shares are corrected, and how
    notes: tuple[str, ...]  # what the bases leave out, and what to read with care
    corrected: Estimates | None = None
    sampled: tuple[int, ...] = ()  # by group: its rows in the sample
    row_name: str = "rows"
    cautions: tuple[str, ...] = ()  # those of the notes that are about the sample

    @property
    def labels(self) -> list[str]:
        return self.outline.labels

    @property
    def shares(self) -> np.ndarray:
        """As counted: groups by labels, from 0 to 1; NaN for a group without answers."""
        return self.counts / np.where(self.bases > 0, self.bases, np.nan)[:, None]

    @property
    def best(self) -> np.ndarray:
        """The corrected shares, if there are any."""
        return self.corrected.value if self.corrected else self.shares

    @property
    def overlap(self) -> str:
        """Why the first group's shares add up to more than 100%, if they do."""
        total = sum(share for share, depth in zip(self.best[0], self.outline.depths, strict=True) if not depth)
        if not total >= 1.005:
            return ""
        return f"The shares add up to {total:.0%}, as some {self.row_name} are about several categories."

    @cached_property
    def ranges(self) -> Estimates:
        """The corrected shares' intervals or, without a sample, the room that chance alone leaves around a count."""
        if self.corrected:
            return self.corrected
        low, high = wilson(self.shares, self.bases[:, None])
        return Estimates(self.shares, low.round(12).clip(0), high.round(12))  # a count of none starts at zero exactly

    @property
    def fields(self) -> list[str]:
        counted, corrected = ["rows", "base", "share"], ["corrected_share", "low", "high", "sample_rows"]
        return [
            "group",
            "category",
            *counted,
            *corrected,
            "method",
            *["parent"] * self.outline.nested,
            *["period"] * self._by_period,
        ]

    @property
    def _by_period(self) -> bool:
        return bool(self.groups.parts and self.groups.parts[0].period)

    def records(self) -> Iterator[dict[str, str | float | None]]:
        """For a table with `fields`: a record for each group that has answers, and each label."""
        shares, fields = self.shares, self.fields
        for g, c in product(np.flatnonzero(self.bases), range(len(self.labels))):
            cells: list[Any] = [
                self.groups.names[g],
                self.labels[c],
                int(self.counts[g, c]),
                int(self.bases[g]),
                shares[g, c],
            ]
            if self.corrected:
                cells += [*(end[g, c] for end in self.corrected), self.sampled[g], "corrected by a random sample"]
            else:
                cells += [None, None, None, None, "uncorrected count"]
            cells += [self.outline.parents[c]] * self.outline.nested
            if self.groups.parts and self._by_period:
                periods, groups = (part.names for part in self.groups.parts)
                cells = [groups[g % len(groups)], *cells[1:], periods[g // len(groups)]]
            yield dict(zip(fields, cells, strict=True))


def share_text(share: float) -> str:
    """With a decimal only where the share is small."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{np.nan_to_num(share):.0%}"


def check_rows(table: Table, coding: Coding) -> None:
    if len(table) != len(coding.scores):
        raise InputError(
            f"The table has {len(table):,} rows and the codes are for {len(coding.scores):,}. Code it again."
        )


def count_shares(
    coding: Coding,
    strictness: float = STRICTNESS,
    groups: Groups | None = None,
    *,
    further: bool = True,
    categories: Categories | None = None,
    sample: Mapping[int, Codes] | None = None,
    row_name: str = "rows",
) -> Shares:
    """Overall, or by `groups`. Without `further`, a row counts only for its main code, and nothing is corrected.

    `categories` adds the parents. `sample` has the right codes of rows that were drawn at random.
    """
    tally = Tally(coding, strictness, groups, further, categories, row_name)
    return tally.corrected(sample) if further and sample else tally.counted


class Tally:
    """The passes over all rows, which serve for any sample."""

    def __init__(
        self,
        coding: Coding,
        strictness: float,
        groups: Groups | None,
        further: bool,
        categories: Categories | None,
        row_name: str = "rows",
    ) -> None:
        outline, main = Outline.of(coding.labels, categories), coding.positions(strictness)
        groups, n_labels = groups or Groups(["All"], np.zeros(len(main), np.intp)), len(coding.labels)
        places, size = np.where(main <= n_labels, groups.places, -1), len(groups.names)
        coded = outline.roll_up(coding.membership(strictness) if further else main[:, None] == range(n_labels))
        counts, bases = sum_by_group(coded, places, size).astype(int), np.bincount(places[places >= 0], minlength=size)

        base = f"The base is {rows_text(bases.sum(), row_name)}, Other and repeats included."
        left_out = {
            "blanks": np.count_nonzero(main == n_labels + 1),
            "non-answers": np.count_nonzero(main > n_labels + 1),
        }
        if named := [f"{kind} ({count:,})" for kind, count in left_out.items() if count]:
            base += f" It leaves out {' and '.join(named)}."
        notes = [base, *groups.notes]
        if further:
            notes.append("Each counts for every category that it is about, so shares can add up to more than 100%.")
        if outline.nested:
            notes.append("A parent counts each row of its children once.")
        if small := [name for name, rows in zip(groups.names, bases, strict=True) if 0 < rows < SMALL_BASE]:
            notes.append(f"Read with care, as the base is under {SMALL_BASE}: {listing(small, 5)}.")
        self._coding, self._untaught = coding, np.where(coding.is_corrected, -1, places)
        self._taught = sum_by_group(coded, np.where(self._untaught < 0, places, -1), size)
        method = ALL_TAUGHT if bases.any() and (self._untaught < 0).all() else UNCORRECTED
        self.counted = Shares(outline, groups, counts, bases, method, tuple(notes), row_name=row_name)

    def corrected(self, sample: Mapping[int, Codes]) -> Shares:
        """Rows that the coder was taught count as they are. They aren't random, so the sample speaks for the rest."""
        counted, rows = self.counted, [row for row in sample if self._untaught[row] >= 0]
        if counted.method == ALL_TAUGHT:
            return counted
        if not rows or len(rows) < min(FEWEST_SAMPLED, self._totals.rows.sum()):
            short = f"The random sample has {rows_text(len(rows))} here, and a correction needs {FEWEST_SAMPLED}."
            return replace(counted, method=f"{UNCORRECTED} {short}")
        true = counted.outline.roll_up(membership_of([sample[row] for row in rows], self._coding.labels))
        rest = estimate_shares(self._totals, self._untaught[rows], self._predicted[rows], true)
        bases = np.where(counted.bases > 0, counted.bases, np.nan)[:, None]
        sampled = np.bincount(self._untaught[rows], minlength=len(bases))
        cautions = tuple(self._cautions(sampled, true.sum(axis=0)))
        method = f"The shares are corrected with a random sample of {len(rows):,} {counted.row_name}."
        method += " Ranges are 95% intervals."
        if len(rows) < min(QUOTABLE_SAMPLE, self._totals.rows.sum()):
            method += f" They are still wide: check at least {QUOTABLE_SAMPLE} before you quote a share."
        return replace(
            counted,
            method=method,
            notes=(*counted.notes, *cautions),
            cautions=cautions,
            corrected=Estimates(*((self._taught + self._totals.rows[:, None] * end) / bases for end in rest)),
            sampled=tuple(sampled.tolist()),
        )

    @cached_property
    def _predicted(self) -> np.ndarray:
        return self.counted.outline.roll_up(np.nan_to_num(self._coding.probabilities))

    @cached_property
    def _totals(self) -> Totals:
        places, size = self._untaught, len(self.counted.bases)
        return Totals(np.bincount(places[places >= 0], minlength=size), sum_by_group(self._predicted, places, size))

    def _cautions(self, by_group: np.ndarray, by_label: np.ndarray) -> Iterator[str]:
        """From the sample's rows in each group, and with each label."""
        counted, rest = self.counted, self._totals.rows
        if known := counted.bases.sum() - rest.sum():
            yield f"Taught codes count as they are ({rows_text(known)}), and are no part of the sample."
        if thin := list(compress(counted.groups.names, by_group < np.minimum(THIN_SAMPLE, rest))):
            yield (
                f"The sample has under {THIN_SAMPLE} rows of {listing(thin, 5)}: such a share leans on the whole "
                "sample's correction, and its range is wide. A larger sample or fewer groups would narrow it."
            )
        if rare := list(compress(counted.labels, by_label < THIN_SAMPLE / 2)):
            yield f"The sample has few rows about {listing(rare, 5)}: quote the range, not the share alone."
