"""One category's terms from broad to specific: as a plot, and as a table whose bands can be moved."""

from __future__ import annotations

import math

import streamlit as st

from catelab.app.explore.term_board import Row, term_board, term_chip
from catelab.app.shell.chart import live_chart
from catelab.app.workbench.screen import look_up
from catelab.coder.lists.lists import BAND_EDGES, Band
from catelab.export.figures.kappa import kappa_plot
from catelab.export.figures.style import Look
from catelab.findings.snapshot import Snapshot

_TERMS_A_BAND = 8


def specificity(snapshot: Snapshot, look: Look) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox("Category", snapshot.labels, width=290) or ""
        edges = _chosen_edges()
        st.caption("Higher terms are closer to the category. Those further to the right keep to a narrower subject.")
    figure = kappa_plot(snapshot, label, look, edges)
    if points := live_chart(figure, f"specificity of {label}", selectable=True):
        look_up(points[0][0])
    if label in snapshot.nearest:
        bands = snapshot.bands(label, edges, _TERMS_A_BAND)
        cells = [[term_chip(term) for term in band.terms] for band in bands]
        term_board([Row(label, look.colour(label), cells)], "bands", [_heading(band) for band in bands])


def _chosen_edges() -> list[float] | None:
    with st.popover("Adjust the bands", icon=":material/tune:"):
        if not st.toggle("Choose where each band starts", help="As a multiple of the figure of the category's name."):
            return None
        starts = enumerate(BAND_EDGES, 2)
        return sorted({st.slider(f"Band {at} starts at", 0.25, 3.0, edge, 0.05, "%.2f×") for at, edge in starts})


def _heading(band: Band) -> str:
    if band.low == 0:
        return f"Below {band.high:.2f}× the name"
    return f"Above {band.low:.2f}×" if math.isinf(band.high) else f"{band.low:.2f}× to {band.high:.2f}×"
