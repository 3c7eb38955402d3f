"""A study in plain sentences. A difference is claimed only if `differences` finds it clear."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from catelab.codebook.categories import OTHER
from catelab.findings.profiles.sentences.by_group import group_gap, group_words, latest_group_gap, subtopic_gap
from catelab.findings.profiles.sentences.on_tone import liking, tone_balance, tone_differences, worst_subtopic
from catelab.findings.profiles.sentences.over_time import newest_words, share_change, subtopic_changes
from catelab.findings.profiles.sentences.phrases import (
    MOST_NAMED,
    TERMS_NAMED,
    Claim,
    listed,
    quoted,
)
from catelab.findings.profiles.study import FEWEST_PROFILED, Profile, Study
from catelab.findings.shares.tally import share_text

HOW_MUCH, SAID, NEW = "How much", "What is said", "What is new"
CHANGE, WHO, TONE = "How it changed", "Who differs", "Liked and disliked"


class Finding(NamedTuple):
    topic: str
    sentences: tuple[str, ...]


def summary(study: Study) -> list[Finding]:
    """Of all categories together, the clearest differences first."""
    labels = [label for label in study.ranked_labels[:-1] if len(study.rows_of(label)) >= FEWEST_PROFILED]
    other, between = study.profile(OTHER), "between groups" + " of one period" * bool(study.breakdown.cells)
    return _findings(
        (HOW_MUCH, _sizes(study, labels)),
        (
            CHANGE,
            _clearest(
                [share_change(study, label, len(labels)) for label in labels], "No category's share changed clearly."
            ),
        ),
        (
            WHO,
            _clearest(
                [group_gap(study, label, len(labels)) for label in labels],
                f"No category's share shows a clear gap {between}.",
            ),
        ),
        (TONE, liking(study)),
        (NEW, [*_subtopics(study, other), *subtopic_changes(study, other, (True,))]),
    )


def findings_of(study: Study, label: str) -> list[Finding]:
    profile = study.profile(label)
    if profile.is_thin:
        few = f"{quoted(label)} has too few {study.row_name} to describe"
        return [Finding(HOW_MUCH, (f"{few}: {profile.size}, where {FEWEST_PROFILED} are needed.",))]
    verb = "fit no category" if label == OTHER else f"{_verb(study)} {quoted(label)}"
    size = f"Of the {study.shares().bases[0]:,} {study.shares().row_name}, {_share(study, label)} {verb}."
    change, who = ([claim.sentence] if claim else [] for claim in (share_change(study, label), group_gap(study, label)))
    return _findings(
        (HOW_MUCH, [size]),
        (NEW if label == OTHER else SAID, _subtopics(study, profile)),
        (CHANGE, [*change, *subtopic_changes(study, profile), *newest_words(profile.by_era)]),
        (WHO, [*who, *latest_group_gap(study, label), *subtopic_gap(study, profile), *group_words(profile.by_group)]),
        (TONE, [*tone_balance(study, profile), *worst_subtopic(study, profile), *tone_differences(study, label)]),
    )


def _verb(study: Study) -> str:
    return "are about" if study.breakdown.design.respondents is None else "mention"


def _findings(*found: tuple[str, Sequence[str] | Iterator[str]]) -> list[Finding]:
    return [finding for topic, sentences in found if (finding := Finding(topic, tuple(sentences))).sentences]


def _sizes(study: Study, labels: list[str]) -> Iterator[str]:
    overall = study.shares()
    tops = [label for label in labels if not overall.outline.depths[study.labels.index(label)]]
    if tops:
        first, *rest = tops[:MOST_NAMED]
        others = [f"{quoted(label)} at {_share(study, label)}" for label in rest]
        then = f", followed by {listed(others)}" if rest else ""
        base = f"Of the {overall.bases[0]:,} {overall.row_name}"
        opening = f"{base}, {_share(study, first)} {_verb(study)} {quoted(first)}{then}."
        other = f"Another {_share(study, OTHER)} fit no category." if overall.best[0, -1] else ""
        yield " ".join(filter(None, (opening, other, overall.overlap)))
    if nothing := overall.nothing:
        yield f"{share_text(nothing.shares[0, 0])} answer only “no”, “none” or “nothing”."
    if thin := [quoted(label) for label in study.ranked_labels[:-1] if label not in labels]:
        named = listed(thin) if len(thin) <= MOST_NAMED else f"{len(thin)} categories"
        yield f"There are too few {study.row_name} about {named} to say more."


def _clearest(claims: list[Claim | None], none: str) -> list[str]:
    ranked = sorted(filter(None, claims), key=lambda claim: -claim.strength)
    return [claim.sentence for claim in ranked[:MOST_NAMED] if claim.strength > 1] or [none] * bool(ranked)


def _subtopics(study: Study, profile: Profile) -> Iterator[str]:
    if named := [f"{quoted(each.name)} ({share_text(each.share)})" for each in profile.subtopics[:TERMS_NAMED]]:
        where = f"Among the {study.row_name} that fit no category, the" if profile.label == OTHER else "Its"
        yield f"{where} largest {'subtopics are' if len(named) > 1 else 'subtopic is'} {listed(named)}."


def _share(study: Study, label: str) -> str:
    overall, at = study.shares(), study.labels.index(label)
    if not overall.corrected:
        return share_text(overall.shares[0, at])
    value, low, high = (share_text(end[0, at]) for end in overall.corrected)
    return f"{value} ({low[:-1]} to {high})"
