"""What the pages that show coded documents share: the way in, warnings, and how codes and evidence look."""

from __future__ import annotations

from functools import partial
from html import escape

import numpy as np
import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import Session, empty_state, friendly, need_categories, need_text
from catelab.app.shell.menu import EndOfPage, link, next_step
from catelab.app.shell.waiting import awaited
from catelab.app.workbench.screen import open_pretrained_offer
from catelab.export.figures.style import Look
from catelab.findings.rows.marked import Piece, RowView
from catelab.project.project import Project
from catelab.project.running.results import is_outdated
from catelab.project.storage.state import Round
from catelab.project.views.coded import Coded, Counted
from catelab.tasks import task_for

_LONGEST_LABEL = 40


def heading(title: str, purpose: str) -> None:
    """On one line, which leaves a small screen to the texts."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False, width="content")
        st.markdown(f":gray[{purpose}]")


def latest_codes(session: Session) -> Coded | None:
    """The coder's, of the latest finished round. They stand while the next one trains, unless the text is another."""
    project = need_text(session)
    round = project.state.latest(session.set_name, finished=True)
    if round and round.draft.categories and round.text.table == project.texts.current.table:
        with friendly():
            return awaited_codes(project, round)
        raise EndOfPage
    return None


def awaited_codes(project: Project, round: Round, stoppable: bool = True) -> Coded:
    awaited("Coding the documents", lambda: project.codings.task(round), stoppable)
    return Coded.of(project, round)


def need_codes(session: Session) -> Coded:
    """The dictionary's or the coder's, as the user has chosen."""
    project = need_text(session)
    if not project.state.set(session.set_name).exact:
        return need_coder(session)
    need_categories(session)
    with friendly():
        work = partial(Counted.of, project, round := project.rounds.new(session.set_name))
        version = round.set_name, round.text, round.draft.categories
        coded = awaited("Counting the entries", lambda: task_for(("counted", project.folder), version, work))
        link("dictionary", "These codes are by exactly the dictionary", ":material/menu_book:")
        return coded
    raise EndOfPage


def need_coder(session: Session) -> Coded:
    if not (coded := latest_codes(session)):
        need_categories(session)
        last = need_text(session).state.latest(session.set_name, finished=True)
        if last and last.draft.categories:
            replaced = "The text was replaced, and the new one gets its codes when it has been trained."
            empty_state(f"{replaced} The old text's codes come back if you restore its round.", "train", "Train")
        empty_state("Documents get their codes when a run of training has finished.", "train", "Train")
    if is_outdated(coded.project, coded.round):
        place = coded.project.state.place_of(coded.round)
        later = (
            "They change when the training ends." if session.job.status.running else "Train to use your later changes."
        )
        st.info(f"These codes are from round {place}. {later}")
    return coded


def show_warnings(coded: Coded, teaching: bool = False) -> None:
    """Why the result can't be trusted, if it can't, with the remedies a click away."""
    with st.container():  # always there, so that a warning which comes or goes rebuilds nothing below it
        if not (warnings := coded.quality().warnings):
            return
        with st.container(border=True):
            for warning in warnings:
                st.markdown(f":orange[:material/warning:] {markdown_text(warning)}")
            if coded.coding.is_exact:
                next_step("dictionary", "Improve the dictionary")
                return
            with st.container(horizontal=True, vertical_alignment="center"):
                key = f"pretrained for {coded.source}"
                if not coded.round.plan.pretrained and st.button(
                    "Use the pretrained model", key, icon=":material/bolt:"
                ):
                    open_pretrained_offer()
                if not teaching:
                    next_step("teach", "Teach the coder")
                next_step("train", "Add seeds")


def changed_rows(coded: Coded, before: np.ndarray, besides: list[int]) -> int:
    """How many of the rows that are left to the model have other codes than in an earlier `membership`."""
    changed = (coded.coding.membership(coded.strictness) != before).any(axis=1)
    changed[besides] = False
    return int(np.count_nonzero(changed & ~coded.coding.is_corrected))


def evidence_html(view: RowView, look: Look, most: int) -> str:
    """The text, with a line under each clause in the colour of every code that it earned, and telling words bold."""

    def marked(piece: Piece) -> str:
        text = f'<span style="font-weight:600">{escape(piece.text)}</span>' if piece.telling else escape(piece.text)
        if not piece.labels:
            return text
        colours = list(map(look.colour, piece.labels))
        lines = ",".join(f"0 {2 * depth}px {colour}" for depth, colour in enumerate(colours, 1))
        style = f"background:{colours[0]}26;box-shadow:{lines};color:inherit"
        return f'<mark title="{escape(", ".join(piece.labels))}" style="{style}">{text}</mark>'

    return "".join(map(marked, view.pieces(most)))


def dotted(label: str, look: Look) -> str:
    """Markdown for a button that stands for a code."""
    short = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
    return f':color[●]{{foreground="{look.colour(label)}"}} {markdown_text(short)}'


def show_notes(notes: list[str] | tuple[str, ...]) -> None:
    if notes:
        st.caption(markdown_text(" ".join(notes)))
