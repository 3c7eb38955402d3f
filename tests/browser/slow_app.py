"""Work that lasts until the test makes a file in the given folder. It leaves a file there when it is stopped."""

import sys
import time
from functools import partial
from pathlib import Path

import streamlit as st

from catelab.app.shell.export_button import long_export
from catelab.app.shell.menu import EndOfPage
from catelab.app.shell.waiting import awaited, progress_bar
from catelab.progress import Stopped
from catelab.tasks import task_for

FOLDER = Path(sys.argv[1])


def work(name, progress):
    try:
        while not (FOLDER / f"{name} may end").exists():
            progress(f"Halfway through {name}", 0.5)
            time.sleep(0.02)
    except Stopped:
        (FOLDER / f"{name} stopped").touch()
        raise
    return f"Finished {name}"


def write(path, progress):
    path.write_text(work("writing", progress), encoding="utf-8")
    return ["A note"]


with st.sidebar:  # work of two stages, whose bar ends and starts again within one run
    report = progress_bar("stages")
    for share in (0.5, 1, 0.5, 1):
        report("A stage", share)

try:
    st.text(awaited("Coding", lambda: task_for("coding", 1, partial(work, "coding"))))
    long_export("table", "table.csv", write, "table", 1)
except EndOfPage:
    st.text("The end")
