"""Dots with labels. plot.js places the labels so that none overlap, at any size and zoom."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from catelab.export.figures.style import Look, plot_text

LONGEST = 32


class Label(NamedTuple):
    text: str
    colour: str
    rank: int  # the lower wins a place
    size: int = 12
    bold: bool = False  # and then it may cover dots


def labelled_dots(labels: Sequence[Label], look: Look, **scatter: Any) -> go.Scatter:
    """A figure has one such trace, whose markers each have a size."""
    return go.Scatter(
        mode="markers+text",
        text=[" "] * len(labels),  # Plotly drops an empty one for good
        textfont={
            "size": [label.size for label in labels],
            "color": [label.colour for label in labels],
            "weight": [700 if label.bold else 400 for label in labels],
            "shadow": ", ".join(f"{x}px {y}px 1px {look.paper}" for x in (-1, 1) for y in (-1, 1)),
        },
        meta={"labels": [plot_text(label.text, LONGEST) for label in labels], "ranks": [each.rank for each in labels]},
        showlegend=False,
        **scatter,
    )
