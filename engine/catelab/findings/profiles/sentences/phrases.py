"""The pieces that findings are written with."""

from __future__ import annotations

from typing import NamedTuple

from catelab.findings.profiles.differences import (
    Gap,
)
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.wording import GroupWording
from catelab.findings.shares.tally import share_text
from catelab.ingest.columns.groups import Groups

MOST_NAMED = 5  # categories in one finding of the summary
TERMS_NAMED = 3
BARELY = 1.01  # the strength of a claim that is worth making only after the others


class Claim(NamedTuple):
    sentence: str
    strength: float  # over 1 if it claims a difference


def moved(gap: Gap, eras: Groups) -> str:
    verb = "rose" if gap.second_share > gap.first_share else "fell"
    return f"{verb} from {share_in(gap.first_share, eras, gap.first)} to {share_in(gap.second_share, eras, gap.second)}"


def highest_beside(gap: Gap, top: Gap, groups: Groups) -> str:
    """A further sentence, if the gap that is named leaves out the highest group, which is `top`'s first."""
    if top.first_share <= gap.first_share:
        return ""
    doubt = "a matter of time" if top.is_clear else "chance"
    return f" It is highest for {groups.names[top.first]} ({share_text(top.first_share)}), which may be {doubt}."


def the_share(study: Study, label: str) -> str:
    return f"The {'uncorrected ' * study.compares_counts}share of {quoted(label)}"


def share_in(share: float, eras: Groups, at: int) -> str:
    return f"{share_text(share)} ({eras.names[at]})"


def quoted_terms(wording: GroupWording, count: int = TERMS_NAMED) -> str:
    return listed([quoted(each.term) for each in wording.terms[:count]])


def quoted(text: str) -> str:
    return f"“{text}”"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
