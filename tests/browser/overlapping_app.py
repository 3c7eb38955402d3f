"""An app whose first run ends just after the next has begun, if Streamlit lets the two overlap."""

import sys
import time
from pathlib import Path
from threading import Event, current_thread

import streamlit as st

is_first = "runs" not in st.session_state
first, second_began = st.session_state.setdefault("runs", (current_thread(), Event()))
if not is_first and first is not current_thread():
    second_began.set()
    first.join()  # so that its clean-up falls between the click's arrival and its reading
was_clicked = st.button("Click")
if is_first:
    while not Path(sys.argv[1]).exists():  # the test's sign that it has clicked
        time.sleep(0.02)
    second_began.wait(0.5)
else:
    st.text("The click was kept" if was_clicked else "The click was wiped")
