"""A download that is written only when it is asked for, and then shows what its writer had to say."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import friendly
from catelab.export.files import Download, as_download
from catelab.tasks import Task

Writer = Callable[[Path], list[str]]

MANY_ROWS = 50_000
"""A download gives up after three minutes, so files of more rows go by `long_export`."""

_POLL_SECONDS = 0.5
_HIDDEN = "<style>[class*='st-key-held_'], div:has(> [class*='st-key-held_']) { display: none; }</style>"


@dataclass
class _Order:
    """The browser asks for the content and the page for the notes, on two threads. The file is written once."""

    make: Callable[[], Download]
    _lock: Lock = field(default_factory=Lock)
    _made: Download | None = None

    def made(self) -> Download:
        with self._lock:
            self._made = self._made or self.make()
            return self._made


def export_button(label: str, name: str, write: Writer, key: str, zipped: bool = False, **style: Any) -> None:
    """`zipped` says that the writer makes several files, which come as one ZIP."""
    saved_as = Path(name).with_suffix(".zip").name if zipped else name
    download_button(label, saved_as, partial(as_download, name, write), key, **style)


@st.fragment  # a run of the whole page would withdraw every other button's file until it got that far
def download_button(label: str, name: str, make: Callable[[], Download], key: str, **style: Any) -> None:
    """Use it for every download. Its file is made at the click."""
    order, placed = _Order(make), f"ordered {key}"
    st.download_button(
        label,
        lambda: order.made().content,
        name,
        key=key,
        on_click=st.session_state.update,
        args=({placed: order},),
        **style,
    )
    if clicked := st.session_state.pop(placed, None):
        with friendly():
            with st.spinner("Writing the file"):
                made = clicked.made()
            # Streamlit ties a deferred file to no session, and deletes it once any two runs have ended, fetched or
            # not. A button that holds the same bytes under the same name keeps it.
            with st.container(key=f"held_{key.encode().hex()}"):
                st.html(_HIDDEN)
                st.download_button("Held", made.content, name, key=f"held {key}")
            for note in made.notes:
                st.info(markdown_text(note))


def long_export(
    what: str, name: str, write: Callable[..., list[str]], key: str, version: Hashable, **style: Any
) -> None:
    """For a file that takes minutes: one click has it written, and a second saves it. `write` takes a `progress`."""
    kept = f"writing {key}"  # with the session, so that the user can visit other pages meanwhile
    task: Task[Download] | None = st.session_state.get(kept)
    if task and (task.stopped or task.version != version):
        st.session_state.pop(kept).stop()
        task = None

    def start() -> None:
        st.session_state[kept] = Task(lambda progress: as_download(name, partial(write, progress=progress)), version)

    if task is None:
        st.button(f"Write the {what}", key=f"write {key}", on_click=start, **style)
    elif task.ends_within(0):
        _offer(what, task, kept, **style)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                _follow(task)
            st.button("Stop", key=f"stop {key}", on_click=task.stop, icon=":material/stop:")


@st.fragment(run_every=_POLL_SECONDS)
def _follow(task: Task[Download]) -> None:
    if task.ends_within(0):
        st.rerun()
    st.progress(task.share, task.stage or "Starting")


def _offer(what: str, task: Task[Download], kept: str, **style: Any) -> None:
    del st.session_state[kept]  # unless it has succeeded, so that a failure can be tried again
    with friendly():
        made = task.result()
        st.session_state[kept] = task
        download_button(f"Download the {what}", made.name, lambda: made._replace(notes=[]), f"save {kept}", **style)
        for note in made.notes:
            st.info(markdown_text(note))
        return
    st.button("Try again", key=f"retry {kept}")
