"""An app whose first run lingers until the next has begun, if Streamlit lets two overlap."""

import time
from threading import Event, current_thread

import streamlit as st

first, second_began = st.session_state.setdefault("runs", (current_thread(), Event()))
is_first = not st.session_state.get("drawn")
if not is_first:
    second_began.set()
    if first is not current_thread():
        first.join()  # its clean-up now falls between the click's arrival and its reading
was_clicked = st.button("Click")
st.session_state["drawn"] = True
if is_first:
    place = st.empty()
    try:
        while True:  # until the click interrupts it
            place.text("Waiting")
            time.sleep(0.02)
    finally:
        second_began.wait(0.3)
st.text("The click was kept" if was_clicked else "The click was wiped")
