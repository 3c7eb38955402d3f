"""Each category's share of the answers: counted from the codes, and corrected if there is a random sample."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, product
from typing import Any

import numpy as np

from catelab.codebook.categories import BLANK, NON_ANSWER, NOTHING, OTHER, Categories
from catelab.coder.coding import STRICTNESS, Coding
from catelab.coder.labels import Codes
from catelab.errors import InputError
from catelab.findings.caution import Caution
from catelab.findings.shares.design import Cases, Design
from catelab.findings.shares.inference import Estimates, Totals, estimate_shares, sum_by_group, wilson
from catelab.findings.shares.outline import Outline, membership_of
from catelab.ingest.columns.groups import SMALL_BASE, Groups
from catelab.ingest.table import Table, listing, rows_text

FEWEST_SAMPLED = 20
"""A smaller sample would add more noise to the shares than it took error away."""

QUOTABLE_SAMPLE = 100
"""With fewer rows, a range can be over 20 points wide."""

THIN_SAMPLE = 10
UNCORRECTED = Caution("The shares are uncorrected: they count the codes, mistakes and all, and can be far off.")
ALL_TAUGHT = Caution("Every row has the analyst's own codes, so the counts need no correction.")


@dataclass(frozen=True, eq=False)
class Shares:
    PERCENTS = ("share", "corrected_share", "low", "high")  # of `fields`

    outline: Outline
    groups: Groups
    cases: Cases
    has: np.ndarray  # cases by labels: whether it has the code
    says_nothing: np.ndarray  # by case: it answers "no" or "nothing", and so is in the base without any code
    method: Caution  # whether the shares are corrected, and how
    notes: tuple[str, ...]  # what the bases leave out, and what to read with care
    corrected: Estimates | None = None
    sampled: tuple[int, ...] = ()  # by group: its rows in the sample
    row_name: str = "rows"
    cautions: tuple[str, ...] = ()  # those of the notes that are about the sample

    @property
    def labels(self) -> list[str]:
        return self.outline.labels

    @property
    def bases(self) -> np.ndarray:
        """By group: its rows that hold an answer."""
        return self.cases.bases

    @cached_property
    def counts(self) -> np.ndarray:
        """Groups by labels: the rows that have the code."""
        return self.cases.counts(self.has)

    @cached_property
    def shares(self) -> np.ndarray:
        """As counted: groups by labels, from 0 to 1; NaN for a group without answers."""
        return self.cases.shares(self.has)

    @cached_property
    def sizes(self) -> np.ndarray:
        """Groups by labels: the independent rows that the base is worth."""
        return self.cases.sizes(self.has)

    @cached_property
    def nothing(self) -> Shares | None:
        """With the one label NOTHING, if any row answers so. Those need no correction."""
        if not self.says_nothing.any():
            return None
        outline, has = Outline([NOTHING], [0], [None], []), self.says_nothing[:, None]
        return replace(self, outline=outline, has=has, says_nothing=np.zeros(len(has), bool), corrected=None)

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
        return f"The shares add up to {total:.0%}, as some {self.row_name} mention several categories."

    @cached_property
    def ranges(self) -> Estimates:
        """The corrected shares' intervals or, without a sample, the room that chance alone leaves around a count."""
        if self.corrected:
            return self.corrected
        low, high = wilson(self.shares, self.sizes)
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
            *["effective_base"] * self.cases.is_weighted,
            *["period"] * self._by_period,
        ]

    @property
    def _by_period(self) -> bool:
        return bool(self.groups.parts and self.groups.parts[0].period)

    def records(self) -> Iterator[dict[str, str | float | None]]:
        """For a table with `fields`: a record for each group that has answers, and each label."""
        fields = self.fields
        for g, own, c in self.lines():
            cells: list[Any] = [self.groups.names[g], own.labels[c], int(own.counts[g, c]), int(self.bases[g])]
            if own.corrected:
                ends = (end[g, c] for end in own.corrected)
                cells += [own.shares[g, c], *ends, self.sampled[g], "corrected by a random sample"]
            else:
                cells += [
                    own.shares[g, c],
                    None,
                    None,
                    None,
                    None,
                    "uncorrected count" + ", weighted" * self.cases.is_weighted,
                ]
            cells += [own.outline.parents[c]] * self.outline.nested
            cells += [round(float(self.cases.effective_bases[g]), 1)] * self.cases.is_weighted
            if self.groups.parts and self._by_period:
                periods, groups = (part.names for part in self.groups.parts)
                cells = [groups[g % len(groups)], *cells[1:], periods[g // len(groups)]]
            yield dict(zip(fields, cells, strict=True))

    def lines(self) -> Iterator[tuple[int, Shares, int]]:
        """For each record its group, the shares that hold it, and its label's position there."""
        for group, own in product(np.flatnonzero(self.bases).tolist(), filter(None, (self, self.nothing))):
            yield from ((group, own, at) for at in range(len(own.labels)))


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
    design: Design | None = None,
) -> Shares:
    """Overall, or by `groups`. Without `further`, a row counts only for its main code, and nothing is corrected.

    `categories` adds the parents. `sample` has the right codes of rows that were drawn at random.
    """
    tally = Tally(coding, strictness, groups, further, categories, row_name, design)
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
        design: Design | None = None,
    ) -> None:
        outline, main = Outline.of(coding.labels, categories), coding.positions(strictness)
        groups, at, design = groups or Groups.whole(len(main)), coding.codes.index, design or Design()
        cases = Cases(groups, main <= at(NOTHING), design)
        has = outline.roll_up(coding.membership(strictness) if further else main[:, None] == range(at(OTHER)))
        has[main == at(NOTHING)] = False
        has = cases.of(has)
        has[:, -1] &= ~has[:, :-1].any(axis=1)  # a respondent is Other only if none of their answers has a category
        says_nothing = has.sum(axis=1) == 0

        units = cases.rows if design.respondents is None else design.respondents[cases.rows]
        row_name = row_name if design.respondents is None else "respondents"
        base = f"The base is {rows_text(np.count_nonzero(np.bincount(units)), row_name)}, Other and repeats included."
        left_out = {"blanks": np.sum(main == at(BLANK)), "non-answers": np.sum(main == at(NON_ANSWER))}
        if named := [f"{kind} ({count:,})" for kind, count in left_out.items() if count]:
            base += f" It leaves out {' and '.join(named)}."
        notes = [" ".join([base, *design.notes]), *groups.notes]
        if further:
            notes.append("Each counts for every category that it is about, so shares can add up to more than 100%.")
        if outline.nested:
            notes.append("A parent counts each row of its children once.")
        if small := [name for name, rows in zip(groups.names, cases.bases, strict=True) if 0 < rows < SMALL_BASE]:
            notes.append(f"Read with care, as the base is under {SMALL_BASE}: {listing(small, 5)}.")
        self._coding, self._cases = coding, cases
        self._is_open = ~(coding.is_corrected[cases.rows] | says_nothing)  # by case: the coder may be wrong about it
        method = ALL_TAUGHT if cases.bases.any() and not self._is_open.any() else UNCORRECTED
        self.counted = Shares(outline, groups, cases, has, says_nothing, method, tuple(notes), row_name=row_name)

    def corrected(self, sample: Mapping[int, Codes]) -> Shares:
        """Rows that the coder was taught count as they are. They aren't random, so the sample speaks for the rest."""
        counted, cases = self.counted, self._cases
        if counted.method == ALL_TAUGHT:
            return counted
        if cases.joins_answers:
            return replace(
                counted, method=Caution(UNCORRECTED, "The sample is of answers, and corrects the shares by question.")
            )
        drawn = np.flatnonzero(self._is_open & np.isin(cases.rows, list(sample)))
        rows, places = cases.rows[drawn].tolist(), cases.places[drawn]
        size, is_whole = len(set(rows)), len(drawn) == self._is_open.sum()
        if not rows or (size < FEWEST_SAMPLED and not is_whole):
            short = f"The random sample has {rows_text(size)} here, and a correction needs {FEWEST_SAMPLED}."
            return replace(counted, method=Caution(UNCORRECTED, short))
        true = counted.outline.roll_up(membership_of([sample[row] for row in rows], self._coding.labels))
        rest = estimate_shares(self._totals, places, self._predicted[drawn], true, cases.weights[drawn])
        totals = np.where(cases.totals > 0, cases.totals, np.nan)[:, None]
        sampled = np.bincount(places, minlength=cases.n_groups)
        cautions = tuple(self._cautions(sampled, true.sum(axis=0)))
        method = f"The shares are corrected with a random sample of {size:,} {counted.row_name}."
        wide = f"They are still wide: check at least {QUOTABLE_SAMPLE} before you quote a share."
        return replace(
            counted,
            method=Caution(f"{method} Ranges are 95% intervals.", wide * (size < QUOTABLE_SAMPLE and not is_whole)),
            notes=(*counted.notes, *cautions),
            cautions=cautions,
            corrected=Estimates(*((self._known + self._totals.rows[:, None] * end) / totals for end in rest)),
            sampled=tuple(sampled.tolist()),
        )

    @cached_property
    def _predicted(self) -> np.ndarray:
        return self.counted.outline.roll_up(np.nan_to_num(self._coding.probabilities))[self._cases.rows]

    @cached_property
    def _known(self) -> np.ndarray:
        return self._sum(self.counted.has, ~self._is_open)

    @cached_property
    def _totals(self) -> Totals:
        return Totals(self._sum(np.ones(len(self._is_open)), self._is_open), self._sum(self._predicted, self._is_open))

    def _sum(self, by_case: np.ndarray, among: np.ndarray) -> np.ndarray:
        cases = self._cases
        return sum_by_group(by_case, np.where(among, cases.places, -1), cases.n_groups, cases.weights)

    def _cautions(self, by_group: np.ndarray, by_label: np.ndarray) -> Iterator[str]:
        """From the sample's rows in each group, and with each label."""
        counted, cases = self.counted, self._cases
        if known := np.count_nonzero(self._coding.is_corrected[np.unique(cases.rows)]):
            yield f"Taught codes count as they are ({rows_text(known)}), and are no part of the sample."
        rest = np.bincount(cases.places[self._is_open], minlength=cases.n_groups)
        if thin := list(compress(counted.groups.names, by_group < np.minimum(THIN_SAMPLE, rest))):
            yield (
                f"The sample has under {THIN_SAMPLE} rows of {listing(thin, 5)}: such a share leans on the whole "
                "sample's correction, and its range is wide."
            )
        if rare := list(compress(counted.labels, by_label < THIN_SAMPLE / 2)):
            yield f"The sample has few rows about {listing(rare, 5)}, so the range says more than the share."
