"""A plotly chart that keeps its zoom and selection when the figure changes, as `st.plotly_chart` does not."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import plotly
import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component

from catelab.figures.style import CONFIG


def is_dark() -> bool:
    """The theme to build a `Look` for. A chart reruns the page if this turns out wrong."""
    return st.context.theme.type == "dark"


def live_chart(figure: go.Figure, key: str, selectable: bool = False) -> list[Any]:
    """Draw a figure, and return the customdata of the points that are clicked or lassoed.

    The zoom lasts as long as the key and the figure's `uirevision` do. The selection lasts until the user makes
    another or double-clicks.
    """
    chart = st.components.v2.component("catelab_chart", js=asset(__file__, ".js"), isolate_styles=False)
    state = chart(
        key=component_key(key),
        data={
            "figure": figure.to_json(),
            "config": CONFIG,
            "height": figure.layout.height or 450,
            "selectable": selectable,
            "dark": is_dark(),
            "plotly": _plotly_address(),
        },
        on_selection_change=lambda: None,
        on_theme_change=lambda: None,
    )
    return (state.get("selection") or {}).get("points", [])


def component_key(key: str) -> str:
    """A key may hold a label, and Streamlit refuses a component's key with "__"."""
    return key.encode().hex()


@cache
def asset(module_file: str, suffix: str) -> str:
    """The script or style sheet that lies beside a module, under its name."""
    return Path(module_file).with_suffix(suffix).read_text(encoding="utf-8")


def served(name: str, folder: Path, file: str) -> str:
    """A file's address. Streamlit serves a first-generation component's folder, and the browser caches it."""
    parts = (st.get_option("server.baseUrlPath").strip("/"), "component", declare_component(name, folder).name, file)
    return f"/{'/'.join(filter(None, parts))}"


def _plotly_address() -> str:
    return f"{served('plotly', Path(plotly.__file__).parent / 'package_data', 'plotly.min.js')}?v={plotly.__version__}"
