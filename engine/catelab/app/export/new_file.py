"""Coding another file with the trained project."""

from __future__ import annotations

from functools import partial
from pathlib import PurePath

import streamlit as st

from catelab.app.coding.frame import show_notes, show_warnings
from catelab.app.coding.share_charts import share_charts
from catelab.app.export.export_lists import coded_exports
from catelab.app.shell.frame import friendly
from catelab.app.shell.waiting import awaited
from catelab.app.text.reading_preview import forget_reading, reading_preview
from catelab.ingest.reading import SUFFIXES, Upload
from catelab.project.views.coded import Coded
from catelab.tasks import task_for

_APPLIED = "coded new file"
_MANY_UNKNOWN = 0.25


def new_file(coded: Coded) -> None:
    st.markdown("Code next month's file with what this project has learned. Nothing is retrained or replaced.")
    files = st.file_uploader("New file", list(SUFFIXES), accept_multiple_files=True, label_visibility="collapsed")
    uploads = [Upload(file.name, file.getvalue()) for file in files]
    if not uploads:
        forget_reading()
        st.session_state.pop(_APPLIED, None)
    elif (table := reading_preview(uploads, coded.table.usual)) is not None:
        show_notes(table.notes)
        source = tuple(file.file_id for file in files), table.options
        with friendly():
            if st.session_state.get(_APPLIED, (None,))[0] != (coded.key, source):
                work, purpose = partial(coded.applied_to, table, source), (_APPLIED, coded.project.folder, source[0])
                found = awaited("Coding the file", lambda: task_for(purpose, (coded.key, source), work))
                st.session_state[_APPLIED] = (coded.key, source), *found
            _, applied, unknown_share = st.session_state[_APPLIED]
            _summary(applied, unknown_share)
            show_warnings(applied)
            coded_exports(applied, PurePath(files[0].name).stem, "new")
            share_charts(applied)


def _summary(applied: Coded, unknown_share: float) -> None:
    with st.container(horizontal=True):
        st.metric("Rows coded", f"{len(applied.table):,}")
        if applied.coding.is_exact:
            return
        st.metric("Words that the model doesn't know", f"{unknown_share:.1%}", help="They have no say in the codes.")
    if unknown_share > _MANY_UNKNOWN:
        st.warning(
            "Many words are unknown. Check that this is the text column. If it is, read some codes before you rely "
            "on them, or train on the old and new files together."
        )
