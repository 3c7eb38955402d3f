"""The map of words: categories as stars, with their seeds and terms around them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from catelab.export.figures.labelled import Label, labelled_dots
from catelab.export.figures.style import MAP_LAYOUT, Look, plot_text
from catelab.findings.maps.projection import Frame, Point

_MANY_CATEGORIES = 12  # more get smaller stars and names


def word_map(frame: Frame, look: Look, new: Collection[str] = (), details: Mapping[str, str] = {}) -> go.Figure:
    """`new` words get a ring, and `details` go into their hovers. The customdata of a point is [text, label, kind]."""
    points = drawing_order(frame)
    ringed = [point for point in points if point.kind != "category" and point.text in new]
    is_crowded = sum(point.kind == "category" for point in points) > _MANY_CATEGORIES

    def size(point: Point) -> int:
        return {"category": 12 if is_crowded else 18, "seed": 10}.get(point.kind, 7 if point.rank < 10 else 5)

    def label(point: Point) -> Label:
        is_name = point.kind == "category"
        rank = -1 if point in ringed and point.kind == "term" else _rank(point)
        return Label(point.text, look.colour(point.label), rank, 15 if is_name and not is_crowded else 12, is_name)

    rings = go.Scatter(
        mode="markers",
        hoverinfo="skip",
        showlegend=False,
        **_dots(ringed, look, symbol="circle-open", size=[size(point) + 6 for point in ringed]),
    )
    symbols = ["star" if point.kind == "category" else look.symbol(point.label) for point in points]
    dots = labelled_dots(
        list(map(label, points)),
        look,
        hovertext=[_hover(point, details) for point in points],
        hoverinfo="text",
        **_dots(points, look, symbol=symbols, size=list(map(size, points)), line={"width": 0}),
    )
    return look.figure([rings, dots], hoverdistance=6, margin={"l": 4, "r": 4, "t": 24, "b": 4}, **MAP_LAYOUT)


def drawing_order(frame: Frame) -> list[Point]:
    """The most important lies on top."""
    return sorted(frame.points, key=_rank, reverse=True)


def _rank(point: Point) -> int:
    return {"category": -3, "seed": -2}.get(point.kind, point.rank)


def _dots(points: Sequence[Point], look: Look, **marker: Any) -> dict[str, Any]:
    return {
        "x": [point.x for point in points],
        "y": [point.y for point in points],
        "ids": [("*" if point.kind == "category" else " ") + point.text for point in points],
        "customdata": [[point.text, point.label, point.kind] for point in points],
        "marker": {"color": [look.colour(point.label) for point in points], "opacity": 1} | marker,
    }


def _hover(point: Point, details: Mapping[str, str]) -> str:
    label = plot_text(point.label or "", 80)
    about = {"category": "a category", "seed": f"a seed of {label}", "term": label}[point.kind]
    more = plot_text(details.get(point.text, "")) if point.kind != "category" else ""
    return "<br>".join(filter(None, (f"<b>{plot_text(point.text, 80)}</b>", about, more)))
