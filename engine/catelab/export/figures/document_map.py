"""The map of documents, coloured by their codes or by any column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go

from catelab.codebook.categories import BLANK, OTHER, UNREAD
from catelab.export.figures.style import MAP_LAYOUT, Look, look_of, plot_text
from catelab.findings.topics.themes import DocumentMap
from catelab.ingest.table import Table

MOST_VALUES = 20
_REST = "(all other values)"


def document_map(
    documents: DocumentMap, table: Table, look: Look, values: Sequence[str] | np.ndarray | None = None, title: str = ""
) -> go.Figure:
    """`values` has one for each row of the table: its code, its theme or a column. Customdata is [row].

    Labels keep their colours, many different numbers get a scale, and anything else gets colours of its own.
    """
    shown = np.array([(values[row].strip() or BLANK) if values is not None else "" for row in documents.rows], object)
    hovers = np.array([*map(_hover, table.texts(documents.rows), shown)], object)
    counts = Counter(shown)

    def dots(chosen: np.ndarray, name: str, **marker: object) -> go.Scatter:
        return go.Scatter(
            x=documents.positions[chosen, 0].round(3).tolist(),
            y=documents.positions[chosen, 1].round(3).tolist(),
            name=plot_text(name, 30),
            mode="markers",
            marker={"size": 5 if len(shown) > 500 else 8, "opacity": 0.8} | marker,
            customdata=documents.rows[chosen, None].tolist(),
            hovertext=hovers[chosen].tolist(),
            hoverinfo="text",
        )

    if len(counts) > MOST_VALUES and (numbers := _numbers(shown)) is not None and not counts.keys() & look.slots.keys():
        known, bar = np.isfinite(numbers), {"title": {"text": plot_text(title, 30)}, "thickness": 12, "outlinewidth": 0}
        scale = dots(known, title, color=numbers[known].tolist(), colorscale="Viridis", colorbar=bar)
        return look.figure([dots(~known, BLANK, color=look.grey), scale], showlegend=False, **MAP_LAYOUT)
    if not counts.keys() <= {*look.slots, OTHER, *UNREAD}:
        common = [value for value, _ in counts.most_common() if value not in (BLANK, OTHER)][:MOST_VALUES]
        look = look_of({value: slot for slot, value in enumerate(sorted(common))}, look.dark)
        shown[[value not in (*common, BLANK, OTHER) for value in shown]] = _REST
    # Grey goes underneath, and last in the legend.
    traces = [dots(shown == v, v, color=look.grey, opacity=0.35) for v in sorted(set(shown) - look.slots.keys())]
    for rank, label in enumerate(label for label in look.slots if label in counts):
        own = dots(shown == label, label, color=look.colour(label), symbol=look.symbol(label))
        traces.append(own.update(legendrank=rank + 1))
    legend = {"title": {"text": plot_text(title, 30)}}
    return look.figure(traces, showlegend=values is not None, legend=legend, **MAP_LAYOUT)


def _hover(text: str, value: str) -> str:
    lines = [*map(plot_text, wrap(text[:400], 60, max_lines=4, placeholder=" …"))]
    return "<br>".join([f"<b>{plot_text(value, 60)}</b>", *lines] if value else lines)


def _numbers(values: np.ndarray) -> np.ndarray | None:
    try:
        return np.where(values == BLANK, "nan", values).astype(float)
    except ValueError:
        return None
