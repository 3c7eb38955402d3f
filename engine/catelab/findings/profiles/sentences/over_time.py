"""Findings on how a category changed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from catelab.codebook.categories import OTHER
from catelab.findings.profiles.differences import (
    Rates,
    clear_peak,
    first_to_last,
)
from catelab.findings.profiles.sentences.phrases import (
    BARELY,
    Claim,
    moved,
    quoted,
    quoted_terms,
    share_in,
    the_share,
)
from catelab.findings.profiles.study import Profile, Study
from catelab.findings.profiles.wording import Wording
from catelab.findings.shares.tally import share_text
from catelab.ingest.columns.groups import SMALL_BASE, Groups


def share_change(study: Study, label: str, n_tried: int = 1) -> Claim | None:
    """It tries two claims: a rise or fall, and a peak."""
    periods, eras, at = study.breakdown.periods, study.breakdown.eras, study.labels.index(label)
    if not periods or not eras or not (gap := first_to_last(Rates.of(study.shares(eras), at), 2 * n_tried)):
        return None
    by_period = Rates.of(study.shares(periods), at)
    peak = clear_peak(by_period, 2 * n_tried) if np.count_nonzero(by_period.base >= SMALL_BASE) > 2 else None
    if gap.is_clear:
        sentence = f"{the_share(study, label)} {moved(gap, eras)}."
    else:
        ends = share_in(gap.first_share, eras, gap.first), share_in(gap.second_share, eras, gap.second)
        sentence = f"{the_share(study, label)} shows no clear rise or fall: {' and '.join(ends)}."
    if peak is None or (gap.is_clear and periods.names[peak] in (eras.names[gap.first], eras.names[gap.second])):
        return Claim(sentence, gap.strength)
    highest = f" It was highest {_during(periods, peak)}, at {share_text(by_period.value[peak])}."
    return Claim(sentence + highest, max(gap.strength, BARELY))


def subtopic_changes(study: Study, profile: Profile, ways: Sequence[bool] = (True, False)) -> Iterator[str]:
    """The one that grew most clearly, and the one that shrank most clearly."""
    if not (eras := study.breakdown.eras):
        return
    moves = {}
    for each in profile.subtopics:
        rates = study.rates(each.rows, profile.described, eras)
        if (gap := first_to_last(rates, len(profile.subtopics))) and gap.is_clear:
            moves[each.name] = gap
    within = "Among those that fit no category" if profile.label == OTHER else f"Within {quoted(profile.label)}"
    for grew in ways:
        if found := [name for name, gap in moves.items() if (gap.second_share > gap.first_share) == grew]:
            name = max(found, key=lambda name: moves[name].strength)
            yield f"{within}, the subtopic {quoted(name)} {moved(moves[name], eras)}."


def newest_words(wording: Wording | None) -> Iterator[str]:
    if wording and wording.groups and (latest := wording.groups[-1]).terms:
        yield f"Words that mark {latest.group}: {quoted_terms(latest)}."


def _during(periods: Groups, at: int) -> str:
    lead = {"day": "on", "week": "in the week of", "decade": "in the"}.get(str(periods.period), "in")
    return f"{lead} {periods.names[at]}"
