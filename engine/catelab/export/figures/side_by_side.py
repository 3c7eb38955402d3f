"""Two models side by side, as figures and words for comparison.js, which shows them in the app and in a saved page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import plotly.graph_objects as go

from catelab.coder.lists.lists import TermList
from catelab.export.figures.separation import Curve, separation_chart
from catelab.export.figures.style import Look, as_data, css_colour, look_of
from catelab.export.figures.word_map import drawing_order, word_map
from catelab.findings.maps.projection import Frame
from catelab.findings.separation import MEANING


@dataclass(frozen=True, eq=False)
class Side:
    """Without frames, it has yet to finish its warm-up."""

    name: str
    slots: Mapping[str, int]  # of the categories' colours
    lists: Mapping[str, list[TermList]] = field(default_factory=dict)  # by "cosine", and by its own "ranking"
    frames: Mapping[int, Frame] = field(default_factory=dict)  # by iteration, all of the same words
    curve: Curve = field(default_factory=dict)

    @property
    def last(self) -> Frame:
        return self.frames[max(self.frames)]


def in_training(sides: Sequence[Side], planned: int) -> dict[str, Any]:
    """What there is to show before both are trained."""
    about = "Each map has its own side's words, until both are ready to be compared."
    return _both(sides, planned, [[side] for side in sides]) | {"maps": about}


def side_by_side(sides: Sequence[Side], of_sets: bool, difference: str, fairness: str) -> dict[str, Any]:
    """Two sets' maps can both take the colours of either."""
    about = f"{sides[0].last.method} of the same words. Point at one to find it on both maps, or click its category."
    words = {"maps": about, "difference": difference, "fairness": fairness, "ready": True}
    return _both(sides, 0, [sides if of_sets else [side] for side in sides]) | words


def _both(sides: Sequence[Side], planned: int, colourings: list[Sequence[Side]]) -> dict[str, Any]:
    chart = separation_chart({side.name: side.curve for side in sides}, look_of({}), planned)
    return {
        "sides": list(map(_side, sides, sides[::-1], colourings)),
        "separation": {"note": MEANING, "figure": as_data(chart)},
    }


def _side(side: Side, other: Side, colourings: Sequence[Side]) -> dict[str, Any]:
    look = look_of(side.slots)
    lists = {by: _lists(side.lists.get(by, []), other.lists.get(by, []), look) for by in ("cosine", "ranking")}
    steps = [
        {
            "iteration": iteration,
            "x": [point.x for point in drawing_order(frame)],
            "y": [point.y for point in drawing_order(frame)],
            "separation": side.curve[iteration].overall,
        }
        for iteration, frame in side.frames.items()
    ]
    return {"name": side.name, "lists": lists, "maps": [as_data(_map(side, by)) for by in colourings], "steps": steps}


def _map(side: Side, by: Side) -> go.Figure:
    """With each word in the colour that it has on the side `by`."""
    if not side.frames:
        return look_of({}).empty("The map appears after the warm-up, which learns how the text uses its words.")
    labels = {point.key: point.label for point in by.last.points}
    points = tuple(point._replace(label=labels.get(point.key)) for point in side.last.points)
    return word_map(replace(side.last, points=points), look_of(by.slots))


def _lists(lists: list[TermList], others: list[TermList], look: Look) -> list[dict[str, Any]]:
    theirs = {(own.label, term.text) for own in others for term in own.terms}
    return [
        {
            "label": own.label,
            "colour": css_colour(look, own.label),
            "note": own.note,
            "terms": [
                {"text": term.text, "similarity": round(term.similarity, 3), "shared": (own.label, term.text) in theirs}
                for term in own.terms
            ],
        }
        for own in lists
    ]
