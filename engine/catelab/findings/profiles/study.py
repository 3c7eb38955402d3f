"""A coded table under a breakdown, and the profile of each of its categories."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from catelab.codebook.categories import OTHER, plain
from catelab.coder.coding import STRICTNESS, Coding
from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.findings.caution import Caution
from catelab.findings.contexts import Sentence, sentence_with
from catelab.findings.profiles.breakdown import Breakdown, Choices, row_name
from catelab.findings.profiles.differences import Rates
from catelab.findings.profiles.mentions import Mentions
from catelab.findings.profiles.quotes import BEST_LENGTH, Quote, Quoter, tidied
from catelab.findings.profiles.subtopics import find_subtopics
from catelab.findings.profiles.tone import NEGATIVE, NO_CODE, POSITIVE, TONES, Tones
from catelab.findings.profiles.wording import GroupWording, Wording, compare_wording
from catelab.findings.shares.design import Cases, weight_columns
from catelab.findings.shares.tally import Shares, check_rows, count_shares
from catelab.findings.signs import Quality
from catelab.ingest.columns.closed_answers import EMPTY
from catelab.ingest.columns.groups import SMALL_BASE, Groups
from catelab.ingest.table import Table, listing
from catelab.text.clauses import Span, context_of, sentence_around, sentences_of

T = TypeVar("T")

FEWEST_PROFILED = SMALL_BASE
QUOTES, TONE_QUOTES = 3, 2
SHARED_QUOTE = 0.75
"""The worth of a quote that is about other categories too."""
COUNTS_COMPARED = (
    "Periods and groups are compared by the uncorrected counts, as the sample is too small to correct each."
)
_SENTENCES_OFFERED, _CHARACTERS_OFFERED = 8, 2000  # of a text without a clause
_SHORT_DATE = len("2024-03-31")


class Subtopic(NamedTuple):
    terms: tuple[str, ...]
    rows: np.ndarray  # among the profile's `described`
    share: float  # of those
    quote: Quote | None
    tones: np.ndarray | None  # its rows by TONES

    @property
    def name(self) -> str:
        return ", ".join(self.terms[:3])


class Side(NamedTuple):
    """What is praised, or what is faulted."""

    wording: GroupWording | None  # against the other side
    quotes: list[Quote]


class ToneProfile(NamedTuple):
    counts: np.ndarray  # rows by TONES
    praise: Side
    fault: Side


@dataclass(frozen=True, eq=False)
class Profile:
    """With too few rows it has only quotes."""

    label: str
    size: int  # rows with the code
    described: np.ndarray  # those that the subtopics and the wording come from: all, or a random sample
    quotes: list[Quote]
    subtopics: list[Subtopic] = field(default_factory=list)
    tone: ToneProfile | None = None
    by_group: Wording | None = None
    by_era: Wording | None = None

    @property
    def is_thin(self) -> bool:
        return self.size < FEWEST_PROFILED


@dataclass(frozen=True, eq=False)
class Study:
    """`table` and `coding` may be of another file than the model's. Each result is worked out once, when asked for."""

    table: Table
    coding: Coding
    model: Model
    strictness: float = STRICTNESS
    quality: Quality = field(default_factory=Quality)
    breakdown: Breakdown = field(default_factory=Breakdown)
    tones: Tones | None = None
    row_name: str = "texts"
    notes: tuple[str, ...] = ()  # for the analyst: what was asked for, and is left out
    _made: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        check_rows(self.table, self.coding)

    @classmethod
    def of(
        cls,
        table: Table,
        coding: Coding,
        model: Model,
        strictness: float,
        quality: Quality,
        choices: Choices,
        tones: Tones | None,
        groups: Groups | None = None,
        notes: Sequence[str] = (),
    ) -> Study:
        """As the user chose, in the app, on the command line or in Python. `groups` take the place of a column's."""
        breakdown, rows = Breakdown.of(table, choices, groups), choices.row_name or row_name(table)
        return cls(table, coding, model, strictness, quality, breakdown, tones, rows, (*notes, *breakdown.notes))

    @property
    def labels(self) -> list[str]:
        """Parents included, and Other last."""
        return self.shares().labels

    @property
    def ranked_labels(self) -> list[str]:
        overall = self.shares()
        return [self.labels[at] for at in overall.outline.ranked(np.nan_to_num(overall.best[0]))]

    def label_named(self, typed: str) -> str:
        if not (found := [label for label in self.labels if plain(label) == plain(typed)]):
            raise InputError(f'There is no category "{typed}". Choose one of: {listing(self.labels, 20)}.')
        return found[0]

    def shares(self, groups: Groups | None = None, further: bool = True) -> Shares:
        return self._shares(groups, further, corrected=groups is None or not self.compares_counts)

    @cached_property
    def compares_counts(self) -> bool:
        """Whether there is a sample that corrects the overall shares, but is too small for the breakdown's parts.

        Their ranges would then run from nothing to everything, and hide what the counts show.
        """
        finest = self.breakdown.cells or self.breakdown.periods or self.breakdown.groups
        if not finest or not (shares := self._shares(finest, True, corrected=True)).corrected:
            return False
        is_covered = np.array(shares.sampled) >= np.minimum(SMALL_BASE, shares.bases / 2)
        return bool(shares.bases[is_covered].sum() < shares.bases.sum() / 2)

    @property
    def method(self) -> Caution:
        """Whether the shares are corrected."""
        own = self.shares().method
        return Caution(
            " ".join([own.fact, *[COUNTS_COMPARED] * self.compares_counts]), own.removeprefix(own.fact).strip()
        )

    def rates(self, hits: np.ndarray, among: np.ndarray, groups: Groups) -> Rates:
        """By group, the share that some rows have of others."""
        is_hit, counted = np.zeros((2, len(self.table)), bool)
        is_hit[hits], counted[among] = True, True
        return Rates.counted(is_hit, Cases(groups, counted, replace(self.breakdown.design, respondents=None)))

    def tone_shares(self, label: str, rows: np.ndarray | None = None) -> np.ndarray:
        """By TONES, of the category's rows or some of them."""
        rows = self.rows_of(label) if rows is None else rows
        sums = np.bincount(cast(np.ndarray, self.tones_of(label))[rows], self._weights[rows], len(TONES))
        return sums / (sums.sum() or 1)

    @cached_property
    def notes_on_splits(self) -> list[str]:
        """Which columns were used, and which rows they leave out."""
        periods, groups, design = self.breakdown.periods, self.breakdown.groups, self.breakdown.design
        found = [*(periods.notes if periods else ()), *design.notes]
        found += [f'The groups are from "{groups.column}".', *groups.notes] if groups else []
        found += [f'Tests allow for rows with the same "{design.source_column}".'] * bool(
            design.source_column and found
        )
        offered = weight_columns(self.table) if design.weights is None else []
        return found + [
            f'The shares are unweighted, though "{name}" looks like survey weights (--weight).' for name in offered[:1]
        ]

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.ones(len(self.table)) if self.breakdown.design.weights is None else self.breakdown.design.weights

    def profile(self, label: str) -> Profile:
        return self._once(label, lambda: self._profile(label))

    def rows_of(self, label: str) -> np.ndarray:
        if label == OTHER:
            return np.flatnonzero(self.coding.positions(self.strictness) == len(self.coding.labels))
        return np.flatnonzero(self._membership[:, self._columns(label)].any(axis=1))

    def tones_of(self, label: str) -> np.ndarray | None:
        """For every row. Other has no clause to judge."""
        return self.tones.of(self._columns(label)) if self.tones and label != OTHER else None

    def tone_counts(self) -> dict[str, np.ndarray]:
        """Rows by TONES, for each category with enough of them, the largest first."""
        return self._once(TONES, self._tone_counts)

    def _tone_counts(self) -> dict[str, np.ndarray]:
        tones = {
            label: own[own != NO_CODE] for label in self.ranked_labels if (own := self.tones_of(label)) is not None
        }
        return {
            label: np.bincount(own, minlength=len(TONES)) for label, own in tones.items() if len(own) >= FEWEST_PROFILED
        }

    def sentences(self, term: str, rows: tuple[int, ...], count: int) -> list[Sentence]:
        """Different ones with the term, from these rows."""
        return self._once((term, rows, count), lambda: self._sentences(term, rows, count))

    def _sentences(self, term: str, rows: tuple[int, ...], count: int) -> list[Sentence]:
        found: dict[str, Sentence] = {}
        for row in rows[: 4 * count]:
            if len(found) < count and (sentence := sentence_with(term, row, self._text(row))):
                found.setdefault(sentence.text, sentence)
        return list(found.values())

    def source(self, row: int) -> str:
        """The row's date and group."""
        periods, groups = self.breakdown.periods, self.breakdown.groups
        names = [each.names[each.places[row]] if each and each.places[row] >= 0 else "" for each in (periods, groups)]
        if periods and names[0] and len(cell := self.table.data[periods.column][row].as_py().strip()) <= _SHORT_DATE:
            names[0] = cell if not cell.isdigit() or len(cell) == 4 else names[0]
        return ", ".join(name for name in names if name not in ("", EMPTY))

    def passage(self, row: int, label: str) -> tuple[str, Span | None]:
        """The row's text, and where the clause is that earned it the code."""
        text = self._text(row)
        return text, self._clause(self.coding.spans(row, text, self.strictness), label)

    def _shares(self, groups: Groups | None, further: bool, corrected: bool) -> Shares:
        given: dict[str, Any] = {"further": further, "categories": self.coding.codebook, "row_name": self.row_name}
        given |= {"sample": self.quality.sample if corrected else None, "design": self.breakdown.design}
        key = groups, further, corrected
        return self._once(key, lambda: count_shares(self.coding, self.strictness, groups, **given))

    def _profile(self, label: str) -> Profile:
        rows, columns, corpus = self.rows_of(label), self._columns(label), self.model.corpus
        if not len(rows):
            return Profile(label, 0, rows, [])
        has_others = np.delete(self._membership, columns, axis=1).sum(axis=1)
        mentions = Mentions.of(self.model, rows, lambda r: self._said(r, label) if has_others[r] else self._text(r))
        chances = self.shares().outline.roll_up(np.nan_to_num(self.coding.probabilities[mentions.rows]))
        sure = np.where(self.coding.is_corrected[mentions.rows], 1, chances[:, self.labels.index(label)])
        sure *= np.where(has_others[mentions.rows], SHARED_QUOTE, 1)
        periods, groups, eras = self.breakdown.periods, self.breakdown.groups, self.breakdown.eras
        voices = [each.places[mentions.rows] for each in (groups, eras) if each]
        quoter = Quoter(self.model, mentions, sure, voices, cache(lambda row: self._quotable(row, label)))
        quotes = quoter.pick(np.arange(len(mentions.rows)), QUOTES)
        if len(rows) < FEWEST_PROFILED:
            return Profile(label, len(rows), mentions.rows, quotes)

        design = self.breakdown.design
        tones, specific, subtopics = self.tones_of(label), mentions.specific(self.model, plain(label)), []
        for terms, members in find_subtopics(self.model, specific):
            own, quote = mentions.rows[members], next(iter(quoter.pick(members, 1, terms)), None)
            counts = None if tones is None else np.bincount(tones[own], minlength=len(TONES))
            subtopics.append(
                Subtopic(
                    terms,
                    own,
                    float(self._weights[own].sum() / (self._weights[mentions.rows].sum() or 1)),
                    quote,
                    counts,
                )
            )
        return Profile(
            label,
            len(rows),
            mentions.rows,
            quotes,
            subtopics,
            self._tone_profile(label, specific, quoter),
            compare_wording(corpus, mentions, groups, periods, design) if groups else None,
            compare_wording(corpus, mentions, eras, design=design) if eras else None,
        )

    def _tone_profile(self, label: str, mentions: Mentions, quoter: Quoter) -> ToneProfile | None:
        if not self.tones or (tones := self.tones_of(label)) is None:
            return None
        sides = Groups(["positive", "negative"], np.select([tones == POSITIVE, tones == NEGATIVE], [0, 1], -1))
        wordings = compare_wording(self.model.corpus, mentions, sides, design=self.breakdown.design).groups or (
            None,
            None,
        )
        certainty = self.tones.certainty[mentions.rows][:, self._columns(label)].max(axis=1)
        is_sure = self.tones.is_sure[mentions.rows][:, self._columns(label)].any(axis=1)
        quotable = np.where(is_sure, sides.places[mentions.rows], -1)
        praise, fault = (
            Side(wording, quoter.pick(np.flatnonzero(quotable == at), TONE_QUOTES, merit=certainty**4))
            for at, wording in enumerate(wordings)
        )
        return ToneProfile(self.tone_counts()[label], praise, fault)

    def _said(self, row: int, label: str) -> str:
        """Of a row that is about other things too, only what goes with this code's clause."""
        spans = self.coding.spans(row, text := self._text(row), self.strictness)
        clause = self._clause(spans, label)
        return text[slice(*context_of(text, clause, spans.values()))] if clause else text

    def _quotable(self, row: int, label: str) -> list[Quote]:
        text, clause = self.passage(row, label)
        if len(text) <= BEST_LENGTH:
            offered = [text]
        elif clause:
            offered = [text[slice(*sentence_around(text, clause))]]
        else:
            offered = sentences_of(text[:_CHARACTERS_OFFERED])[:_SENTENCES_OFFERED] or [text]
        return [Quote(row, tidied(each), self.source(row)) for each in offered]

    def _clause(self, spans: dict[str, Span], label: str) -> Span | None:
        return next(filter(None, (spans.get(self.coding.labels[at]) for at in self._columns(label))), None)

    def _columns(self, label: str) -> list[int]:
        """The positions among the coded labels of the category, or of a parent's children. Other has none."""
        return [] if label == OTHER else self.shares().outline.members[self.labels.index(label)]

    def _text(self, row: int) -> str:
        return self.table.texts([row])[0]

    @cached_property
    def _membership(self) -> np.ndarray:
        return self.coding.membership(self.strictness)

    def _once(self, key: Hashable, make: Callable[[], T]) -> T:
        return self._made[key] if key in self._made else self._made.setdefault(key, make())
