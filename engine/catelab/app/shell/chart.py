"""A plotly chart that keeps its zoom and selection when the figure changes, as `st.plotly_chart` does not."""

from __future__ import annotations

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from catelab.app.shell.component import component, plotting, rerun
from catelab.export.figures.style import as_data


def is_dark() -> bool:
    """The theme to build a `Look` for. A chart reruns the page if this turns out wrong."""
    return st.context.theme.type == "dark"


def live_chart(figure: go.Figure, key: str, selectable: bool = False) -> list[Any]:
    """Draw a figure, and return the customdata of the points that are clicked or lassoed.

    The zoom lasts as long as the key and the figure's `uirevision` do. The selection lasts until the user makes
    another or double-clicks.
    """
    data = {"figure": as_data(figure), "selectable": selectable, "dark": is_dark(), "plotting": plotting()}
    state = component("app/shell/chart.js", key, data, isolated=False, selection=rerun, theme=rerun)
    return (state.get("selection") or {}).get("points", [])
