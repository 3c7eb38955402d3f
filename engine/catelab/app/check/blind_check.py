"""The user codes a random sample, one text at a time, without seeing the model's codes."""

from __future__ import annotations

import streamlit as st

from catelab.app.coding.answer_pad import AHEAD, blind_pad
from catelab.app.shell.frame import friendly
from catelab.findings.checks.truth import Truth, blind_sample
from catelab.project.views.coded import Coded

BATCH = 50
_GOAL = "goal"
_FEWEST = 5  # answers, before scores are offered


def blind_check(coded: Coded) -> Truth | None:
    """The sample, once the user has reached the end of a batch or asked to stop."""
    sample, answers = coded.sample, coded.project.answers.blind(coded.round)
    scope = coded.project.folder, coded.round.set_name, coded.round.text.table, *coded.coding.labels
    key = f"blind goal {hash(scope)}"
    # A new session opens on the scores, unless the address says that it was reloaded in the middle of a batch.
    asked = st.query_params.get(_GOAL, "")
    first = 0 if len(sample) >= _FEWEST and sample == answers else max(BATCH, len(answers))
    goal = st.session_state.setdefault(key, int(asked) if asked.isdecimal() and len(asked) < 7 else first)
    waiting = [row for row in blind_sample(coded.coding, max(goal, len(sample)) + 1) if row not in sample]
    if sample and (len(sample) >= goal or not waiting):
        st.query_params.pop(_GOAL, None)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"You have coded **{len(sample):,}** random texts. More make the ranges narrower.")
            if waiting:
                st.button(f"Code {BATCH} more", on_click=st.session_state.update, args=({key: len(sample) + BATCH},))
            with st.popover("Start again", type="tertiary"):
                st.markdown(f"This deletes all {len(answers):,} answers for good. The same texts are offered again.")
                st.button("Delete my answers", on_click=_start_again, args=(coded, key))
        return sample

    if not waiting:
        st.info("You have taught the coder every text, so none is left to check, and the shares are your own.")
        return None
    goal = min(goal or BATCH, len(sample) + len(waiting))
    if asked != str(goal):
        st.query_params[_GOAL] = str(goal)
    blind_pad(coded, waiting[: min(AHEAD, goal - len(sample))], answers, len(sample), goal)
    with st.container(horizontal=True, vertical_alignment="center"):
        again = " The categories have grown since some answers, so those come again, ticked." * (answers != sample)
        st.caption(
            f"The model's codes are hidden. Your answers score it and correct the shares, but never teach it.{again}"
        )
        st.button(
            "Stop and see the scores",
            disabled=len(sample) < _FEWEST,
            on_click=st.session_state.update,
            args=({key: 0},),
        )
    return None


@friendly(st.toast)
def _start_again(coded: Coded, goal: str) -> None:
    coded.project.answers.code_blind(coded.round, dict.fromkeys(coded.project.answers.blind(coded.round)))
    st.session_state[goal] = BATCH
