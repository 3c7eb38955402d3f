"""How much of the text each category takes."""

import streamlit as st

from catelab.ui.coding.codes import need_codes
from catelab.ui.coding.share_charts import share_charts
from catelab.ui.shell.frame import enter, next_step

session = enter()
st.title("Shares", anchor=False)
st.markdown("How much of the text is about each category: over time, by group and overall.")
share_charts(need_codes(session))
next_step("check", "Check how far you can trust the codes")
