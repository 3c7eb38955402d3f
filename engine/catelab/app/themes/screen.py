"""Find themes without naming any, and see the documents on a map."""

from __future__ import annotations

from functools import partial

import numpy as np
import streamlit as st

from catelab.app.coding.frame import latest_codes
from catelab.app.shell.frame import Session, friendly, need_text
from catelab.app.shell.job_controls import action, follow, milestone
from catelab.app.shell.menu import EndOfPage, next_step
from catelab.app.shell.waiting import awaited
from catelab.app.text.pretrained_offer import pretrained_offer
from catelab.app.themes.document_atlas import document_atlas
from catelab.app.themes.theme_cards import theme_cards
from catelab.app.workbench.screen import AMONG_OTHER
from catelab.codebook.categories import OTHER
from catelab.findings.topics.themes import MOST_THEMES, check_enough
from catelab.project.views.discovery import Discovery
from catelab.tasks import task_for

ALL, UNCODED = "All documents", f"Those coded {OTHER}"


def show(session: Session) -> None:
    st.title("Themes", anchor=False)
    st.markdown("Don't know your categories yet, or wonder what they miss? See what the documents gather around.")
    project, job = need_text(session), session.job
    shown = milestone(job)

    if not (found := Discovery.of(project, session.set_name)):
        with friendly(st.info):
            check_enough(project.texts.corpus().n_documents)
            with st.container(border=True):
                st.markdown(
                    "catelab first learns which of your documents are alike. It needs no category names for that."
                )
                help = "Trains JoSE, a model made for comparing documents. Your settings and history stay as they are."
                busy = job.status.running
                action("Find themes", job.learn_themes, session.set_name, type="primary", help=help, disabled=busy)
                follow(job, shown, "themes")
            pretrained_offer(session)
        raise EndOfPage

    coded = latest_codes(session)
    coded = coded if coded and coded.round.text == found.round.text else None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if st.session_state.pop(AMONG_OTHER, False):
            st.session_state["among"] = UNCODED
        among = st.selectbox("Look among", [ALL, UNCODED], key="among", width=220) if coded else ALL
        count = st.number_input("Number of themes", 2, MOST_THEMES, 8, width=160)
    rows = np.flatnonzero(coded.coding.categories(coded.strictness) == OTHER) if coded and among == UNCODED else None

    with friendly(st.info):
        version, work = (found.round.model, count, among, coded and coded.key), partial(found.themes, count, rows)
        themes = awaited("Sorting the documents", lambda: task_for(("themes", project.folder), version, work))
        cards, atlas = st.tabs(["Themes", "Map"], key="themes tab", on_change="rerun")
        if cards.open:
            with cards:
                theme_cards(found, themes)
        if atlas.open:
            with atlas:
                document_atlas(found, session.jobs.mapper, themes, rows, coded)
    if project.sets.categories(session.set_name):
        next_step("train", "Train your categories")
