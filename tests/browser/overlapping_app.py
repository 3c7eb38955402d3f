"""An app whose first run ends just after the next has begun, if Streamlit lets the two overlap."""

import sys
import time
from pathlib import Path
from threading import Event, current_thread

import streamlit as st

is_first = "runs" not in st.session_state
first, second_began = st.session_state.setdefault("runs", (current_thread(), Event()))
st.button("Redraw")
if is_first:
    st.text("Drawn")
    st.download_button("Download", lambda: b"codes", "codes.txt", on_click="ignore")
    while not Path(sys.argv[1]).exists():  # the test's sign that it has clicked
        time.sleep(0.02)
    second_began.wait(0.5)
else:
    if first is not current_thread():
        second_began.set()
        first.join()  # its clean-up now finds nothing in use, since this run has drawn no download yet
    st.text("Redrawing")
    Event().wait()
