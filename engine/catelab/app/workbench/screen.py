"""The workbench as a Streamlit component. It asks for its own redraws, which are of this fragment alone."""

from __future__ import annotations

from pathlib import Path

import msgspec
import streamlit as st

from catelab.app.shell.component import component, plotting, reported, rerun
from catelab.app.shell.frame import Session, friendly, friendly_fragment, need_text
from catelab.app.shell.menu import go_to
from catelab.app.text.pretrained_offer import pretrained_offer
from catelab.app.workbench.bench import Bench, Message
from catelab.app.workbench.expert_settings import expert_settings
from catelab.app.workbench.sets import set_toolbar
from catelab.project.project import Project

AMONG_OTHER = "themes among Other"
"""In the session: whether the Themes page looks only at the documents that fit no category."""

_PAGES = ("text", "themes", "documents", "teach", "dictionary")
_DIALOG, _OFFERED, _LOOKED_UP = "pretrained dialog wanted", "pretrained start offered", "word looked up"
# A screen that fills the window, with a title only for screen readers.
FULL_WINDOW = """<style>
.stApp [data-testid="stMainBlockContainer"] { padding-bottom: 0; }
[data-testid="stMainBlockContainer"] > [data-testid="stVerticalBlock"] { gap: .5rem; }
[data-testid="stElementContainer"]:has(h1) { position: absolute; width: 1px; height: 1px; overflow: hidden; }
[data-testid="stElementContainer"][data-stale="true"] { opacity: 1; }
</style>"""


def show(session: Session) -> None:
    project = need_text(session)
    st.html(FULL_WINDOW)
    st.title("Categories", anchor=False)
    with session.tools, friendly():
        set_toolbar(project, session.set_name)
        expert_settings(session, project, _want_dialog)
    if st.session_state.pop(_OFFERED, False) and project.state.settings.pretrained:
        session.job.follow(session.set_name, start=True)
    _component(session, project, st.session_state.pop(_LOOKED_UP, None))
    if st.session_state.pop(_DIALOG, False):
        st.session_state[_OFFERED] = project.sets.categories(session.set_name) and not project.state.settings.pretrained
        _pretrained_dialog(session)


def look_up(word: str) -> None:
    """Go to the workbench, with this word picked."""
    st.session_state[_LOOKED_UP] = word
    go_to("train")


def open_pretrained_offer() -> None:
    """Go to the workbench, with the pretrained start on offer."""
    _want_dialog()
    go_to("train")


@st.fragment
def _component(session: Session, project: Project, looked_up: str | None) -> None:
    name = session.set_name
    key = f"workbench {session.project_id} {name}"

    def message() -> Message:
        return msgspec.convert(reported(key, "message") or {}, Message)

    @friendly(lambda _: None)  # the answer meets the same error, and shows it
    def hear() -> None:
        """A callback is run even if the user has left the page before this fragment had its turn."""
        bench_of(session).hear(name, message())

    with friendly_fragment(project, name):
        data = bench_of(session).answer(name, message())
        data |= {"project": session.project_id, "set": name, "lookedUp": looked_up}
        asked = component(
            "app/workbench/browser/main.js", key, data | {"plotting": plotting()}, message=hear, open=rerun
        ).get("open")
        if asked == "themes of Other":
            st.session_state[AMONG_OTHER] = True
            go_to("themes")
        if asked in _PAGES:
            go_to(asked)
        if asked == "pretrained":  # opened from here, the dialog would close at the next redraw
            _want_dialog()
            st.rerun()


def _want_dialog() -> None:
    st.session_state[_DIALOG] = True


@st.dialog("Start from a pretrained model", width="medium")
@friendly()
def _pretrained_dialog(session: Session) -> None:
    pretrained_offer(session)


def bench_of(session: Session) -> Bench:
    return _bench((project := need_text(session)).folder, project, session)


@st.cache_resource(show_spinner=False, max_entries=16)
def _bench(folder: Path, _project: Project, _session: Session) -> Bench:
    return Bench(_project, _session.job, _session.jobs.mapper)
