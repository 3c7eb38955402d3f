"""How well the categories are told apart: by iteration, and pair by pair."""

from __future__ import annotations

from collections.abc import Sequence

import plotly.graph_objects as go

from catelab.analysis.separation import Separation
from catelab.analysis.snapshot import Snapshot
from catelab.figures.style import Look, plot_text

_ARBITRARY = "Arbitrary words"


def separation_by_iteration(snapshots: Sequence[Snapshot], look: Look, planned: int = 0) -> go.Figure:
    """The axis runs to the `planned` number of iterations, so that it stands still during a run."""
    if all(snapshot.separation.overall is None for snapshot in snapshots):
        return look.empty(snapshots[-1].separation.verdict if snapshots else "No iteration has finished yet.")
    iterations = [snapshot.iteration for snapshot in snapshots]
    first, last = min(iterations), max(*iterations, planned)
    lines = [
        ("Your categories", [s.separation.overall for s in snapshots], {"color": look.ink, "width": 2.5}),
        (_ARBITRARY, [s.separation.arbitrary for s in snapshots], {"color": look.grey, "dash": "dot"}),
    ]
    return look.figure(
        (go.Scatter(x=iterations, y=y, name=name, mode="lines+markers", line=line) for name, y, line in lines),
        xaxis={
            "title": {"text": "Iteration"},
            "range": [first - 0.3, last + 0.3],
            "dtick": 1 + (last - first) // 12,
            "showgrid": False,
            "fixedrange": True,
        },
        yaxis={"title": {"text": "Separation"}, "range": [-0.03, 1.05], "hoverformat": ".2f", "fixedrange": True},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        hovermode="x unified",
        height=300,
    )


def pair_overlap(separation: Separation, look: Look, most: int = 8) -> go.Figure:
    """The pairs that are hardest to tell apart, the worst on top."""
    pairs = separation.pairs[:most]
    if not pairs:
        return look.empty(separation.verdict)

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
    figure = look.figure(
        [bars],
        xaxis={"title": {"text": "0 = alike, 1 = distinct"}, "range": [0, 1.02], "fixedrange": True},
        yaxis={
            "tickvals": bars.y,
            "ticktext": [f"{name(first)} · {name(second)} " for first, second, _ in pairs],
            "range": [max(len(pairs), 3) - 0.5, -0.5],
            "showgrid": False,
            "fixedrange": True,
        },
        height=300,
    )
    if separation.arbitrary is not None:
        line = {"color": look.ink, "dash": "dot", "width": 1}
        figure.add_vline(separation.arbitrary, line=line, annotation_text=_ARBITRARY, annotation_position="top")
    return figure
