"""Starting, stopping and following a job."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from catelab.project.project import Project
from catelab.project.running.jobs import Job
from catelab.project.running.pacing import estimate
from catelab.project.storage.state import Round
from catelab.project.views.results import Results
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import Session, friendly, poll_while

LONG_SECONDS = 20
"""Work that should take longer than this is announced."""


def action(label: str, work: Callable[..., None], *arguments: object, **style: Any) -> None:
    """A button that acts before the page is drawn again, so that no redraw in between can swallow the click."""
    st.button(label, on_click=friendly(st.toast)(work), args=arguments, **style)


def run_buttons(session: Session, project: Project, results: Results | None) -> None:
    """At most one is primary: the one to press next."""
    job, name, running = session.job, session.set_name, session.job.status.running
    outdated = bool(results and not running and is_outdated(project, results.round))
    unfinished = bool(results and not results.round.finished and not outdated)

    def button(label: str, work: Callable[[str], None], icon: str, help: str, primary: bool = False) -> None:
        kind = "primary" if primary and not running else "secondary"
        action(label, work, name, key=label, icon=f":material/{icon}:", help=help, type=kind, disabled=running)

    start = "Retrain" if outdated else "Run"
    button(start, job.run, "play_arrow", "Train a new round. Earlier ones stay in History.", outdated or not results)
    button("One iteration", job.step, "skip_next", "Read the text once, then pause.")
    if results:
        help = "Train this round to its end." if unfinished else "Give this round one more iteration."
        button("Continue", job.resume, "fast_forward", help, unfinished)


def is_outdated(project: Project, round: Round) -> bool:
    state = project.state
    now = state.set(round.set_name).categories, state.text, state.settings
    return now != (round.draft.categories, round.text, round.settings)


def milestone(job: Job) -> tuple[object, ...]:
    """Changes whenever the job has something new to show. Take it before reading the results."""
    live = job.status.live
    return job.status.running, job.changing, live and (live.snapshot.iteration, live.snapshot.frame.method)


def follow(job: Job, shown: tuple[object, ...], task: str) -> None:
    """Progress with a Stop button, or how this page's task went wrong. The page reruns at each new `milestone`."""

    @poll_while(job, every=0.4)
    def draw() -> None:
        if milestone(job) != shown:
            st.rerun()
        status = job.status
        if status.running:
            left = "" if status.seconds_left is None else f" · about {duration(status.seconds_left)} left"
            st.progress(min(1.0, max(0.0, status.share)), markdown_text(status.stage) + left)
        elif status.error and status.task == task:
            st.error(markdown_text(status.error))
        elif status.stopped and status.task == task:
            st.caption("Stopped. Whatever was finished is kept.")

    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            draw()
        if job.status.running:
            action("Stop", job.stop, key="stop job", icon=":material/stop:")


def forecast(session: Session, project: Project, reruns: int = 0) -> str:
    """What to know before starting a round, or so many reruns of it. Empty if there is nothing."""
    notes, expected = [], estimate(project, session.set_name, reruns)
    if expected.seconds > LONG_SECONDS:
        notes.append(
            f"Training takes roughly {duration(expected.seconds)} and {expected.bytes / 1e9:.1f} GB of memory."
        )
    plan = project.state.settings.resolve(project.texts.corpus().n_tokens)
    if not plan.repeatable:
        notes.append(f"Training uses {plan.threads} threads, so a run won't repeat exactly. One thread does repeat.")
    return " ".join(notes)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} hours"
