"""How well the categories are told apart: by iteration, and pair by pair."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go

from catelab.export.figures.style import Look, plot_text
from catelab.findings.separation import UNMEASURED, Separation
from catelab.findings.snapshot import Snapshot

_MOST_MARKERS = 30

Curve = Mapping[int, Separation]
"""By iteration."""


def separation_by_iteration(snapshots: Sequence[Snapshot], look: Look, planned: int = 0) -> go.Figure:
    return separation_chart({"Your categories": {each.iteration: each.separation for each in snapshots}}, look, planned)


def separation_chart(curves: Mapping[str, Curve], look: Look, planned: int = 0) -> go.Figure:
    """One or two models. The axis runs to the `planned` number of iterations, so that it stands still during a run."""
    measured = [separation for curve in curves.values() for separation in curve.values()]
    if all(separation.overall is None for separation in measured):
        return look.empty(UNMEASURED if measured else "No iteration has finished yet.")
    iterations = [iteration for curve in curves.values() for iteration in curve]
    first, last = min(iterations), max(*iterations, planned)
    lines = []
    for (name, curve), colour in zip(curves.items(), (look.accent, look.grey), strict=False):
        line, mode = {"color": colour, "width": 2.5}, "lines+markers" if len(curve) <= _MOST_MARKERS else "lines"
        values = [separation.overall for separation in curve.values()]
        lines.append(go.Scatter(x=list(curve), y=values, name=plot_text(name, 40), mode=mode, line=line))
    return look.figure(
        lines,
        xaxis={
            "title": {"text": "Iteration"},
            "range": [first - 0.3, last + 0.3],
            "dtick": 1 + (last - first) // 8,
            "showgrid": False,
            "fixedrange": True,
        },
        yaxis={"title": {"text": "Separation"}, "rangemode": "tozero", "hoverformat": ".2f", "fixedrange": True},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        hovermode="x unified",
        hoverlabel={"namelength": -1},
        height=300,
    )


def pair_overlap(separation: Separation, look: Look, most: int = 8) -> go.Figure:
    """The pairs that are hardest to tell apart, the worst on top."""
    pairs = separation.pairs[:most]
    if not pairs:
        return look.empty(UNMEASURED)

    def name(label: str) -> str:
        return f'<span style="color:{look.colour(label)}">{plot_text(label, 20)}</span>'

    bars = go.Bar(
        x=[value for _, _, value in pairs],
        y=list(range(len(pairs))),
        orientation="h",
        width=0.7,
        marker={"color": look.grey, "opacity": 0.4, "line": {"width": 0}},
        texttemplate="%{x:.2f}",
        textposition="auto",
        insidetextanchor="start",
        constraintext="none",
        textfont={"color": look.ink, "size": 12},
        hovertext=[f"{plot_text(first, 80)}<br>{plot_text(second, 80)}" for first, second, _ in pairs],
        hoverinfo="text",
    )
    return look.figure(
        [bars],
        xaxis={"title": {"text": "Separation (0 = alike)"}, "range": [0, max(0.3, *bars.x)], "fixedrange": True},
        yaxis={
            "tickvals": bars.y,
            "ticktext": [f"{name(first)} · {name(second)} " for first, second, _ in pairs],
            "range": [max(len(pairs), 3) - 0.5, -0.5],
            "showgrid": False,
            "fixedrange": True,
        },
        height=300,
    )
