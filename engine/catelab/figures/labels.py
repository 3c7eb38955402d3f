"""Labels that don't overlap. They are thinned here for reports; in the app, ui/chart.js places them at any zoom."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from catelab.figures.style import Look, plot_text

LONGEST = 32
_SMALL_PLOT = np.array([640, 400])  # pixels: what fits here fits on any page


class Label(NamedTuple):
    text: str
    x: float
    y: float
    colour: str
    marker: int = 7  # the size of what it stands beside
    heading: bool = False  # large and bold, and may cover dots


def label_trace(labels: Sequence[Label], look: Look) -> go.Scatter:
    """The earlier label wins a place. Add this trace last, so that it lies on top."""
    texts = [plot_text(label.text, LONGEST) for label in labels]
    sizes = [15 if label.heading else 12 for label in labels]
    return go.Scatter(
        x=[label.x for label in labels],
        y=[label.y for label in labels],
        mode="markers+text",
        marker={"size": [label.marker for label in labels], "opacity": 0},  # unseen, but keeps the text at a distance
        # A space, because plotly drops an empty label for good.
        text=[text if fits else " " for text, fits in zip(texts, _fitting(labels, sizes), strict=True)],
        textposition="top center",
        textfont={
            "size": sizes,
            "color": [label.colour for label in labels],
            "weight": [700 if label.heading else 400 for label in labels],
            "shadow": ", ".join(f"{x}px {y}px 1px {look.paper}" for x in (-1, 1) for y in (-1, 1)),
        },
        meta={"labels": texts},
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )


def _fitting(labels: Sequence[Label], sizes: list[int]) -> np.ndarray:
    fits = np.zeros(len(labels), bool)
    if labels:
        centres = np.array([(label.x, label.y) for label in labels], float)
        centres *= _SMALL_PLOT / np.ptp(centres, axis=0).clip(1e-9)
        centres[:, 1] += [0.6 * (label.marker + size) for label, size in zip(labels, sizes, strict=True)]
        halves = np.array([(_ems(label.text), 1.3) for label in labels]) * np.array(sizes)[:, None] / 2
        for at in range(len(labels)):
            fits[at] = not (abs(centres[fits] - centres[at]) < halves[fits] + halves[at]).all(axis=1).any()
    return fits


def _ems(text: str) -> float:
    return 0.4 + sum(0.56 if letter < "\u2e80" else 1 for letter in text[:LONGEST])
