"""Findings on what is liked and disliked."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from catelab.findings.profiles.differences import (
    clear_peak,
    first_to_last,
    gaps,
)
from catelab.findings.profiles.sentences.phrases import (
    MOST_NAMED,
    highest_beside,
    moved,
    quoted,
    quoted_terms,
)
from catelab.findings.profiles.study import Profile, Study
from catelab.findings.profiles.tone import NEGATIVE, POSITIVE
from catelab.findings.shares.tally import share_text
from catelab.ingest.columns.groups import Groups

TONE_TERMS = 4


def liking(study: Study) -> Iterator[str]:
    """The categories with most complaints, each with what is praised and faulted."""
    counts = study.tone_counts()
    for label in sorted(counts, key=lambda label: -counts[label][NEGATIVE])[:MOST_NAMED]:
        yield " ".join(
            [*tone_balance(study, study.profile(label)), *tone_differences(study, label, min(len(counts), MOST_NAMED))]
        )


def tone_balance(study: Study, profile: Profile) -> Iterator[str]:
    if not (tone := profile.tone):
        return
    positive, negative = (share_text(study.tone_shares(profile.label)[each]) for each in (POSITIVE, NEGATIVE))
    yield f"On {quoted(profile.label)}, {positive} of the {study.row_name} are positive and {negative} negative."
    for kind, side in ("Praise", tone.praise), ("Complaints", tone.fault):
        if side.wording and side.wording.terms:
            yield f"{kind} {'says' if side is tone.praise else 'say'} {quoted_terms(side.wording, TONE_TERMS)}."


def worst_subtopic(study: Study, profile: Profile) -> Iterator[str]:
    """If it is clearly more negative than the others together."""
    if (tones := study.tones_of(profile.label)) is None or not profile.subtopics:
        return
    places = np.full(len(tones), -1)
    for at, each in enumerate(profile.subtopics):
        places[each.rows] = at
    subtopics = Groups([each.name for each in profile.subtopics], places)
    if (worst := clear_peak(rates := study.rates(tones == NEGATIVE, tones >= 0, subtopics))) is not None:
        yield f"The most negative subtopic is {quoted(subtopics.names[worst])}, at {share_text(rates.value[worst])}."


def tone_differences(study: Study, label: str, n_tried: int = 1) -> Iterator[str]:
    if (tones := study.tones_of(label)) is None:
        return
    negative, groups, eras = (
        partial(study.rates, tones == NEGATIVE, tones >= 0),
        study.breakdown.groups,
        study.breakdown.eras,
    )
    found = gaps(negative(groups), n_tried) if groups else []
    if groups and (gap := next((each for each in found if each.is_clear), None)):
        yield (
            f"The negative share is higher for {groups.names[gap.first]} ({share_text(gap.first_share)}) than for "
            f"{groups.names[gap.second]} ({share_text(gap.second_share)}).{highest_beside(gap, found[0], groups)}"
        )
    if eras and (move := first_to_last(negative(eras), n_tried)) and move.is_clear:
        yield f"The negative share {moved(move, eras)}."
