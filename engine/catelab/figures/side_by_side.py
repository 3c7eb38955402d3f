"""Two models side by side, as data for side_by_side.js, which draws them in the app and in the exported file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from catelab.analysis.comparison import Course, Nearest
from catelab.analysis.maps.projection import Frame
from catelab.analysis.verdict import Verdict
from catelab.figures.style import look_of

SCRIPT, STYLE = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".js", ".css"))

_WORDS = (
    "Tinted words are on one side only, and grey ones on both. An arrow marks a word that the text uses at least twice "
    "as readily beside another category's seeds. Arrows catch mix-ups, not vague words, and CatE has learnt from the "
    "same text, so read the lists too."
)
_SEPARATION = (
    "How well documents that guidance never saw lean to the right category once their seeds are hidden: 0 is chance "
    "and 1 is perfect. Guidance tidies the map of any words, so trust this more. The gap, above each map, is how far "
    "apart those documents lie (their silhouette)."
)


@dataclass(frozen=True, eq=False)
class Side:
    name: str
    slots: Mapping[str, int]  # of the categories' colours
    nearest: Nearest
    course: Course
    frames: Sequence[Frame]
    shares: Mapping[str, float]  # by label, Other last


def side_by_side(sides: Sequence[Side], verdict: Verdict, fairness: str, agreement: float | None) -> dict[str, Any]:
    """`agreement` is the share of documents that both code alike, or None if their categories differ."""
    first, second = sides
    colours = "Each side colours its own" if agreement is None else "Each has one colour on both"
    maps = (
        f"{first.frames[-1].method} of the words that either side lists by document evidence. {colours}. "
        "Point at a word to find it on both maps, or click it to pick out its category."
    )
    if min(len(side.frames) for side in sides) == 1:
        maps += " Only the last iteration is shown where the others are not at hand."
    shares = "The same coder on each side, with your corrections. It reads the vectors before guidance."
    if agreement is not None:
        shares += f" The two give {agreement:.0%} of the documents the same code."
    return {
        "verdict": verdict._asdict(),
        "iterations": sorted({*first.course.iterations, *second.course.iterations}),
        "sides": [_side(first, second), _side(second, first)],
        "grey": _colour({}, None),
        "notes": {"maps": maps, "words": _WORDS, "separation": _SEPARATION, "shares": shares, "fairness": fairness},
    }


def _side(side: Side, other: Side) -> dict[str, Any]:
    theirs = {(own.label, term.text) for own in other.nearest.lists for term in own.terms}
    categories = [
        {
            "label": own.label,
            "colour": _colour(side.slots, own.label),
            "note": own.note,
            "terms": [
                {
                    "text": term.text,
                    "similarity": round(term.similarity, 3),
                    "shared": (own.label, term.text) in theirs,
                    "better": side.nearest.misplaced[own.label].get(term.text),
                }
                for term in own.terms
            ],
        }
        for own in side.nearest.lists
    ]
    frames = [
        {
            "iteration": iteration,
            "x": [round(point.x, 3) for point in frame.points],
            "y": [round(point.y, 3) for point in frame.points],
            "separation": separation.overall,
            "arbitrary": separation.arbitrary,
            "distance": separation.distance,
        }
        for iteration, frame, separation in zip(
            side.course.iterations, side.frames, side.course.separations, strict=True
        )
    ]
    points, shares = [point[:4] for point in side.course.points], list(side.shares.items())
    return {"name": side.name, "categories": categories, "points": points, "frames": frames, "shares": shares}


def _colour(slots: Mapping[str, int], label: str | None) -> str:
    return f"light-dark({look_of(slots).colour(label)}, {look_of(slots, dark=True).colour(label)})"
