"""Asking for tone, and correcting it."""

from __future__ import annotations

import numpy as np
import streamlit as st

from catelab.analysis.coding.browsing import Query, find_rows
from catelab.analysis.profiles.study import Study
from catelab.analysis.profiles.tone import NO_CODE, TONES, NoEncoder, Tones, suits_sentiment_model, tone_encoder
from catelab.errors import InputError
from catelab.figures.tone_chart import TONE_COLOURS
from catelab.project.views.coded import Coded
from catelab.project.views.tones import correct_tones
from catelab.text.clauses import context_of
from catelab.training.pretrained.sentiment import MEGABYTES, fetch_sentiment_model, has_sentiment_model
from catelab.ui.coding.share_charts import choices_of, choose
from catelab.ui.shell.escaping import html_text, markdown_text
from catelab.ui.shell.frame import friendly
from catelab.ui.shell.waiting import progress_bar
from catelab.ui.workbench.screen import open_pretrained_offer

_UNSURE, _YOURS = "least certain", "yours"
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
        with friendly():
            rows = _rows(coded, tones, label, view, search)
            st.caption(
                f"{min(len(rows), _AT_A_TIME)} of {len(rows):,}. Press the right tone, also where the model has it: "
                "similar clauses follow your answers."
            )
            for row in rows[:_AT_A_TIME].tolist():
                _card(coded, study, tones, row, label)


def _rows(coded: Coded, tones: Tones, label: str, view: str, search: str) -> np.ndarray:
    """The least certain first."""
    column = tones.labels.index(label)
    rows = find_rows(coded.table, coded.coding, Query(search=search, order="file"), coded.strictness)
    values, is_yours = tones.values[rows, column], np.isin(rows, [row for row, own in tones.taught if own == label])
    wanted = values == TONES.index(view) if view in TONES else values != NO_CODE
    rows = rows[wanted & (is_yours == (view == _YOURS))]
    return rows[np.argsort(tones.certainty[rows, column], kind="stable")]


def _card(coded: Coded, study: Study, tones: Tones, row: int, label: str) -> None:
    text, clause = study.passage(row, label)
    start, end = context_of(text, clause or (0, 0))
    marked = [(clause[0] - start, clause[1] - start, label)] if clause and start <= clause[0] else []
    current, correct = TONES[tones.values[row, tones.labels.index(label)]], friendly(st.toast)(correct_tones)
    with st.container(
        border=True, horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key=f"tone-{row}"
    ):
        st.html(f'<div dir="auto" style="overflow-wrap:anywhere">{html_text(text[start:end], marked)}</div>')
        answers: dict[str, str | None] = {TONES[tone].capitalize(): TONES[tone] for tone in TONE_COLOURS}
        for name, tone in (answers | ({"Remove": None} if (row, label) in tones.taught else {})).items():
            st.button(
                name,
                f"tone {row} {name}",
                on_click=correct,
                args=(coded.project, coded.round, {(row, label): tone}),
                type="primary" if tone == current else "secondary" if tone else "tertiary",
                size="small",
            )
