"""Look any word up, see a category from broad to specific, and check how stable the lists are."""

import streamlit as st

from catelab.ui.explore.specificity import specificity
from catelab.ui.explore.stability import stability
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.frame import enter, friendly, need_result, need_text, next_step
from catelab.ui.training.run_controls import follow, milestone
from catelab.ui.workbench.screen import look_up

session = enter()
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
