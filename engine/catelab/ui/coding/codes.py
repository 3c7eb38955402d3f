"""The way into the pages that show coded documents."""

from __future__ import annotations

import streamlit as st

from catelab.figures.style import Look
from catelab.project.views.coded import Coded
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import Session, empty_state, friendly, need_categories, need_text, progress_bar
from catelab.ui.shell.menu import EndOfPage
from catelab.ui.training.run_controls import is_outdated

_LONGEST_LABEL = 40


def latest_codes(session: Session) -> Coded | None:
    """Those of the set's latest finished round, which stand while the next one trains."""
    project = need_text(session)
    round = project.state.latest(session.set_name, finished=True)
    if round and round.draft.categories:
        with friendly(), st.spinner("Getting the codes"):
            return Coded.of(project, round, progress_bar())
        raise EndOfPage
    return None


def need_codes(session: Session) -> Coded:
    if not (coded := latest_codes(session)):
        need_categories(session)
        empty_state("Documents get their codes when a run of training has finished.", "train", "Train")
    if is_outdated(coded.project, coded.round):
        place = coded.project.state.place_of(coded.round)
        st.info(f"These codes are from round {place}. Train again to use your later changes.")
    return coded


def dotted(label: str, look: Look) -> str:
    """Markdown for a button that stands for a code."""
    short = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
    return f':color[●]{{foreground="{look.colour(label)}"}} {markdown_text(short)}'


def show_notes(notes: list[str] | tuple[str, ...]) -> None:
    if notes:
        st.caption(markdown_text(" ".join(notes)))
