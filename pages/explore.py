"""Look any word up, see a category from broad to specific, and check how stable the lists are."""

import streamlit as st

from catelab.figures.kappa import kappa_plot
from catelab.ui.explore.stability import stability
from catelab.ui.explore.term_profile import word_explorer
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.frame import enter, friendly, need_result, need_text, next_step
from catelab.ui.training.edit_bar import edit_bar, retrain_offer
from catelab.ui.training.run_controls import follow, milestone
from catelab.ui.training.selection import EXPLORE_TAB, WORD_TAB, Selection
from catelab.ui.training.word_lists import choose_bands

session = enter()
st.title("Explore", anchor=False)
st.markdown("See how the text uses a word before you keep it or reject it.")
project = need_text(session)
shown = milestone(session.job)
results = need_result(session)
look, selection = look_for(project, results.round), Selection(project, session.set_name)
with st.container():
    follow(session.job, shown, "stability")
    retrain_offer(session, project, results.round)

word, specificity, luck = st.tabs([WORD_TAB, "Broad to specific", "Stability"], key=EXPLORE_TAB, on_change="rerun")
if word.open:
    with word, friendly():
        word_explorer(project, results, look)
elif specificity.open:
    with specificity:
        st.markdown("Higher terms are closer to the category. Those further to the right are more specific.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = st.selectbox("Category", results.snapshot.labels, width=290) or ""
            edges = choose_bands()
        selection.chart(kappa_plot(results.snapshot, label, look, edges), f"kappa of {label} in {results.round.number}")
else:
    with luck, friendly():
        stability(session, project, results.round, look, selection)
next_step("train", "Back to the lists")
edit_bar(project, results.round, selection, on_explore=True)
