"""A download that is written only when it is asked for, and then shows what its writer had to say."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

import streamlit as st

from catelab.project.exports import Download, as_download
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import friendly

Writer = Callable[[Path], list[str]]


@dataclass
class _Order:
    """The browser asks for the content and the page for the notes, on two threads. The file is written once."""

    name: str
    write: Writer
    _lock: Lock = field(default_factory=Lock)
    _made: Download | None = None

    def made(self) -> Download:
        with self._lock:
            self._made = self._made or as_download(self.name, self.write)
            return self._made


@st.fragment  # a run of the whole page would withdraw every other button's file until it got that far
def export_button(label: str, name: str, write: Writer, key: str, zipped: bool = False, **style: Any) -> None:
    """`zipped` says that the writer makes several files, which come as one ZIP."""
    order, placed = _Order(name, write), f"ordered {key}"
    st.download_button(
        label,
        lambda: order.made().content,
        Path(name).with_suffix(".zip").name if zipped else name,
        key=key,
        on_click=st.session_state.update,
        args=({placed: order},),
        **style,
    )
    if clicked := st.session_state.pop(placed, None):
        with friendly():
            with st.spinner("Writing the file"):
                notes = clicked.made().notes
            for note in notes:
                st.info(markdown_text(note))
