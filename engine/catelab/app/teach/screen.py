"""The teaching queue, and beside it what the teaching has brought."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import streamlit as st

from catelab.app.coding.answer_pad import teaching_pad
from catelab.app.coding.frame import awaited_codes, changed_rows, heading, need_coder, show_warnings
from catelab.app.shell.colours import look_for
from catelab.app.shell.frame import Session, chip, friendly_fragment, need_text
from catelab.app.shell.menu import link, next_step
from catelab.codebook.categories import OTHER
from catelab.coder.labels import Codes
from catelab.findings.shares.tally import FEWEST_SAMPLED
from catelab.findings.signs import signs_of
from catelab.project.views.coded import Coded

_BEFORE = "codes before the last answers"
_MOST_COUNTS = 8


def show(session: Session) -> None:
    heading("Teach the coder", "These are the texts that it learns most from. It refits after each answer.")
    if need_text(session).state.set(session.set_name).exact:
        link(
            "dictionary",
            "This set is coded by exactly its dictionary, so teaching changes only the candidates",
            ":material/menu_book:",
        )
    teaching(need_coder(session))


@st.fragment
def teaching(first: Coded) -> None:
    """A fragment, so that an answer redraws nothing else. `first` has the codes that the page opened with."""
    pad, progress = st.columns([5, 2], gap="large")
    with friendly_fragment(first.project, first.round.set_name):
        with progress:
            coded = awaited_codes(first.project, first.round, stoppable=False)

        def save(codes: dict[int, Codes | None]) -> None:
            coded.correct(codes)
            st.session_state[_BEFORE] = first.key, (coded.coding.membership(coded.strictness), list(codes))

        with pad:
            teaching_pad(coded, save)
            st.caption(
                "Press the number of each category that applies, then Enter. Enter alone accepts the model's codes."
            )
            next_step("check", "When the gains level off, measure the accuracy")
            show_warnings(coded, teaching=True)
        with progress:
            _signs(coded)
            scope, before = st.session_state.get(_BEFORE, (None, None))
            _effect(coded, before if scope == first.key else None)
            _counts(first, coded)


def _signs(coded: Coded) -> None:
    """Of many categories, those that are least sure."""
    signs, look = coded.remember("signs", lambda: signs_of(coded.model)), look_for(coded.project, coded.round)
    shown = sorted(signs, key=lambda label: (signs[label].precision or (0, 0, 0))[1])[:_MOST_COUNTS]
    cells = ((chip(label, look), sign.text) for label, sign in signs.items() if label in shown)
    _table("How many codes are right, by your answers" + " (the least sure)" * (len(shown) < len(signs)), cells)


def _table(caption: str, rows: Iterable[tuple[str, ...]]) -> None:
    """Its cells are HTML."""
    lines = (
        f'<tr><td style="padding:.15rem 0">{first}</td>'
        + "".join(f'<td style="text-align:right;padding-left:.5rem">{cell}</td>' for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    caption = f'<caption style="caption-side:top;text-align:left;opacity:.65">{caption}</caption>'
    st.html(f'<table style="width:100%;font-size:.9rem">{caption}{"".join(lines)}</table>')


def _effect(coded: Coded, before: tuple[np.ndarray, list[int]] | None) -> None:
    taught = len(coded.corrections)
    lines = [f"You have taught **{taught:,}** {'text' if taught == 1 else 'texts'}."]
    if before is not None:
        lines.append(f"That last step changed the codes of **{changed_rows(coded, *before):,}** others.")
    if (check := coded.quality().check) and check.rows >= FEWEST_SAMPLED:
        lines.append(f"Measured on your random sample: {check.headline.lower()}.")
    st.markdown(" ".join(lines))


def _counts(first: Coded, coded: Coded) -> None:
    """Rows by code. Of many codes, those that changed most since the page was opened."""
    then, now = (own.remember(("counts", True), own.counts) for own in (first, coded))
    changes = {code: now[code] - then[code] for code in (*coded.coding.labels, OTHER)}
    shown = sorted(changes, key=lambda code: (-abs(changes[code]), -now[code]))[:_MOST_COUNTS]
    look = look_for(coded.project, coded.round)
    cells = (
        (chip(code, look), f"{now[code]:,}", f"{n:+,}" if n else "") for code, n in changes.items() if code in shown
    )
    _table("Rows by code, and their change" + " (the largest)" * (len(shown) < len(changes)), cells)
