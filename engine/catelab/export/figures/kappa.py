"""A category's best terms, by how similar and how specific they are."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import plotly.graph_objects as go

from catelab.export.figures.labelled import Label, labelled_dots
from catelab.export.figures.style import Look, plot_text
from catelab.findings.snapshot import Snapshot


def kappa_plot(snapshot: Snapshot, label: str, look: Look, edges: Sequence[float] | None = None) -> go.Figure:
    """The customdata of each point is [text, label, "term"], as on the word map."""
    if label not in snapshot.nearest:
        return look.empty("Only CatE learns how specific a term is. Train it with this category to see the plot.")
    terms, scale, colour = snapshot.nearest[label], snapshot.scale(label), look.colour(label)
    if not terms:
        return look.empty("No term stands out for this category. Give it other seeds.")
    places, name = [scale.of(term) for term in terms], scale.name
    dots = labelled_dots(
        [Label(term.text, look.ink, rank) for rank, term in enumerate(terms)],
        look,
        x=places,
        y=[term.similarity for term in terms],
        marker={"color": colour, "size": [7] * len(terms), "symbol": look.symbol(label), "opacity": 0.8},
        customdata=[[term.text, label, "term"] for term in terms],
        hovertext=[f"<b>{plot_text(term.text, 80)}</b><br>{term.count:,} uses" for term in terms],
        hovertemplate="%{hovertext}<br>similarity %{y:.2f}, " + scale.measure + " %{x:.2f}<extra></extra>",
    )
    figure = look.figure(
        [dots],
        xaxis={"title": {"text": f"← broader      {scale.measure.capitalize()}      narrower →"}, "showgrid": False},
        yaxis={"title": {"text": f"Similarity to {plot_text(label, 30)}"}},
        showlegend=False,
        margin={"t": 48},
        height=460,
    )
    # Edges far past the last term would only squeeze the plot.
    end = 1.03 * max(*places, name)
    edges = [edge for edge in sorted(set(scale.edges(terms) if edges is None else edges)) if edge * name < end]
    for number, (low, high) in enumerate(pairwise([*(edge * name for edge in edges), end])):
        shade = min(0.04 * (number + 1), 0.2)
        figure.add_vrect(low, high, fillcolor=colour, opacity=shade, line_width=0, layer="below")
        text = "name" if edges[number] == 1 else f"{edges[number]:.2f}×"
        figure.add_annotation(x=low, y=1, yref="paper", yanchor="bottom", text=text, showarrow=False)
    return figure
