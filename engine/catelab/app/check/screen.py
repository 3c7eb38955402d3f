"""Score the codes against a label column, or a sample that the user codes blind."""

from __future__ import annotations

import streamlit as st

from catelab.app.check.blind_check import blind_check
from catelab.app.check.check_scores import check_scores
from catelab.app.check.label_check import label_check
from catelab.app.coding.frame import heading, need_codes, show_warnings
from catelab.app.shell.frame import Session
from catelab.app.shell.menu import next_step

BLIND, LABELLED = "Code a sample myself", "Use labels in my file"


def show(session: Session) -> None:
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
