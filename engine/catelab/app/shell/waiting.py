"""Work that a page waits for, with its progress and a way to stop it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.menu import EndOfPage
from catelab.progress import Progress, Stopped
from catelab.tasks import Task

T = TypeVar("T")

_UNANNOUNCED_SECONDS, _REDRAW_SECONDS = 0.4, 0.2


def progress_bar(name: str, stoppable: bool = True, on_stop: Callable[[], None] | None = None) -> Progress:
    """The bar shows from the first report, and goes when the share reaches 1. `name` tells it from the page's others.

    A click on Stop runs the page again, which ends this run at its next report. A click inside a fragment or a dialog
    waits for the run to end, so those are not `stoppable`.
    """
    place = st.empty()
    bar = None

    def report(stage: str, share: float) -> None:
        nonlocal bar, stoppable
        if share >= 1:
            bar = None
            place.empty()
            return
        if bar is None:
            with place.container(horizontal=True, vertical_alignment="center"):
                bar = st.container().empty()
                if stoppable:
                    st.button("Stop", key=f"stop {name}", on_click=on_stop, icon=":material/stop:")
                    stoppable = False  # a run can draw a button only once
        bar.progress(max(0.0, float(share)), markdown_text(stage))

    return report


def awaited(doing: str, start: Callable[[], Task[T]], stoppable: bool = True) -> T:
    """The task's result. Its work goes on if the user leaves the page; if they stop it, the page ends here."""
    stopped = f"stopped {doing}"
    if st.session_state.pop(stopped, False):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"{doing} was stopped. Nothing is lost.", width="content")
            st.button("Start again", key=f"again {doing}", icon=":material/play_arrow:")
        raise EndOfPage
    task = start()

    def stop() -> None:
        task.stop()
        st.session_state[stopped] = True

    report = progress_bar(doing, stoppable, stop)
    if not task.ends_within(_UNANNOUNCED_SECONDS):
        report(doing, 0)
        while not task.ends_within(_REDRAW_SECONDS):
            report(task.stage or doing, min(task.share, 0.99))
        report(doing, 1)
    try:
        return task.result()
    except Stopped:  # from another tab, or by newer work
        st.rerun()
