"""Which categories are taken for which."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from catelab.export.figures.style import Look, plot_text
from catelab.findings.checks.accuracy import Score

_MOST_NUMBERED = 25


def confusion_figure(score: Score, look: Look) -> go.Figure:
    """A row for each true category, shaded by the share of it that got each code: blue if right, orange if wrong."""
    labels, counts = [category.label for category in score.categories], score.confusion
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    hovers = [
        [
            f"Truly <b>{plot_text(true, 60)}</b><br>Coded <b>{plot_text(given, 60)}</b><br>"
            f"{counts[row, column]:,} of {counts[row].sum():,} ({shares[row, column]:.0%})"
            for column, given in enumerate(labels)
        ]
        for row, true in enumerate(labels)
    ]
    wrong, none, right = ("#C2571A", "#1A1F29", "#2A6FBA") if look.dark else ("#EE8A45", "#F5F6F8", "#63AEE0")
    cells = go.Heatmap(
        z=(np.sqrt(shares) * (2 * np.eye(len(labels)) - 1)).tolist(),  # the root, so that small mix-ups show
        zmin=-1,
        zmax=1,
        colorscale=[(0, wrong), (0.5, none), (1, right)],
        showscale=False,
        xgap=2,
        ygap=2,
        text=[[f"{count:,}" if count else "" for count in row] for row in counts.tolist()],
        texttemplate="%{text}" if len(labels) <= _MOST_NUMBERED else None,
        textfont={"color": look.ink, "size": 12},
        hovertext=hovers,
        hoverinfo="text",
    )
    axis = {"tickvals": list(range(len(labels))), "ticktext": [plot_text(label, 22) for label in labels]}
    axes = axis | {"showgrid": False, "fixedrange": True, "ticks": "", "ticklabelstandoff": 6}
    return look.figure(
        [cells],
        height=130 + len(labels) * (36 if len(labels) <= _MOST_NUMBERED else 16),
        xaxis=axes | {"side": "top", "title": f"{plot_text(score.name)}: the code given"},
        yaxis=axes | {"autorange": "reversed", "title": "True category"},
    )
