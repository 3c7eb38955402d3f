"""The map of words: categories as stars, with their seeds and terms around them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from catelab.analysis.maps.projection import Frame, Point
from catelab.figures.labels import Label, label_trace
from catelab.figures.style import MAP_LAYOUT, Look, plot_text

_STAR, _RING, _FOUND = 20, 14, 22


def word_map(
    frame: Frame,
    look: Look,
    marked: Mapping[str, Collection[str]] | None = None,
    found: Point | None = None,
    marked_as: str = "New in the list",
) -> go.Figure:
    """`marked` terms, by label, get a ring; so does `found`, a searched word from `place`.

    The customdata of each point is [text, label or None, kind].
    """
    points = [*frame.points, *([found] if found and found not in frame.points else [])]
    stars, words = ([p for p in points if (p.kind == "category") == is_star] for is_star in (True, False))
    ringed = [point for point in words if point.text in (marked or {}).get(point.label or "", ())]
    traces = [
        _dots(words, look, size=[_size(p) for p in words], symbol=[look.symbol(p.label) for p in words], opacity=0.85),
        _dots(stars, look, size=_STAR, symbol="star", line={"color": look.paper, "width": 1}),
    ]
    if ringed:
        traces.append(_rings(ringed, marked_as, look.ink, _RING, 1))
    if found:
        traces.append(_rings([found], f"Found: {found.text}", look.ink, _FOUND, 2.5))

    def label(point: Point) -> Label:
        if point == found:
            return Label(point.text, point.x, point.y, look.ink, _FOUND, heading=True)
        size = _STAR if point.kind == "category" else _RING if point in ringed else _size(point)
        return Label(point.text, point.x, point.y, look.colour(point.label), size, point.kind == "category")

    points.sort(key=lambda p: (p != found, p.kind != "category", p not in ringed, p.kind != "seed", p.rank))
    return look.figure([*traces, label_trace([label(point) for point in points], look)], **MAP_LAYOUT).update_layout(
        showlegend=bool(ringed or found),
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
    )


def _size(point: Point) -> int:
    return 11 if point.kind == "seed" else 8 if point.rank < 10 else 6


def _dots(points: Sequence[Point], look: Look, **marker: Any) -> go.Scatter:
    return go.Scatter(
        x=[point.x for point in points],
        y=[point.y for point in points],
        mode="markers",
        marker={"color": [look.colour(point.label) for point in points], "line": {"width": 0}} | marker,
        customdata=[[point.text, point.label, point.kind] for point in points],
        hovertext=[_hover(point) for point in points],
        hoverinfo="text",
        showlegend=False,
    )


def _hover(point: Point) -> str:
    name, label = f"<b>{plot_text(point.text, 80)}</b>", plot_text(point.label or "", 80)
    about = {"category": "category", "seed": f"seed of {label}", "term": label}[point.kind]
    return f"{name}<br>{about}" if about else name


def _rings(points: Sequence[Point], name: str, colour: str, size: int, width: float) -> go.Scatter:
    return go.Scatter(
        x=[point.x for point in points],
        y=[point.y for point in points],
        name=plot_text(name, 60),
        mode="markers",
        marker={"symbol": "circle-open", "size": size, "color": colour, "line": {"width": width}},
        hoverinfo="skip",
    )
