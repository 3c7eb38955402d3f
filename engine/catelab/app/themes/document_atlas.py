"""The map of documents, with a table of those that are lassoed and more like any one of them."""

from __future__ import annotations

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from catelab.app.shell.chart import live_chart
from catelab.app.shell.colours import look_for
from catelab.app.shell.frame import friendly
from catelab.app.themes.theme_cards import theme_look
from catelab.export.figures.document_map import document_map
from catelab.findings.maps.mapper import Mapper
from catelab.findings.topics.themes import Theme, more_like
from catelab.project.views.coded import Coded
from catelab.project.views.discovery import Discovery, theme_of_rows

_LONGEST_TEXT = 2000
_TABLE: dict[str, Any] = {
    "hide_index": True,
    "row_height": 72,  # from about this height, text wraps
    "column_config": {"Row": st.column_config.NumberColumn(width=60), "Text": st.column_config.TextColumn(width=680)},
}


def document_atlas(
    found: Discovery, mapper: Mapper, themes: list[Theme], rows: np.ndarray | None, coded: Coded | None
) -> None:
    table = found.table
    groups = {"Category": coded.coding.categories(coded.strictness)} if coded else {}
    groups["Theme"] = theme_of_rows(themes, len(table))
    columns = {f"Column: {name}": name for name in table.columns if name not in table.text_columns}
    choice = st.selectbox("Colour by", [*groups, *columns], 0 if rows is None else len(groups) - 1, width=280)
    look = look_for(coded.project, coded.round) if coded and choice != "Theme" else theme_look(themes)

    # Once shown, a rough map stays until the user asks, or it would change under their lasso.
    key = f"map {hash((found.round.model, None if rows is None else rows.tobytes()))}"
    is_fine = st.session_state.setdefault(f"fine {key}", mapper.ready)

    def draw() -> go.Figure:
        values = groups[choice] if choice in groups else table.column(columns[choice])
        figure = document_map(documents, table, look, values, columns.get(choice, choice))
        return figure.update_layout(uirevision=documents.method)

    with st.spinner("Drawing the map"):
        documents = found.map(mapper if is_fine else None, rows)
        shown = documents, choice, look.dark, coded and coded.key, *themes
        figure = found.project.memory.recall("atlases", shown, draw)
    points = live_chart(figure, key, selectable=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"Similar texts lie close together ({documents.method}). Draw around some to read them, or click one for "
            f"more like it. Double-click to clear. {documents.note or ''}"
        )
        if not is_fine and mapper.alive:
            st.button("Draw a clearer map", on_click=_refine, args=(f"fine {key}", mapper))
    if points:
        _selection(found, sorted(row for (row,) in points), groups)


def _refine(key: str, mapper: Mapper) -> None:
    st.session_state[key] = mapper.ready
    if not mapper.ready:
        st.toast("UMAP is still loading, which takes up to a minute after the app starts. Try again shortly.")


def _selection(found: Discovery, rows: list[int], groups: dict[str, np.ndarray]) -> None:
    st.subheader(f"{len(rows):,} selected", anchor=False)
    records, key = _records(found, rows, groups), f"lassoed {hash(tuple(rows))}"
    picked = st.dataframe(records, on_select="rerun", selection_mode="single-row", key=key, **_TABLE)
    if not (places := picked["selection"]["rows"] if len(rows) > 1 else [0]):
        st.caption("Tick a row for more like it. Double-click a text to read on.")
        return
    st.subheader(f"More like row {rows[places[0]] + 1:,}", anchor=False)
    with friendly():
        similar = dict(more_like(found.model, rows[places[0]]))
        cosines = [round(cosine, 2) for cosine in similar.values()]
        st.dataframe(_records(found, list(similar), groups) | {"Similarity": cosines}, **_TABLE)


def _records(found: Discovery, rows: list[int], groups: dict[str, np.ndarray]) -> dict[str, Any]:
    texts = [" ".join(text[:_LONGEST_TEXT].split()) for text in found.table.texts(rows)]
    return {"Row": [row + 1 for row in rows], "Text": texts} | {name: of[rows].tolist() for name, of in groups.items()}
