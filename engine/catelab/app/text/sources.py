"""Bringing text in: files, pasted text or the example, up to the project that holds it."""

from __future__ import annotations

from pathlib import PurePosixPath

import streamlit as st

from catelab.app.shell.frame import Session, friendly, open_project
from catelab.app.shell.menu import go_to
from catelab.app.shell.waiting import progress_bar
from catelab.app.text.reading_preview import first_rows, forget_reading, reading_preview, show_notes
from catelab.ingest.reading import Upload
from catelab.ingest.table import Table
from catelab.project.example import EXAMPLE_CREDIT, EXAMPLE_NAME
from catelab.project.starting import start_example, start_project
from catelab.project.storage.state import LONGEST_NAME

_TAKEN = "texts taken"  # part of the inputs' keys, so that they start empty once their text is in a project


def example_card(session: Session, is_next_step: bool) -> None:
    st.subheader("Or try the example", anchor=False)
    st.markdown(
        f"**{EXAMPLE_NAME}** since 1790, a paragraph a document, with three category sets ready to train: "
        "countries, policy areas and foreign affairs. Nothing is downloaded."
    )
    with st.container(horizontal=True):
        opening = st.button(
            "Open the example", type="primary" if is_next_step else "secondary", icon=":material/play_arrow:"
        )
        comparing = st.button("See CatE beside word2vec", icon=":material/compare:")
    if opening or comparing:
        with friendly():
            id = start_example(session.library, progress_bar("example"))
            if comparing:
                open_project(id)
                go_to("compare")
            _finish(id)
    st.caption(EXAMPLE_CREDIT)


def text_inputs() -> list[Upload]:
    """What the user has given on the tab that is showing."""
    taken = st.session_state.get(_TAKEN, 0)
    upload, paste = st.tabs(["Upload files", "Paste text"], key="way in", on_change="rerun")
    with upload:
        files = st.file_uploader(
            "Files", accept_multiple_files=True, key=f"files {taken}", label_visibility="collapsed"
        )
        st.caption(
            "Tables (CSV, Excel, SPSS, JSON, XML), documents (Word, PDF, text), transcripts and subtitles, news and "
            "literature downloads, or a ZIP of them. Several files make one table. Your text stays on this computer."
        )
    with paste:
        pasted = st.text_area(
            "Your text",
            key=f"pasted {taken}",
            height=140,
            placeholder="One answer, review or paragraph a line. Cells copied from a spreadsheet work too.",
            label_visibility="collapsed",
            persist_state="session",
        )
        if st.button("Preview") and not pasted.strip():  # a click is what makes the browser send the text
            st.info("Paste some text first.")
    if paste.open:
        return [Upload("Pasted text.txt", pasted.encode(errors="replace"))] if pasted.strip() else []
    return [Upload(file.name, file.getvalue()) for file in files]


def take_text(session: Session, uploads: list[Upload]) -> None:
    """Preview the uploads, and put them in a project when the user says so."""
    if not uploads:
        forget_reading()
        return
    next_step = st.container()  # above the preview, where it is seen without scrolling
    if (table := reading_preview(uploads)) is not None:
        first_rows(table)
        show_notes(table.notes)
        with next_step:
            _destination(session, table, uploads)


def _destination(session: Session, table: Table, uploads: list[Upload]) -> None:
    project = session.project
    choices = {"Start a new project": False, "Replace this project's text": True}
    if project and project.state.text:
        captions = [
            "This project stays as it is.",
            "Categories stay. The old text and your corrections are kept only with rounds trained on it, in History.",
        ]
        replacing = choices[st.radio("Where should this text go?", list(choices), captions=captions)]
    else:
        replacing = project is not None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suggested = PurePosixPath(table.names[0]).stem[: LONGEST_NAME // 2]
        name = suggested if replacing else st.text_input("Project name", suggested, width=360)
        wanted = st.button("Use this text", type="primary")
    if wanted:
        with friendly():
            if project and replacing:
                project.texts.change(table, progress=progress_bar("text"))
                id = str(session.project_id)
            else:
                id = start_project(session.library, name, table, progress_bar("text"))
            session.library.open(id).inputs.add(uploads)
            _finish(id)


def _finish(project_id: str | None) -> None:
    open_project(project_id)
    st.session_state[_TAKEN] = st.session_state.get(_TAKEN, 0) + 1
    forget_reading()
    st.rerun()
