"""The user's projects, each with what can be done to it, and the way in for a downloaded one."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from pathlib import Path

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.export_button import export_button
from catelab.app.shell.frame import Session, empty_state, friendly, open_project
from catelab.app.shell.menu import go_to
from catelab.export.files import file_name
from catelab.project.archive import SUFFIX
from catelab.project.library import Entry, Library


def show(session: Session) -> None:
    st.title("Projects", anchor=False)
    st.markdown("A project holds a text, its categories and its results. Every change is saved as you go.")
    with st.container(horizontal=True):
        if st.button("New project", type="primary", icon=":material/add:"):
            open_project(None)
            go_to("text")
        if st.button("Import", icon=":material/upload:"):
            import_dialog(session.library)

    entries = session.library.entries()
    if not entries:
        empty_state("There are no projects yet. One starts when you add text or open the example.", "text", "Add text")
    for entry in entries:
        project_row(session, entry)
    st.caption(f"Kept in {markdown_text(session.library.folder)}")


def project_row(session: Session, entry: Entry) -> None:
    library, is_unreadable = session.library, entry.problem is not None
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"project-{entry.id}"):
        with st.container(gap=None):
            badge = " :green-badge[Current]" if entry.id == session.project_id else ""
            st.markdown(f"**{markdown_text(entry.name)}**{badge}")
            rounds = {0: "Not trained yet", 1: "1 round"}.get(entry.rounds, f"{entry.rounds} rounds")
            changed = f"{datetime.fromtimestamp(entry.changed):%d %b %Y, %H:%M}"
            st.caption(markdown_text(entry.problem or f"{rounds} · changed {changed}"))
        if entry.recoverable:
            recover = friendly(st.toast)(lambda: library.recover(entry.id))
            st.button("Recover", key=f"recover {entry.id}", type="primary", on_click=recover)
        elif st.button("Open", key=f"open {entry.id}", disabled=is_unreadable):
            open_project(entry.id)
            go_to("train" if entry.rounds else "text")
        if st.button("Rename", key=f"rename {entry.id}", type="tertiary", disabled=is_unreadable):
            _rename(library, entry)
        with st.container(width="content", horizontal=True, vertical_alignment="center"):
            with_earlier = bool(entry.earlier_texts) and st.checkbox(
                "With earlier texts",
                key=f"earlier {entry.id}",
                help="Otherwise the download holds only the current text, and the rounds that were trained on it.",
            )
            name, write = file_name(entry.name, SUFFIX), partial(_pack, library, entry.id, with_earlier)
            export_button("Download", name, write, f"download {entry.id}", type="tertiary", disabled=is_unreadable)
        if st.button("Delete", key=f"delete {entry.id}", type="tertiary"):
            _delete(session, entry)


@st.dialog("Import a project")
@friendly()
def import_dialog(library: Library) -> None:
    if file := st.file_uploader(f"A {SUFFIX} file that was downloaded from this page, here or on another computer"):
        with st.spinner("Importing"):
            open_project(library.import_(file))
        st.rerun()


def _pack(library: Library, id: str, earlier_texts: bool, path: Path) -> list[str]:
    library.download(id, path, earlier_texts)
    return []


@st.dialog("Rename project")
@friendly()
def _rename(library: Library, entry: Entry) -> None:
    with st.form(f"name of {entry.id}", border=False):
        name = st.text_input("Name", entry.name)
        wanted = st.form_submit_button("Save", type="primary")
    if wanted:
        library.open(entry.id).rename(name)
        st.rerun()


@st.dialog("Delete project")
@friendly()
def _delete(session: Session, entry: Entry) -> None:
    st.markdown(
        f"This deletes “{markdown_text(entry.name)}” with its categories, results and corrections, and can't be "
        "undone. Your original files are not touched."
    )
    if st.button("Delete for good", type="primary"):
        session.library.delete(entry.id)
        if entry.id == session.project_id:
            open_project(None)
        st.rerun()
