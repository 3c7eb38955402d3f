"""The Dictionary page: a component for the review, under the choices that apply to the whole set."""

from __future__ import annotations

from functools import partial

import msgspec
import streamlit as st

from catelab.app.dictionary import review
from catelab.app.shell.component import component, reported
from catelab.app.shell.export_button import export_button
from catelab.app.shell.frame import Session, friendly, friendly_fragment, need_categories, need_text
from catelab.app.shell.waiting import awaited
from catelab.app.workbench.importing import import_dialog
from catelab.app.workbench.screen import FULL_WINDOW, bench_of
from catelab.export.files import file_name
from catelab.export.sheets import write_sheets
from catelab.project.project import Project
from catelab.project.views.dictionary import appendix_of, export_dictionary
from catelab.tasks import task_for

_FORMS = {".xlsx": "Excel", ".csv": "CSV", ".yaml": "YAML (quanteda)", ".dic": "LIWC dictionary"}
_SUGGESTIONS = 25
_EXACT = (
    "A text gets each category of which it holds an entry, and no model has a say. Reading, checks, shares, profiles, "
    "the report and new files all follow this choice."
)


def show(session: Session) -> None:
    project, name = need_text(session), session.set_name
    st.html(FULL_WINDOW)
    st.title("Dictionary", anchor=False)
    with session.tools, friendly():
        _toolbar(project, name)
    need_categories(session)
    text = project.texts.current
    with st.container(), friendly():
        awaited(
            "Reading the words",
            lambda: task_for(("lookup", project.folder), text, partial(project.codings.lookup, text)),
        )
    _component(session, project)


def _toolbar(project: Project, name: str) -> None:
    st.session_state["exact"] = project.state.set(name).exact
    choose = friendly(st.toast)(lambda: project.sets.set_exact(name, st.session_state["exact"]))
    st.toggle("Code by exactly this dictionary", key="exact", help=_EXACT, on_change=choose)
    if st.button("Import", icon=":material/upload:"):
        import_dialog(project, name)
    with st.popover("Save", icon=":material/download:"):
        # Each file is made at the click, since an edit doesn't redraw this bar.
        export_button(
            "Appendix table",
            file_name(name, "-appendix.xlsx"),
            lambda path: write_sheets(path, [appendix_of(project, project.rounds.new(name))]),
            "appendix",
            type="primary",
            width="stretch",
        )
        count = _SUGGESTIONS * st.checkbox(f"Add {_SUGGESTIONS} unreviewed suggestions to each category")
        for suffix, label in _FORMS.items():
            export_button(
                label,
                file_name(name, f"-dictionary{suffix}"),
                lambda path: export_dictionary(path, project, project.rounds.new(name), count),
                f"dictionary{suffix}",
                width="stretch",
            )


@st.fragment
def _component(session: Session, project: Project) -> None:
    name = session.set_name
    key = f"dictionary {session.project_id} {name}"

    def message() -> review.Message:
        return msgspec.convert(reported(key, "message") or {}, review.Message)

    @friendly(lambda _: None)
    def hear() -> None:
        """A callback is run even if the user has left the page before this fragment had its turn."""
        bench_of(session).inbox.take(message().operations)

    with friendly_fragment(project, name):
        hear()
        if not project.sets.categories(name):
            st.rerun()
        data = review.answer(project, session.job, bench_of(session).inbox, name, message())
        component(
            "app/dictionary/browser/main.js", key, data | {"project": session.project_id, "set": name}, message=hear
        )
