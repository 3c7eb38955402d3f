"""Coding another file with the trained project."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from pathlib import PurePath
from typing import TypeVar

import streamlit as st

from catelab.project.coded import Coded
from catelab.text.reading import SUFFIXES, Upload, read_table
from catelab.text.table import ReadOptions, Table
from catelab.ui.codes import show_notes
from catelab.ui.export_lists import coded_exports
from catelab.ui.share_charts import share_charts
from catelab.ui.shell import friendly

T = TypeVar("T")

_MANY_UNKNOWN = 0.25


def new_file(coded: Coded) -> None:
    st.markdown("Code next month's file with what this project has learned. Nothing is retrained or replaced.")
    files = st.file_uploader("New file", list(SUFFIXES), accept_multiple_files=True, label_visibility="collapsed")
    if not files:
        return
    with friendly():
        ids = tuple(file.file_id for file in files)

        def read(sheet: str | None) -> Table:
            return read_table([Upload(file.name, file.getvalue()) for file in files], ReadOptions(sheet=sheet))

        table, sheet = _kept("Reading the file", ids, lambda: read(None)), None
        if len(table.sheets) > 1:
            first = table.sheets.index(table.options.sheet) if table.options.sheet in table.sheets else None
            if (sheet := st.selectbox("Sheet", table.sheets, first, width=320)) != table.options.sheet:
                table = _kept("Reading the sheet", (ids, sheet), lambda: read(sheet))
        show_notes(table.notes)
        usual = coded.round.text.columns
        default = usual if set(usual) <= set(table.columns) else table.text_columns
        table = table.with_text_columns(st.multiselect("Text column", table.columns, default, width=480))
        source = ids, sheet, table.text_columns
        applied, unknown = _kept("Coding the file", (coded.key, source), lambda: coded.applied_to(table, source))
        _summary(applied, unknown)
        coded_exports(applied, PurePath(files[0].name).stem, "new")
        share_charts(applied)


def _summary(applied: Coded, unknown_share: float) -> None:
    with st.container(horizontal=True):
        st.metric("Rows coded", f"{len(applied.table):,}")
        st.metric("Words that the model doesn't know", f"{unknown_share:.1%}", help="They have no say in the codes.")
    if unknown_share > _MANY_UNKNOWN:
        st.warning(
            "Many words are unknown. Check that this is the text column. If it is, read some codes before you rely "
            "on them, or train on the old and new files together."
        )


def _kept(doing: str, inputs: Hashable, make: Callable[[], T]) -> T:
    """The last result of each step, for this tab alone."""
    if st.session_state.get(doing, (None,))[0] != inputs:
        with st.spinner(doing):
            st.session_state[doing] = inputs, make()
    return st.session_state[doing][1]
