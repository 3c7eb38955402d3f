"""Code the texts that teach the coder most, from the keyboard."""

import streamlit as st

from catelab.ui.coding.codes import heading, need_codes
from catelab.ui.coding.teaching import teaching
from catelab.ui.shell.frame import enter, next_step

session = enter()
heading("Teach the coder", "These are the texts that it learns most from. Each answer improves the codes of the rest.")
teaching(need_codes(session))
st.caption("Press the number of each category that applies, then Enter. Enter alone accepts the dashed suggestion.")
next_step("check", "When the gains level off, measure the accuracy")
