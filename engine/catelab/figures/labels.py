"""Labels that do not overlap. They are thinned here for reports; in the app, chart.js places them at any zoom."""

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
    sides = _free_sides(labels, sizes)
    return go.Scatter(
        x=[label.x for label in labels],
        y=[label.y for label in labels],
        mode="markers+text",
        marker={"size": [label.marker for label in labels], "opacity": 0},  # unseen, but keeps the text at a distance
        # A space, because plotly drops an empty label for good.
        text=[text if side else " " for text, side in zip(texts, sides, strict=True)],
        textposition=[side or "top center" for side in sides],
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


def _free_sides(labels: Sequence[Label], sizes: list[int]) -> list[str | None]:
    """Above or below, clear of the headings' markers and of earlier labels. A box is its centre and half its size."""
    spots = np.array([(label.x, label.y) for label in labels], float).reshape(-1, 2)
    if labels:
        spots *= _SMALL_PLOT / np.ptp(spots, axis=0).clip(1e-9)
    taken = [
        (*spot, label.marker / 2, label.marker / 2) for spot, label in zip(spots, labels, strict=True) if label.heading
    ]
    sides: list[str | None] = [None] * len(labels)
    for at, (label, size, (x, y)) in enumerate(zip(labels, sizes, spots, strict=True)):
        others = np.reshape(taken, (-1, 4))
        for side, up in (("top center", 1), ("bottom center", -1)):
            box = (x, y + up * 0.65 * (label.marker + size), _ems(label.text) * size / 2, 0.65 * size)
            if not (abs(others[:, :2] - box[:2]) < others[:, 2:] + box[2:]).all(axis=1).any():
                sides[at] = side
                taken.append(box)
                break
    return sides


def _ems(text: str) -> float:
    return 0.4 + sum(0.56 if letter < "\u2e80" else 1 for letter in text[:LONGEST])
