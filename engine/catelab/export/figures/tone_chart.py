"""How much of what is said about each category is positive, and how much negative."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from catelab.export.figures.style import Look, plot_text
from catelab.findings.profiles.tone import MIXED, NEGATIVE, NEUTRAL, POSITIVE, TONES

TONE_COLOURS = {POSITIVE: "#2A7F8E", NEUTRAL: "#B9BEC6", MIXED: "#E5B25D", NEGATIVE: "#B8432F"}
"""In the order in which they are shown. They differ in lightness too, for print and for colour blindness."""

_LEAST_LABELLED = 0.05


def tone_figure(counts: Mapping[str, np.ndarray], by_label: Sequence[np.ndarray], look: Look) -> go.Figure:
    """`counts` has each label's rows by TONES, and `by_label` their shares."""
    names = [f"{plot_text(label, 40)} (n = {own.sum():,})" for label, own in counts.items()]
    bars = []
    for tone, colour in TONE_COLOURS.items():
        shares = [float(own[tone]) for own in by_label]
        bar = go.Bar(x=shares, y=list(range(len(names))), orientation="h", name=TONES[tone], marker={"color": colour})
        bar.text = [f"{share:.0%}" if share >= _LEAST_LABELLED else "" for share in shares]
        bar.hovertext = [f"{TONES[tone]}: {own[tone]:,} of {own.sum():,}" for own in counts.values()]
        bars.append(bar.update(hoverinfo="text", textposition="inside", insidetextanchor="middle", textangle=0))
    rows = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]}
    return look.figure(
        bars,
        barmode="stack",
        height=50 + 36 * len(names),
        xaxis={"visible": False, "range": [0, 1], "fixedrange": True},
        yaxis=rows | {"showgrid": False, "ticklabelstandoff": 6, "fixedrange": True},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    )
