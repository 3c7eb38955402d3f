"""Score the codes against a label column, or a sample that the user codes blind."""

import streamlit as st

from catelab.ui.coding.blind_check import blind_check
from catelab.ui.coding.check_scores import check_scores
from catelab.ui.coding.codes import need_codes
from catelab.ui.coding.label_check import label_check
from catelab.ui.shell.frame import enter, next_step

BLIND, LABELLED = "Code a sample myself", "Use labels in my file"

session = enter()
st.title("How far can I trust it?", anchor=False)
st.markdown("Compare the codes with answers that you know are right. These answers never train the model.")
coded = need_codes(session)

columns = coded.remember("label columns", coded.label_columns)
first = LABELLED if any(columns.values()) else BLIND
way = st.segmented_control("Answers", [BLIND, LABELLED], default=first, required=True, label_visibility="collapsed")
with st.container():
    truth = blind_check(coded) if way == BLIND else label_check(coded, list(columns))
if truth:
    check_scores(session, coded, truth)
    next_step("export", "Export the coded table")
