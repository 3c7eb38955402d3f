"""What every page shares: the open project, the menu, empty states and errors."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import NoReturn, ParamSpec

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catelab.app.shell.chart import is_dark
from catelab.app.shell.escaping import html_text, markdown_text
from catelab.app.shell.menu import EndOfPage, draw_menu, link, next_step
from catelab.codebook.categories import Categories
from catelab.disk import UNHARMED, cause_of
from catelab.errors import InputError
from catelab.export.figures.style import Look, look_of
from catelab.project.library import Library
from catelab.project.project import Project
from catelab.project.running.jobs import Job, Jobs
from catelab.project.running.results import Results
from catelab.project.storage.state import DEFAULT_SET

P = ParamSpec("P")
_PROJECT = "project"  # the open project's id, in the address and in the session
_SET = "set"  # likewise the tab's own set; the project only remembers the last one chosen in any tab
_SWITCHER = "set switcher"


@dataclass(frozen=True)
class Session:
    library: Library
    jobs: Jobs
    project: Project | None
    project_id: str | None
    set_name: str
    look: Look
    tools: DeltaGenerator  # the right end of the row of tabs

    @property
    def job(self) -> Job:
        """The open project's job. Call a guard first."""
        return self.jobs.of(self.project or _no_text())


def enter(note_job: bool = True) -> Session:
    """The first call of every page. One that shows the job's progress itself needs no note of it in the menu."""
    bar, tools = draw_menu()
    library, jobs = _library(), _jobs()
    id, project = st.query_params.get(_PROJECT) or st.session_state.get(_PROJECT, library.opened_id), None
    if id:
        with friendly():
            project = library.open(id)
    open_project(id if project else None)
    if project is None:
        with bar:
            link("projects", "Projects", ":material/folder_open:")
        return Session(library, jobs, None, None, DEFAULT_SET, look_of({}, is_dark()), tools)
    jobs.of(project).warm_up_early()
    state = project.state
    name = st.query_params.get(_SET) or st.session_state.get(_SET)
    name = name if name in state.sets else state.active_set
    open_set(name, in_address=len(state.sets) > 1)
    look = look_of(state.set(name).draft.colours, is_dark())
    with bar:
        with st.container(width="content"):
            if note_job:
                poll_while(jobs.of(project), every=1)(_job_note)(jobs.of(project))
        _switchers(project, name)
    return Session(library, jobs, project, id, name, look, tools)


def open_project(id: str | None) -> None:
    """Make a project, or none, the open one from the next run of a page."""
    if st.session_state.get(_PROJECT, id) != id:
        open_set(None)
    st.session_state[_PROJECT] = id
    _put_in_address(_PROJECT, id)


def open_set(name: str | None, in_address: bool = True) -> None:
    """Make a category set this tab's from the next run of a page. With None, it is the project's last chosen."""
    st.session_state[_SET] = name
    _put_in_address(_SET, name if in_address else None)


def _put_in_address(name: str, value: str | None) -> None:
    if value is None:
        st.query_params.pop(name, None)
    elif st.query_params.get(name) != value:
        st.query_params[name] = value


def need_text(session: Session) -> Project:
    return session.project if session.project and session.project.state.text else _no_text()


def need_categories(session: Session) -> Categories:
    return need_text(session).sets.categories(session.set_name) or empty_state(
        "There are no categories yet. Name a few things that you want to find in the text.",
        "train",
        "Name your categories",
    )


def need_result(session: Session) -> Results:
    """The active set's round in training, or else its latest."""
    project = need_text(session)
    with friendly():
        results = session.job.results(session.set_name) or _no_result(session)
        if results.round.text.table != project.texts.current.table:
            empty_state("The text was replaced, and the new one has not been trained yet.", "train", "Train")
        return results
    return empty_state("The saved results can't be shown. Training makes them afresh.", "train", "Train")


def _no_result(session: Session) -> NoReturn:
    need_categories(session)
    if session.job.status.running:
        empty_state("The first results are on their way. This page opens when they are ready.", "train", "Watch")
    empty_state("These categories have not been trained yet. Train once, and this page fills in.", "train", "Train")


def empty_state(message: str, page: str, label: str) -> NoReturn:
    """Say in Markdown what is missing, link to the page that provides it, and stop."""
    with st.container(border=True):
        st.markdown(message)
        next_step(page, label)
    raise EndOfPage


@contextmanager
def friendly(show: Callable[[str], object] = st.error) -> Iterator[None]:
    """Show what the user can put right as a plain message. For a callback: `@friendly()` or `@friendly(st.toast)`."""
    try:
        yield
    except InputError as error:
        show(markdown_text(error))
    except MemoryError:
        show("There is not enough memory for this. Close other programs, or use less text.")
    except OSError as error:
        show(markdown_text(f"{cause_of(error)} {UNHARMED}"))


@contextmanager
def friendly_fragment(project: Project, set_name: str) -> Iterator[None]:
    """`friendly`, but if another tab has deleted the project or the set, the page as a whole knows what to show."""
    with friendly():
        try:
            yield
        except InputError:
            if project.store.changed() is None or set_name not in project.state.sets:
                st.rerun()
            raise


def chip(label: str, look: Look) -> str:
    """A category's name in its colour, as HTML for `st.html`."""
    colour = look.colour(label)
    return (
        f'<span style="display:inline-block;padding:.1em .7em;border-radius:1em;font-weight:600;'
        f'overflow-wrap:anywhere;background:{colour}22"><span aria-hidden="true" style="display:inline-block;'
        f'width:.65em;height:.65em;margin-right:.45em;border-radius:50%;background:{colour}"></span>'
        f"{html_text(label)}</span>"
    )


def poll_while(job: Job, every: float = 0.5) -> Callable[[Callable[P, None]], Callable[P, None]]:
    """Make a function a fragment that redraws while the job runs, and reruns the page when the work ends.

    Apply it in each run of the page, after any job has been started: `poll_while(job)(draw)(arguments)`.
    """

    def decorate(draw: Callable[P, None]) -> Callable[P, None]:
        running = job.status.running

        @wraps(draw)
        def fragment(*args: P.args, **kwargs: P.kwargs) -> None:
            if running != job.status.running:
                st.rerun()
            draw(*args, **kwargs)

        return st.fragment(fragment, run_every=every if running else None)

    return decorate


@st.cache_resource(show_spinner=False)
def _library() -> Library:
    return Library()


@st.cache_resource(show_spinner=False)
def _jobs() -> Jobs:
    jobs = Jobs()
    jobs.prepare()
    return jobs


def _no_text() -> NoReturn:
    empty_state("There is no text yet. Bring your own, or start with the example.", "text", "Add text")


def _switchers(project: Project, set_name: str) -> None:
    @friendly(st.toast)
    def choose() -> None:
        open_set(st.session_state[_SWITCHER])
        project.sets.choose(st.session_state[_SWITCHER])

    state = project.state
    link("projects", markdown_text(state.name), ":material/folder_open:")
    if len(state.sets) > 1:
        st.session_state[_SWITCHER] = set_name
        st.selectbox(
            "Category set",
            list(state.sets),
            key=_SWITCHER,
            on_change=choose,
            label_visibility="collapsed",
            icon=":material/category:",
            width=200,
        )


def _job_note(job: Job) -> None:
    if (status := job.status).running:
        st.caption(f":material/progress_activity: {markdown_text(status.stage)} · {status.share:.0%}", width="content")
