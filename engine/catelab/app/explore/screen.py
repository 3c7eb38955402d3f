"""Look any word up, see a category from broad to specific, and check how stable the lists are."""

from __future__ import annotations

import streamlit as st

from catelab.app.explore.specificity import specificity
from catelab.app.explore.stability import stability
from catelab.app.shell.colours import look_for
from catelab.app.shell.frame import Session, friendly, need_result, need_text
from catelab.app.shell.job_controls import follow, milestone
from catelab.app.shell.menu import next_step
from catelab.app.workbench.screen import look_up


def show(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Explore", anchor=False)
        finder = st.container(width=340)
    st.markdown("Look closer at the lists. Click any term to read it in context at the workbench.")
    project = need_text(session)
    if word := finder.text_input("Find a word", max_chars=100, icon=":material/search:").strip():
        look_up(word.lower())
    shown = milestone(session.job)
    results = need_result(session)
    look = look_for(project, results.round)
    follow(session.job, shown, "stability")

    bands, luck = st.tabs(["Broad to specific", "Stability"], key="explore tab", on_change="rerun")
    if bands.open:
        with bands, friendly():
            specificity(results.snapshot, look)
    else:
        with luck, friendly():
            stability(session, project, results.round, look)
    next_step("train", "Back to the workbench")
