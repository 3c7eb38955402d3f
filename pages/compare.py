"""Your model beside another, or two category sets beside each other."""

import streamlit as st

from catelab.ui.explore.side_by_side import both_rounds, choose, comparison
from catelab.ui.shell.frame import enter, friendly, need_categories, next_step

session = enter(note_job=False)
heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Compare", anchor=False, width="content")
need_categories(session)
with heading:
    choices = choose(session)
    tools = st.container(width="content")
with st.container(gap="xsmall"):
    with (progress := st.container(gap="xsmall")):
        rounds = both_rounds(session, choices)
    with friendly():
        comparison(session, rounds, choices, progress, tools)
if rounds:
    next_step("documents", "Code the documents")
