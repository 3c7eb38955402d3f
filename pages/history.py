"""Every round, what changed in it, and the way back."""

import streamlit as st

from catelab.ui.shell.frame import empty_state, enter, friendly, need_categories, need_text, next_step
from catelab.ui.training.history import earlier_texts, round_list, two_rounds
from catelab.ui.training.run_controls import follow, milestone

session = enter()
st.title("History", anchor=False)
st.markdown("Every round of training is kept here. Go back to any of them, or compare two.")
project = need_text(session)
follow(session.job, milestone(session.job), "train")
if not (rounds := project.state.history(session.set_name)):
    earlier_texts(project, session.job)
    need_categories(session)
    empty_state("There are no rounds yet. Each time that you train, one is added here.", "train", "Train")

round_list(project, session.job, rounds)
if len(rounds) > 1:
    st.subheader("Compare two rounds", anchor=False)
    with friendly():
        two_rounds(project, rounds)
earlier_texts(project, session.job)
next_step("train", "Back to the workbench")
