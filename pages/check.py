"""Score the codes against a label column, or a sample that the user codes blind."""

import streamlit as st

from catelab.ui.coding.blind_check import blind_check
from catelab.ui.coding.check_scores import check_scores
from catelab.ui.coding.codes import heading, need_codes, show_warnings
from catelab.ui.coding.label_check import label_check
from catelab.ui.shell.frame import enter, next_step

BLIND, LABELLED = "Code a sample myself", "Use labels in my file"

session = enter()
heading("How far can I trust it?", "Random texts that you code blind measure the accuracy, and correct the shares.")
coded = need_codes(session)

columns = coded.label_columns()
first = LABELLED if any(columns.values()) and not coded.sample else BLIND
ways = [BLIND, LABELLED]
way = st.segmented_control("Answers", ways, default=first, required=True, key="way", label_visibility="collapsed")
with st.container():
    truth = blind_check(coded) if way == BLIND else label_check(coded, list(columns))
if truth:
    if coded.sample:
        show_warnings(coded)
        next_step("profiles", "See the corrected shares")
    check_scores(session, coded, truth)
