"""Findings on what is liked and disliked."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from catelab.analysis.coding.groups import SMALL_BASE, Groups
from catelab.analysis.coding.shares import share_text
from catelab.analysis.profiles.differences import (
    Rates,
    first_to_last,
    gaps,
)
from catelab.analysis.profiles.findings.phrases import (
    MOST_NAMED,
    moved,
    quoted,
    quoted_terms,
)
from catelab.analysis.profiles.study import Profile, Study
from catelab.analysis.profiles.tone import NEGATIVE, POSITIVE

TONE_TERMS = 4


def liking(study: Study) -> Iterator[str]:
    """The categories with most complaints, each with what is praised and faulted."""
    counts = study.tone_counts()
    for label in sorted(counts, key=lambda label: -counts[label][NEGATIVE])[:MOST_NAMED]:
        yield " ".join([*tone_balance(study, study.profile(label)), *tone_differences(study, label)])


def tone_balance(study: Study, profile: Profile) -> Iterator[str]:
    if not (tone := profile.tone):
        return
    positive, negative = (share_text(tone.counts[each] / profile.size) for each in (POSITIVE, NEGATIVE))
    yield f"On {quoted(profile.label)}, {positive} of the {study.row_name} are positive and {negative} negative."
    for kind, side in ("Praise", tone.praise), ("Complaints", tone.fault):
        if side.wording and side.wording.terms:
            yield f"{kind} {'says' if side is tone.praise else 'say'} {quoted_terms(side.wording, TONE_TERMS)}."


def worst_subtopic(profile: Profile) -> Iterator[str]:
    fair = (each for each in profile.subtopics if len(each.rows) >= SMALL_BASE)
    shares = {each.name: each.tones[NEGATIVE] / len(each.rows) for each in fair if each.tones is not None}
    if len(shares) > 1 and max(shares.values()) > 0:
        worst = max(shares, key=shares.__getitem__)
        yield f"The most negative subtopic is {quoted(worst)}, at {share_text(shares[worst])}."


def tone_differences(study: Study, label: str) -> Iterator[str]:
    if (tones := study.tones_of(label)) is None:
        return

    def negative(groups: Groups) -> Rates:
        return Rates.counted(tones == NEGATIVE, np.where(tones >= 0, groups.places, -1), len(groups.names))

    if (groups := study.breakdown.groups) and (found := gaps(negative(groups))) and (gap := found[0]).is_clear:
        yield (
            f"The negative share is higher for {groups.names[gap.first]} ({share_text(gap.first_share)}) than for "
            f"{groups.names[gap.second]} ({share_text(gap.second_share)})."
        )
    if (eras := study.breakdown.eras) and (move := first_to_last(negative(eras))) and move.is_clear:
        yield f"The negative share {moved(move, eras)}."
