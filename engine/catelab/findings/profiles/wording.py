"""The terms that set a group's texts apart from the other groups', inside one category."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from catelab.findings.profiles.mentions import Mentions
from catelab.findings.shares.design import Design
from catelab.findings.shares.inference import sum_by_group
from catelab.findings.topics.describing import best_terms
from catelab.ingest.columns.groups import Groups
from catelab.text.corpus import Corpus

FEWEST_TEXTS, FEWEST_USES = 15, 4
TERMS_SHOWN = 6
SHUFFLES, LENGTH_STRATA = 100, 10
MOST_CHANCE = 0.05
"""The share of the listed terms that may be expected to be flukes."""
STOCK_ANSWER = 4
"""Terms. Many people give the same short answer, but a longer text that is repeated was copied, and counts once."""

LEAST_RELEVANCE = 0.05
"""Of the terms that pass, those of the category's own subject come before a group's general manner of speech."""

_Z_WITHIN = 1.645  # 5%, one-sided: the direction is known by then


class MarkedTerm(NamedTuple):
    term: str
    texts: int  # of the group, that use it
    other_texts: int  # of the other groups
    chance: float  # the false discovery rate of a list that reaches down to this term
    within_periods: bool | None  # whether it also stands out against texts of the same period; None without dates
    rows: tuple[int, ...]  # where the group uses it


class GroupWording(NamedTuple):
    group: str
    texts: int
    other_texts: int
    terms: tuple[MarkedTerm, ...]


@dataclass(frozen=True)
class Wording:
    groups: tuple[GroupWording, ...]  # empty unless two have enough texts
    too_small: tuple[str, ...]  # groups with some texts, but too few to compare

    @property
    def has_terms(self) -> bool:
        return any(group.terms for group in self.groups)


def compare_wording(
    corpus: Corpus, mentions: Mentions, groups: Groups, periods: Groups | None = None, design: Design | None = None
) -> Wording:
    """Each term is scored by Dunning's log-likelihood ratio, and judged against the scores of shuffled groups."""
    lengths = mentions.lengths
    places = np.where(mentions.is_first | ((lengths > 0) & (lengths <= STOCK_ANSWER)), groups.places[mentions.rows], -1)
    sizes = np.bincount(places[places >= 0], minlength=len(groups.names))
    compared = np.flatnonzero(sizes >= FEWEST_TEXTS)
    too_small = tuple(groups.names[at] for at in np.flatnonzero((sizes > 0) & (sizes < FEWEST_TEXTS)))
    if len(compared) < 2:
        return Wording((), too_small)
    kept = np.flatnonzero(np.isin(places, compared))
    places, sizes, rows = np.searchsorted(compared, places[kept]), sizes[compared], mentions.rows[kept]
    holds = mentions.holds[kept]
    terms = np.flatnonzero(holds.sum(axis=0) >= FEWEST_USES)
    uses = _Uses(holds[:, terms].T.tocsr(), lengths[kept], _length_strata(lengths[kept], places), len(compared))
    counts, scores = uses.scored(places)
    sources = design.sources_within(groups) if design else None
    chances = _false_discovery_rates(scores, uses, _shuffles(places, uses, rows if sources is None else sources[rows]))
    others = counts.sum(axis=0) - counts
    marked = (chances <= MOST_CHANCE) & (counts / sizes[:, None] > others / (len(rows) - sizes[:, None]))
    within = uses.within(places, periods.places[rows]) > _Z_WITHIN if periods else np.zeros(scores.shape, bool)

    def wording(at: int) -> GroupWording:
        ranking = np.zeros(len(corpus.terms))
        worth = scores[at] * mentions.relevance[terms].clip(LEAST_RELEVANCE)
        ranking[terms] = marked[at] * (worth + within[at] * worth.max(initial=0))
        found = []
        for term in best_terms(corpus, ranking, TERMS_SHOWN):
            t = int(np.searchsorted(terms, corpus.index[term]))
            users = uses.holders[[t]].indices
            figures = int(counts[at, t]), int(others[at, t]), float(chances[at, t])
            own_rows = tuple(rows[users[places[users] == at]].tolist())
            found.append(MarkedTerm(term, *figures, bool(within[at, t]) if periods else None, own_rows))
        return GroupWording(groups.names[compared[at]], int(sizes[at]), int(len(rows) - sizes[at]), tuple(found))

    return Wording(tuple(map(wording, range(len(compared)))), too_small)


@dataclass(frozen=True, eq=False)
class _Uses:
    holders: sparse.csr_array  # terms by texts
    lengths: np.ndarray  # a group that writes more uses every word more, which is no difference of wording
    strata: np.ndarray  # so a text is compared with texts of about its length
    n_groups: int

    def scored(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Groups by terms: the texts that use it, and its score, which is 0 unless they are more than expected."""
        in_group = np.eye(self.n_groups, dtype=np.float32)[places]
        written = sum_by_group(in_group * self.lengths[:, None], self.strata, self.strata.max() + 1)
        counts = (self.holders @ in_group).T
        expected = (self._by_stratum @ (written / written.sum(axis=1, keepdims=True).clip(1))).T
        scores, (g, t) = np.zeros(counts.shape), np.nonzero((counts > expected + 1e-3) & (counts >= FEWEST_USES))
        own, totals = counts[g, t], counts.sum(axis=0)[t]
        scores[g, t] = 2 * (
            xlogy(own, own / expected[g, t]) + xlogy(totals - own, (totals - own) / (totals - expected[g, t]))
        )
        return counts, scores

    @cached_property
    def _by_stratum(self) -> np.ndarray:
        return self.holders @ np.eye(self.strata.max() + 1)[self.strata]

    def within(self, places: np.ndarray, periods: np.ndarray) -> np.ndarray:
        """Groups by terms: Cochran, Mantel and Haenszel's z, which compares texts only with those of their period."""
        in_group, size = np.eye(self.n_groups)[places] * (periods >= 0)[:, None], max(1, periods.max() + 1)
        shares = sum_by_group(in_group * self.lengths[:, None], periods, size)
        share = (shares / shares.sum(axis=1, keepdims=True).clip(1))[periods] * (periods >= 0)[:, None]
        excess, variance = self.holders @ (in_group - share), self.holders @ (share * (1 - share))
        return ((excess - 0.5) / np.sqrt(variance.clip(1e-9))).T


def _length_strata(lengths: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The shortest texts are pooled until two groups have some: one group's stock answer needs a comparison too."""
    edges = np.unique(np.quantile(lengths, np.linspace(0, 1, LENGTH_STRATA + 1)[1:-1]))
    strata = np.searchsorted(edges, lengths)
    return strata.clip(np.sort([strata[places == place].min() for place in np.unique(places)])[1])


def _shuffles(places: np.ndarray, uses: _Uses, sources: np.ndarray) -> Iterator[np.ndarray]:
    """Sources trade their groups, each with all its texts, among sources whose texts are about as long."""
    _, firsts, source = np.unique(sources * uses.n_groups + places, return_index=True, return_inverse=True)
    strata, random = (np.bincount(source, uses.strata) / np.bincount(source)).round(), np.random.default_rng(0)
    in_order = places[firsts][np.argsort(strata, kind="stable")]
    for _ in range(SHUFFLES):
        yield in_order[np.argsort(np.argsort(strata + random.random(len(strata))))][source]


def _false_discovery_rates(scores: np.ndarray, uses: _Uses, shuffles: Iterable[np.ndarray]) -> np.ndarray:
    """For each score: how many are as high when the groups are shuffled, as a share of how many really are."""
    order = np.argsort(-scores, axis=None, kind="stable")
    ranked, tries = scores.ravel()[order], (uses.scored(places)[1] for places in shuffles)
    shuffled = np.sort(np.concatenate([each[each > 0] for each in tries]))
    flukes = 1 + len(shuffled) - np.searchsorted(shuffled, ranked - 1e-6)  # the one keeps a rate from being zero
    rates = np.where(ranked > 0, flukes / SHUFFLES / np.arange(1, len(ranked) + 1), 1)
    chances = np.empty(scores.size)
    chances[order] = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    return chances.reshape(scores.shape)
