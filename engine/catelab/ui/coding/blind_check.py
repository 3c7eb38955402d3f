"""The user codes a random sample, one text at a time, without seeing the model's codes."""

from __future__ import annotations

import streamlit as st

from catelab.analysis.coding.checks import Truth, blind_sample, truth_from_answers
from catelab.project.views.coded import Coded
from catelab.text.categories.codebook import OTHER
from catelab.ui.coding.codes import dotted
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.escaping import html_text
from catelab.ui.shell.frame import friendly

BATCH = 50
_FEWEST = 5  # answers, before scores are offered
_LONGEST_TEXT = 20_000
_SHORTCUTS = 9


def blind_check(coded: Coded) -> Truth | None:
    """The answers, once the user has reached the end of a batch or asked to stop."""
    answers = coded.project.codes.answers(coded.round)
    key = f"blind goal {hash((coded.project.folder, coded.round.set_name, coded.round.text.table))}"
    goal = st.session_state.setdefault(key, max(BATCH, len(answers)))
    sample = blind_sample(coded.coding, max(goal, len(answers)) + 1)
    waiting = [row for row in sample if row not in answers]
    if len(answers) >= goal or not waiting:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"You have coded **{len(answers):,}** random texts. More make the ranges narrower.")
            if waiting:
                st.button(f"Code {BATCH} more", on_click=st.session_state.update, args=({key: len(answers) + BATCH},))
        return truth_from_answers(answers)

    goal = min(goal, len(answers) + len(waiting))
    st.progress(len(answers) / goal, f"Text {len(answers) + 1} of {goal}. Which category is it about?")
    _question(coded, waiting[0])
    with st.container(horizontal=True):
        done = [row for row in sample if row in answers]
        st.button("Back", disabled=not done, on_click=lambda: _answer(coded, done[-1], None), type="tertiary")
        st.space("stretch")
        st.button(
            "Stop and see the scores",
            disabled=len(answers) < _FEWEST,
            on_click=st.session_state.update,
            args=({key: len(answers)},),
        )
    st.caption(
        "The model's code is hidden. Answers are saved as you go, and only score the model: they never train it."
    )
    return None


def _question(coded: Coded, row: int) -> None:
    (text,), look = coded.table.texts([row]), look_for(coded.project, coded.round)
    shown = html_text(text[:_LONGEST_TEXT]) + " …" * (len(text) > _LONGEST_TEXT)
    with st.container(border=True, height=220, key="blind-text"):  # of one height, so that the buttons stay put
        st.html(f'<p dir="auto" style="font-size:1.1rem;white-space:pre-line;overflow-wrap:anywhere">{shown}</p>')
    with st.container(horizontal=True, gap="xsmall", key="blind-answers"):
        for at, code in enumerate([*coded.coding.labels, OTHER], 1):
            st.button(
                dotted(code, look),
                key=f"answer {row} {at}",  # by row, so that a double click can't answer the next text unseen
                shortcut="0" if code == OTHER else str(at) if at <= _SHORTCUTS else None,
                on_click=_answer,
                args=(coded, row, code),
            )


def _answer(coded: Coded, row: int, code: str | None) -> None:
    with friendly():
        coded.project.codes.answer(coded.round, {row: code})
