"""Asking for tone, and correcting it."""

from __future__ import annotations

import numpy as np
import streamlit as st

from catelab.app.coding.share_charts import choices_of, choose
from catelab.app.shell.escaping import html_text, markdown_text
from catelab.app.shell.frame import friendly
from catelab.app.shell.waiting import progress_bar
from catelab.app.workbench.screen import open_pretrained_offer
from catelab.embedding.pretrained.sentiment import MEGABYTES, fetch_sentiment_model, has_sentiment_model
from catelab.errors import InputError
from catelab.export.figures.tone_chart import TONE_COLOURS
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.tone import NO_CODE, TONES, NoEncoder, Tones, suits_sentiment_model, tone_encoder
from catelab.findings.rows.browsing import Query, find_rows
from catelab.ingest.table import counted
from catelab.project.views.coded import Coded
from catelab.project.views.tones import correct_tones, tone_corrections
from catelab.text.clauses import context_of

_UNSURE, _YOURS = "least certain", "yours"
_LISTED = "tones listed"  # in the session: what was asked for, and its rows, which then keep their places
_AT_A_TIME = 6


def tone_switch(coded: Coded) -> None:
    st.session_state["tone"] = choices_of(coded).tone
    about = "Judge what each text says about each category as positive, negative, mixed or neutral."
    st.toggle("Tone", key="tone", help=about, on_change=lambda: choose(coded, tone=st.session_state["tone"]))


def tone_needs(coded: Coded) -> bool:
    """Say what tone still needs, if it was asked for. Returns whether it is to be read."""
    if not choices_of(coded).tone:
        return False
    try:
        tone_encoder(coded.model)
    except InputError as error:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(markdown_text(error.cause if isinstance(error, NoEncoder) else error))
            if isinstance(error, NoEncoder) and st.button("Train from a pretrained model", icon=":material/bolt:"):
                open_pretrained_offer()
        return False
    if suits_sentiment_model(coded.model.corpus) and not has_sentiment_model():
        with st.container(border=True):
            st.markdown(
                f"**A sentiment model judges tone more accurately** than the encoder does alone. It is downloaded once "
                f"from Hugging Face, about {MEGABYTES} MB. Your text is never sent anywhere."
            )
            if st.button("Download and use it", icon=":material/download:"):
                with friendly():
                    fetch_sentiment_model(progress_bar("sentiment model", stoppable=False))
                    st.rerun()
    return True


def tone_review(coded: Coded, study: Study, label: str) -> None:
    """A parent's tone is corrected through its children."""
    if not (tones := study.tones) or label not in tones.labels:
        return
    with st.expander("Read and correct the tone", key="tone review", on_change="rerun") as review:
        if not review.open:
            return
        with st.container(horizontal=True, vertical_alignment="bottom"):
            views = [_UNSURE, *(TONES[tone] for tone in TONE_COLOURS), _YOURS]
            view = st.segmented_control("Show", views, default=_UNSURE, required=True, format_func=str.capitalize)
            search = st.text_input("That contain", width=240)
            if st.button("Update the findings", icon=":material/refresh:", help="This sorts the list afresh too."):
                st.session_state.pop(_LISTED, None)
        with friendly():
            asked = coded.key, label, view, search
            if st.session_state.get(_LISTED, [None])[0] != asked:
                st.session_state[_LISTED] = asked, _rows(coded, tones, label, view, search)
            _cards(coded, study, tones, st.session_state[_LISTED][1], label)


@st.fragment  # so that an answer moves nothing on the page
@friendly()
def _cards(coded: Coded, study: Study, tones: Tones, rows: np.ndarray, label: str) -> None:
    st.caption(
        f"{counted(len(rows), 'text')}. Press the right tone, also where the model has it: similar clauses follow "
        "your answers. Press it again to take it back."
    )
    cards, pages = st.container(), -(-len(rows) // _AT_A_TIME)
    page = st.pagination(pages, key=f"tone page {hash(st.session_state[_LISTED][0])}") if pages > 1 else 1
    told = tone_corrections(coded.project, coded.round)
    with cards:
        for row in rows[(page - 1) * _AT_A_TIME :][:_AT_A_TIME].tolist():
            read = None if (row, label) in tones.taught else TONES[tones.values[row, tones.labels.index(label)]]
            _card(coded, study, row, label, read, told.get((row, label)))


def _rows(coded: Coded, tones: Tones, label: str, view: str, search: str) -> np.ndarray:
    """The least certain first."""
    column = tones.labels.index(label)
    rows = find_rows(coded.table, coded.coding, Query(search=search, order="file"), coded.strictness)
    values, is_yours = tones.values[rows, column], np.isin(rows, [row for row, own in tones.taught if own == label])
    wanted = values == TONES.index(view) if view in TONES else values != NO_CODE
    rows = rows[wanted & (is_yours == (view == _YOURS))]
    return rows[np.argsort(tones.certainty[rows, column], kind="stable")]


def _card(coded: Coded, study: Study, row: int, label: str, read: str | None, told: str | None) -> None:
    """`read` is the model's tone, and `told` the user's."""
    text, clause = study.passage(row, label)
    start, end = context_of(text, clause or (0, 0))
    marked = [(clause[0] - start, clause[1] - start, label)] if clause and start <= clause[0] else []
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key=f"tone-{row}"
    ):
        st.html(f'<div dir="auto" style="overflow-wrap:anywhere">{html_text(text[start:end], marked)}</div>')
        st.caption(":green[:material/check:] Yours" if told else " ", width=70)
        for tone in (TONES[at] for at in TONE_COLOURS):
            st.button(
                tone.capitalize(),
                f"tone {row} {tone}",
                on_click=friendly(st.toast)(correct_tones),
                args=(coded.project, coded.round, {(row, label): None if tone == told else tone}),
                type="primary" if tone == (told or read) else "secondary",
                size="small",
            )
