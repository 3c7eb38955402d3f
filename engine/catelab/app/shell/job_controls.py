"""Starting, stopping and following a job."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import friendly, poll_while
from catelab.project.running.jobs import Job
from catelab.project.running.pacing import duration


def action(label: str, work: Callable[..., None], *arguments: object, **style: Any) -> None:
    """A button that acts before the page is drawn again, so that no redraw in between can swallow the click."""
    st.button(label, on_click=friendly(st.toast)(work), args=arguments, **style)


def milestone(job: Job) -> tuple[object, ...]:
    """Changes whenever the job has something new to show. Take it before reading the results."""
    status = job.status
    return status.running, *(live.snapshot.iteration for live in status.live.values())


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
