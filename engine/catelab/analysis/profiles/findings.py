"""A study in plain sentences. A difference is claimed only if `differences` finds it clear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from catelab.analysis.coding.groups import SMALL_BASE, Groups
from catelab.analysis.coding.shares import share_text
from catelab.analysis.profiles.differences import (
    FEWEST_PERIODS,
    LEVEL,
    Gap,
    Rates,
    clear_peak,
    gap_between,
    gap_within_periods,
    gaps,
)
from catelab.analysis.profiles.study import FEWEST_PROFILED, Profile, Study
from catelab.analysis.profiles.tone import NEGATIVE, POSITIVE
from catelab.analysis.profiles.wording import GroupWording, Wording
from catelab.text.categories.codebook import OTHER

HOW_MUCH, CHANGE, WHO, TONE, SAID, NEW = (
    "How much",
    "How it changed",
    "Who differs",
    "Liked and disliked",
    "What is said",
    "What is new",
)
MOST_NAMED = 5  # categories in one finding of the summary
_TERMS_NAMED, _TONE_TERMS = 3, 4
_BARELY = 1.01  # the strength of a claim that is worth making only after the others


class Finding(NamedTuple):
    topic: str
    sentences: tuple[str, ...]


class _Claim(NamedTuple):
    sentence: str
    strength: float  # over 1 if it claims a difference


def summary(study: Study) -> list[Finding]:
    """Of all categories together, the clearest differences first."""
    labels = [label for label in study.ranked_labels[:-1] if len(study.rows_of(label)) >= FEWEST_PROFILED]
    other = study.profile(OTHER)
    return _findings(
        (HOW_MUCH, _sizes(study, labels)),
        (CHANGE, _clearest([_change(study, label) for label in labels], "No category's share changed clearly.")),
        (
            WHO,
            _clearest(
                [_who(study, label) for label in labels], "No category's share shows a clear gap between groups."
            ),
        ),
        (TONE, _liking(study)),
        (NEW, [*_subtopics(study, other), *_subtopic_changes(study, other, (True,))]),
    )


def findings_of(study: Study, label: str) -> list[Finding]:
    profile = study.profile(label)
    if profile.is_thin:
        few = f"{_name(label)} has too few {study.row_name} to describe"
        return [Finding(HOW_MUCH, (f"{few}: {profile.size}, where {FEWEST_PROFILED} are needed.",))]
    verb = "fit no category" if label == OTHER else f"are about {_name(label)}"
    size = f"Of the {study.shares().bases[0]:,} {study.row_name}, {_share(study, label)} {verb}."
    change, who = ([claim.sentence] if claim else [] for claim in (_change(study, label), _who(study, label)))
    return _findings(
        (HOW_MUCH, [size]),
        (NEW if label == OTHER else SAID, _subtopics(study, profile)),
        (CHANGE, [*change, *_subtopic_changes(study, profile), *_newest_words(profile.by_era)]),
        (WHO, [*who, *_lately(study, label), *_subtopics_by_group(study, profile), *_group_words(profile.by_group)]),
        (TONE, [*_tone(study, profile), *_worst_subtopic(profile), *_tone_differences(study, label)]),
    )


def _findings(*found: tuple[str, Sequence[str] | Iterator[str]]) -> list[Finding]:
    return [finding for topic, sentences in found if (finding := Finding(topic, tuple(sentences))).sentences]


def _sizes(study: Study, labels: list[str]) -> Iterator[str]:
    overall = study.shares()
    tops = [label for label in labels if not overall.outline.depths[study.labels.index(label)]]
    if tops:
        first, *rest = tops[:MOST_NAMED]
        others = [f"{_name(label)} at {_share(study, label)}" for label in rest]
        then = f", followed by {_listed(others)}" if rest else ""
        yield (
            f"Of the {overall.bases[0]:,} {study.row_name}, {_share(study, first)} are about {_name(first)}{then}. "
            f"Another {_share(study, OTHER)} fit no category. {overall.overlap}"
        ).strip()
    if thin := [_name(label) for label in study.ranked_labels[:-1] if label not in labels]:
        named = _listed(thin) if len(thin) <= MOST_NAMED else f"{len(thin)} categories"
        yield f"There are too few {study.row_name} about {named} to say more."


def _clearest(claims: list[_Claim | None], none: str) -> list[str]:
    ranked = sorted(filter(None, claims), key=lambda claim: -claim.strength)
    return [claim.sentence for claim in ranked[:MOST_NAMED] if claim.strength > 1] or [none] * bool(ranked)


def _change(study: Study, label: str) -> _Claim | None:
    periods, eras, at = study.breakdown.periods, study.breakdown.eras, study.labels.index(label)
    if not periods or not eras or not (gap := _first_to_last(Rates.of(study.shares(eras), at))):
        return None
    by_period = Rates.of(study.shares(periods), at)
    peak = clear_peak(by_period)
    if gap.is_clear:
        sentence = f"{_the_share(study, label)} {_moved(gap, eras)}."
    else:
        ends = _share_in(gap.first_share, eras, gap.first), _share_in(gap.second_share, eras, gap.second)
        sentence = f"{_the_share(study, label)} shows no clear rise or fall: {' and '.join(ends)}."
    if peak is None or (gap.is_clear and periods.names[peak] in (eras.names[gap.first], eras.names[gap.second])):
        return _Claim(sentence, gap.strength)
    highest = f" It was highest {_during(periods, peak)}, at {share_text(by_period.value[peak])}."
    return _Claim(sentence + highest, max(gap.strength, _BARELY))


def _who(study: Study, label: str) -> _Claim | None:
    """The clearest gap that time doesn't explain, or else how the two largest groups compare."""
    groups, periods, cells = study.breakdown.groups, study.breakdown.periods, study.breakdown.cells
    at = study.labels.index(label)
    if not groups or not (found := gaps(rates := Rates.of(study.shares(groups), at))):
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
    higher = f"{groups.names[gap.first]} ({share_text(gap.first_share)})"
    lower = f"{groups.names[gap.second]} ({share_text(gap.second_share)})"
    if not gap.is_clear:
        return _Claim(f"{_the_share(study, label)} does not differ clearly between {higher} and {lower}.", 0)
    sentence = f"{_the_share(study, label)} is higher for {higher} than for {lower}"
    if not periods:
        return _Claim(f"{sentence}.", gap.strength)
    same = f"within the same {periods.period}"
    if not (fair := within(gap)):
        return _Claim(f"{sentence}, but they can't be compared {same}, so this may be a matter of time.", _BARELY)
    figures = f"({share_text(fair.first_share)} against {share_text(fair.second_share)})"
    if not fair.is_clear:
        return _Claim(f"{sentence}, but {same} the gap is not clear {figures}.", _BARELY)
    if fair.first_share < fair.second_share:
        return _Claim(f"{sentence}, but {same} it is the other way round {figures}.", gap.strength)
    return _Claim(f"{sentence}, and also {same} {figures}.", gap.strength)


def _lately(study: Study, label: str) -> Iterator[str]:
    """How the two largest groups of the last era compare within its periods, if they differ."""
    periods, eras, groups, cells = (getattr(study.breakdown, name) for name in ("periods", "eras", "groups", "cells"))
    if not cells or len(groups.names) < 2:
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


def _subtopics(study: Study, profile: Profile) -> Iterator[str]:
    if named := [f"{_name(each.name)} ({share_text(each.share)})" for each in profile.subtopics[:_TERMS_NAMED]]:
        where = f"Among the {study.row_name} that fit no category, the" if profile.label == OTHER else "Its"
        yield f"{where} largest {'subtopics are' if len(named) > 1 else 'subtopic is'} {_listed(named)}."


def _subtopic_changes(study: Study, profile: Profile, ways: Sequence[bool] = (True, False)) -> Iterator[str]:
    """The one that grew most clearly, and the one that shrank most clearly."""
    if not (eras := study.breakdown.eras):
        return
    places, moves = eras.places[profile.described], {}
    for each in profile.subtopics:
        rates = Rates.counted(np.isin(profile.described, each.rows), places, len(eras.names))
        if (gap := _first_to_last(rates, len(profile.subtopics))) and gap.is_clear:
            moves[each.name] = gap
    within = "Among those that fit no category" if profile.label == OTHER else f"Within {_name(profile.label)}"
    for grew in ways:
        if found := [name for name, gap in moves.items() if (gap.second_share > gap.first_share) == grew]:
            name = max(found, key=lambda name: moves[name].strength)
            yield f"{within}, the subtopic {_name(name)} {_moved(moves[name], eras)}."


def _subtopics_by_group(study: Study, profile: Profile) -> Iterator[str]:
    """The one that the two largest groups differ on most clearly, unless time explains that."""
    groups, cells = study.breakdown.groups, study.breakdown.cells
    if not groups or len(groups.names) < 2:
        return
    found, places, size = {}, groups.places[profile.described], len(groups.names)
    for each in profile.subtopics:
        rates = Rates.counted(hits := np.isin(profile.described, each.rows), places, size)
        largest = np.argsort(-rates.base, kind="stable")[:2]
        first, second = sorted(largest.tolist(), key=lambda group: -rates.value[group])
        gap = fair = gap_between(rates, first, second, len(profile.subtopics))
        if cells:
            by_cell = Rates.counted(hits, cells.places[profile.described], len(cells.names))
            fair = gap_within_periods(by_cell, size, first, second) or gap._replace(strength=0)
        if (
            rates.base[largest].min() >= SMALL_BASE
            and gap.is_clear
            and fair.is_clear
            and fair.first_share > fair.second_share
        ):
            found[each.name] = gap
    if found:
        name, gap = max(found.items(), key=lambda pair: pair[1].strength)
        yield (
            f"The subtopic {_name(name)} makes up more of it for {groups.names[gap.first]} "
            f"({share_text(gap.first_share)}) than for {groups.names[gap.second]} ({share_text(gap.second_share)})."
        )


def _newest_words(wording: Wording | None) -> Iterator[str]:
    if wording and wording.groups and (latest := wording.groups[-1]).terms:
        yield f"Words that mark {latest.group}: {_terms(latest)}."


def _group_words(wording: Wording | None) -> Iterator[str]:
    """Only those that time alone doesn't explain."""
    if not wording or not wording.groups:
        return
    ranked = sorted(wording.groups, key=lambda group: -group.texts)
    largest = [group for group in ranked if group.texts >= ranked[1].texts / 4]
    own = [group._replace(terms=tuple(t for t in group.terms if t.within_periods is not False)) for group in largest]
    if marked := [f"{group.group}: {_terms(group)}" for group in own if group.terms][:_TERMS_NAMED]:
        yield from (f"Words that mark {each}." for each in marked)
    elif any(group.terms for group in largest):
        yield "The groups use different words, but none stands out once they are compared within the same period."
    else:
        yield "No word sets one group apart by more than chance."


def _liking(study: Study) -> Iterator[str]:
    """The categories with most complaints, each with what is praised and faulted."""
    counts = study.tone_counts()
    for label in sorted(counts, key=lambda label: -counts[label][NEGATIVE])[:MOST_NAMED]:
        yield " ".join(_tone(study, study.profile(label)))


def _tone(study: Study, profile: Profile) -> Iterator[str]:
    if not (tone := profile.tone):
        return
    positive, negative = (share_text(tone.counts[each] / profile.size) for each in (POSITIVE, NEGATIVE))
    yield f"On {_name(profile.label)}, {positive} of the {study.row_name} are positive and {negative} negative."
    for kind, side in ("Praise", tone.praise), ("Complaints", tone.fault):
        if side.wording and side.wording.terms:
            yield f"{kind} {'says' if side is tone.praise else 'say'} {_terms(side.wording, _TONE_TERMS)}."


def _worst_subtopic(profile: Profile) -> Iterator[str]:
    fair = (each for each in profile.subtopics if len(each.rows) >= SMALL_BASE)
    shares = {each.name: each.tones[NEGATIVE] / len(each.rows) for each in fair if each.tones is not None}
    if len(shares) > 1 and max(shares.values()) > 0:
        worst = max(shares, key=shares.__getitem__)
        yield f"The most negative subtopic is {_name(worst)}, at {share_text(shares[worst])}."


def _tone_differences(study: Study, label: str) -> Iterator[str]:
    if (tones := study.tones_of(label)) is None:
        return

    def negative(groups: Groups) -> Rates:
        return Rates.counted(tones == NEGATIVE, np.where(tones >= 0, groups.places, -1), len(groups.names))

    if (groups := study.breakdown.groups) and (found := gaps(negative(groups))) and (gap := found[0]).is_clear:
        yield (
            f"The negative share is higher for {groups.names[gap.first]} ({share_text(gap.first_share)}) than for "
            f"{groups.names[gap.second]} ({share_text(gap.second_share)})."
        )
    if (eras := study.breakdown.eras) and (move := _first_to_last(negative(eras))) and move.is_clear:
        yield f"The negative share {_moved(move, eras)}."


def _first_to_last(rates: Rates, n_tried: int = 1) -> Gap | None:
    fair = np.flatnonzero(rates.base >= SMALL_BASE).tolist()
    return gap_between(rates, fair[0], fair[-1], n_tried) if len(fair) > 1 else None


def _moved(gap: Gap, eras: Groups) -> str:
    verb = "rose" if gap.second_share > gap.first_share else "fell"
    return (
        f"{verb} from {_share_in(gap.first_share, eras, gap.first)} to {_share_in(gap.second_share, eras, gap.second)}"
    )


def _the_share(study: Study, label: str) -> str:
    return f"The {'uncorrected ' * study.compares_counts}share of {_name(label)}"


def _share_in(share: float, eras: Groups, at: int) -> str:
    return f"{share_text(share)} ({eras.names[at]})"


def _during(periods: Groups, at: int) -> str:
    lead = {"day": "on", "week": "in the week of", "decade": "in the"}.get(str(periods.period), "in")
    return f"{lead} {periods.names[at]}"


def _share(study: Study, label: str) -> str:
    overall, at = study.shares(), study.labels.index(label)
    if not overall.corrected:
        return share_text(overall.shares[0, at])
    value, low, high = (share_text(end[0, at]) for end in overall.corrected)
    return f"{value} ({low[:-1]} to {high})"


def _terms(wording: GroupWording, count: int = _TERMS_NAMED) -> str:
    return _listed([_name(each.term) for each in wording.terms[:count]])


def _name(text: str) -> str:
    return f"“{text}”"


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
