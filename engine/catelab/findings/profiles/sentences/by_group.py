"""Findings on who differs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from catelab.findings.profiles.differences import (
    FEWEST_PERIODS,
    LEVEL,
    Gap,
    Rates,
    gap_between,
    gap_within_periods,
    gaps,
)
from catelab.findings.profiles.sentences.phrases import (
    BARELY,
    TERMS_NAMED,
    Claim,
    highest_beside,
    quoted,
    quoted_terms,
    the_share,
)
from catelab.findings.profiles.study import Profile, Study
from catelab.findings.profiles.wording import Wording
from catelab.findings.shares.tally import share_text
from catelab.ingest.columns.groups import SMALL_BASE, Groups


def group_gap(study: Study, label: str, n_tried: int = 1) -> Claim | None:
    """A clear gap that time doesn't explain, or else how the two largest groups compare. It names the highest group."""
    groups, periods, cells = study.breakdown.groups, study.breakdown.periods, study.breakdown.cells
    at = study.labels.index(label)
    if not groups or not (found := gaps(rates := Rates.of(study.shares(groups), at), n_tried)):
        return None

    def within(gap: Gap) -> Gap | None:
        if not cells:
            return None
        return gap_within_periods(Rates.of(study.shares(cells), at), len(groups.names), gap.first, gap.second)

    def lasts(gap: Gap) -> bool:
        own, needed = within(gap), min(FEWEST_PERIODS, len(periods.names)) if periods else 0
        return not periods or bool(own and own.is_clear and own.periods >= needed)

    largest = max(found, key=lambda gap: rates.base[gap.first] + rates.base[gap.second])
    gap = next((gap for gap in found if gap.is_clear and lasts(gap)), largest)
    claim = _gap_claim(the_share(study, label), groups, periods, gap, within(gap))
    return claim._replace(sentence=claim.sentence + highest_beside(gap, found[0], groups))


def _gap_claim(subject: str, groups: Groups, periods: Groups | None, gap: Gap, fair: Gap | None) -> Claim:
    """`fair` is the gap within periods."""
    higher = f"{groups.names[gap.first]} ({share_text(gap.first_share)})"
    lower = f"{groups.names[gap.second]} ({share_text(gap.second_share)})"
    if not gap.is_clear:
        return Claim(f"{subject} does not differ clearly between {higher} and {lower}.", 0)
    sentence = f"{subject} is higher for {higher} than for {lower}"
    if not periods:
        return Claim(f"{sentence}.", gap.strength)
    same = f"within the same {periods.period}"
    if not fair:
        return Claim(f"{sentence}, but they can't be compared {same}, so this may be a matter of time.", BARELY)
    figures = f"({share_text(fair.first_share)} against {share_text(fair.second_share)})"
    if not fair.is_clear:
        return Claim(f"{sentence}, but {same} the gap is not clear {figures}.", BARELY)
    if fair.first_share < fair.second_share:
        return Claim(f"{sentence}, but {same} it is the other way round {figures}.", gap.strength)
    return Claim(f"{sentence}, and also {same} {figures}.", gap.strength)


def latest_group_gap(study: Study, label: str) -> Iterator[str]:
    """How the two largest groups of the last era compare within its periods, if they differ."""
    breakdown = study.breakdown
    periods, eras, groups, cells = breakdown.periods, breakdown.eras, breakdown.groups, breakdown.cells
    if not (periods and eras and groups and cells) or eras is periods or len(groups.names) < 2:
        return
    rates, size = Rates.of(study.shares(cells), study.labels.index(label)), len(groups.names)
    is_late = np.arange(len(rates.base)) // size >= periods.places[eras.places == len(eras.names) - 1].min()
    rates = rates._replace(base=rates.base * is_late)
    first, second = np.argsort(-rates.base.reshape(-1, size).sum(axis=0), kind="stable")[:2].tolist()
    if (gap := gap_within_periods(rates, size, first, second, LEVEL)) and gap.is_clear:
        higher, lower = sorted([(gap.first_share, first), (gap.second_share, second)], reverse=True)
        named = [f"{groups.names[group]} ({share_text(share)})" for share, group in (higher, lower)]
        same = f"within the same {periods.period}"
        yield f"Lately ({eras.names[-1]}), {same}, it is higher for {named[0]} than for {named[1]}."


def subtopic_gap(study: Study, profile: Profile) -> Iterator[str]:
    """The one that the two largest groups differ on most clearly, unless time explains that."""
    groups, cells = study.breakdown.groups, study.breakdown.cells
    if not groups or len(groups.names) < 2:
        return
    found, size = {}, len(groups.names)
    for each in profile.subtopics:
        rates = study.rates(each.rows, profile.described, groups)
        largest = np.argsort(-rates.base, kind="stable")[:2]
        first, second = sorted(largest.tolist(), key=lambda group: -rates.value[group])
        gap = gap_between(rates, first, second, len(profile.subtopics))
        if not gap.is_clear or rates.base[largest].min() < SMALL_BASE:
            continue
        if cells:
            by_cell = study.rates(each.rows, profile.described, cells)
            fair = gap_within_periods(by_cell, size, first, second)
            if not (fair and fair.is_clear and fair.first_share > fair.second_share):
                continue
        found[each.name] = gap
    if found:
        name, gap = max(found.items(), key=lambda pair: pair[1].strength)
        yield (
            f"The subtopic {quoted(name)} makes up more of it for {groups.names[gap.first]} "
            f"({share_text(gap.first_share)}) than for {groups.names[gap.second]} ({share_text(gap.second_share)})."
        )


def group_words(wording: Wording | None) -> Iterator[str]:
    """Only those that time alone doesn't explain."""
    if not wording or not wording.groups:
        return
    ranked = sorted(wording.groups, key=lambda group: -group.texts)
    largest = [group for group in ranked if group.texts >= ranked[1].texts / 4]
    own = [group._replace(terms=tuple(t for t in group.terms if t.within_periods is not False)) for group in largest]
    if marked := [f"{group.group}: {quoted_terms(group)}" for group in own if group.terms][:TERMS_NAMED]:
        yield from (f"Words that mark {each}." for each in marked)
    elif any(group.terms for group in largest):
        yield "The groups use different words, but none stands out once they are compared within the same period."
    else:
        yield "No word sets one group apart by more than chance."
