"""The report's map of words: categories as stars, with their seeds and terms around them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from catelab.analysis.maps.projection import Frame, Point
from catelab.figures.labels import Label, label_trace
from catelab.figures.style import MAP_LAYOUT, Look, plot_text

_SIZES = {"category": 20, "seed": 11}


def word_map(frame: Frame, look: Look) -> go.Figure:
    stars, words = ([p for p in frame.points if (p.kind == "category") == is_star] for is_star in (True, False))
    points = sorted(frame.points, key=lambda p: (p.kind != "category", p.kind != "seed", p.rank))
    labels = [Label(p.text, p.x, p.y, look.colour(p.label), _size(p), p.kind == "category") for p in points]
    traces = [
        _dots(words, look, size=[_size(p) for p in words], symbol=[look.symbol(p.label) for p in words], opacity=0.85),
        _dots(stars, look, size=_SIZES["category"], symbol="star", line={"color": look.paper, "width": 1}),
        label_trace(labels, look),
    ]
    return look.figure(traces, **MAP_LAYOUT)


def _size(point: Point) -> int:
    return _SIZES.get(point.kind, 8 if point.rank < 10 else 6)


def _dots(points: Sequence[Point], look: Look, **marker: Any) -> go.Scatter:
    return go.Scatter(
        x=[point.x for point in points],
        y=[point.y for point in points],
        mode="markers",
        marker={"color": [look.colour(point.label) for point in points], "line": {"width": 0}} | marker,
        hovertext=[_hover(point) for point in points],
        hoverinfo="text",
        showlegend=False,
    )


def _hover(point: Point) -> str:
    name, label = f"<b>{plot_text(point.text, 80)}</b>", plot_text(point.label or "", 80)
    about = {"category": "category", "seed": f"seed of {label}", "term": label}[point.kind]
    return f"{name}<br>{about}" if about else name
