"""Two models side by side, as figures and words for comparison.js, which shows them in the app and in a saved page."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import plotly.graph_objects as go

from catelab.analysis.maps.projection import Frame
from catelab.analysis.separation import MEANING
from catelab.analysis.terms.lists import TermList
from catelab.figures.separation import Curve, separation_chart
from catelab.figures.style import Look, as_data, css_colour, look_of, plot_text
from catelab.figures.word_map import drawing_order, word_map
from catelab.text.categories.codebook import OTHER


@dataclass(frozen=True, eq=False)
class Side:
    """Without frames, it has yet to finish its warm-up."""

    name: str
    slots: Mapping[str, int]  # of the categories' colours
    lists: Mapping[str, list[TermList]] = field(default_factory=dict)  # by "cosine", and by its own "ranking"
    frames: Mapping[int, Frame] = field(default_factory=dict)  # by iteration, all of the same words
    curve: Curve = field(default_factory=dict)
    shares: Mapping[str, float] = field(default_factory=dict)  # by label, and Other's


def in_training(sides: Sequence[Side], planned: int) -> dict[str, Any]:
    """What there is to show before both are trained."""
    return _both(sides, planned) | {"maps": "Each map has its own side's words, until both are ready to be compared."}


def side_by_side(sides: Sequence[Side], difference: str, fairness: str, agreement: float | None) -> dict[str, Any]:
    """`agreement` is the share of documents that both code alike, or None if their categories differ."""
    maps = (
        f"{sides[0].frames[max(sides[0].frames)].method} of the words that either side lists. "
        "Point at a word to find it on both maps, or click to pick out its category."
    )
    if min(len(side.frames) for side in sides) == 1:
        maps += " Only the last iteration is shown where the others are not at hand."
    others = " and ".join(f"{side.shares[OTHER]:.1%} with {side.name}" for side in sides)
    note = f"The same coder on each side, with your corrections. A text can have several codes. {OTHER} has {others}."
    if agreement is not None:
        note += f" The two give {agreement:.0%} of the documents the same main code."
    shares = {"note": note, "figure": as_data(_share_bars(sides, look_of({})))}
    words = {"maps": maps, "difference": difference, "fairness": fairness}
    return _both(sides, 0) | words | {"ready": True, "shares": shares}


def _both(sides: Sequence[Side], planned: int) -> dict[str, Any]:
    first, second = sides
    chart = separation_chart({side.name: side.curve for side in sides}, look_of({}), planned)
    return {
        "iterations": sorted({*first.frames, *second.frames}),
        "sides": [_side(first, second), _side(second, first)],
        "separation": {"note": MEANING, "figure": as_data(chart)},
    }


def _side(side: Side, other: Side) -> dict[str, Any]:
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
    figure = (
        word_map(side.frames[max(side.frames)], look)
        if steps
        else look.empty("The map appears after the warm-up, which learns how the text uses its words.")
    )
    return {"name": side.name, "lists": lists, "map": as_data(figure), "steps": steps}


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


def _share_bars(sides: Sequence[Side], look: Look) -> go.Figure:
    """Without Other, which would dwarf the categories."""
    labels = list(dict.fromkeys(label for side in sides for label in side.shares if label != OTHER))
    bars = [
        go.Bar(x=[side.shares.get(label) for label in labels], name=plot_text(side.name, 40), marker_color=colour)
        for side, colour in zip(sides, (look.accent, look.grey), strict=True)
    ]
    names = [f"{plot_text(label, 24)} " for label in labels]
    figure = look.figure(
        bars,
        xaxis={"tickformat": ".0%", "fixedrange": True},
        yaxis={"tickvals": list(range(len(labels))), "ticktext": names, "autorange": "reversed", "fixedrange": True},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        height=max(300, 60 + 34 * len(labels)),
    )
    values = {"texttemplate": "%{x:.1%}", "textposition": "outside", "cliponaxis": False, "hovertemplate": "%{x:.1%}"}
    return figure.update_traces(orientation="h", marker_line_width=0, **values).update_layout(margin_r=48)
