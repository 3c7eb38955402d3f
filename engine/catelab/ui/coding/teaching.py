"""The teaching queue, and beside it what the teaching has brought."""

from __future__ import annotations

import numpy as np
import streamlit as st

from catelab.analysis.coding.checks import percent
from catelab.analysis.coding.coder import FEWEST_FOR_ACCURACY
from catelab.analysis.coding.labels import Codes
from catelab.analysis.coding.shares import FEWEST_SAMPLED
from catelab.project.views.coded import Coded
from catelab.text.categories.codebook import OTHER
from catelab.ui.coding.answer_pad import teaching_pad
from catelab.ui.coding.codes import awaited_codes, changed_rows, show_warnings
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.frame import chip, friendly_fragment, next_step

_BEFORE = "codes before the last answers"
_MOST_COUNTS = 6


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
            _accuracy(coded)
            scope, before = st.session_state.get(_BEFORE, (None, None))
            _effect(coded, before if scope == first.key else None)
            _counts(first, coded)


def _accuracy(coded: Coded) -> None:
    scope = coded.project.folder, coded.round.set_name, coded.round.text.table, tuple(coded.coding.labels)
    curve: dict[int, float] = coded.project.memory.recall("learning curves", scope, dict)  # by the number of labels
    taught, estimate = len(coded.corrections), coded.coding.accuracy
    if estimate:
        curve[taught] = estimate.value
    points = sorted((count, round(100 * value, 1)) for count, value in curve.items() if count <= taught)
    rise = round(points[-1][1] - points[0][1]) if estimate else 0
    st.metric(
        "Estimated accuracy",
        percent(estimate.value) if estimate else "–",
        f"{rise:+} since text {points[0][0]:,}" if rise else None,
        delta_color="normal" if rise > 0 else "off",
        chart_data=[value for _, value in points] if estimate and len(points) > 1 else None,
        chart_type="area",
        border=True,
        help="The F1 of the codes over the whole text, as the coder expects it from your answers. "
        "It wavers by a few points, and only Check measures it.",
    )
    if not estimate and taught < FEWEST_FOR_ACCURACY:
        st.caption(f"It shows once you have taught {FEWEST_FOR_ACCURACY} texts.")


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
    lines = (
        f'<tr><td style="padding:.15rem 0">{chip(code, look)}</td><td style="text-align:right">{now[code]:,}</td>'
        f'<td style="text-align:right;opacity:.65;padding-left:.5rem">{f"{change:+,}" if change else ""}</td></tr>'
        for code, change in changes.items()
        if code in shown
    )
    caption = '<caption style="caption-side:top;text-align:left;opacity:.65">Rows by code, and their change</caption>'
    st.html(f'<table style="width:100%;font-size:.9rem">{caption}{"".join(lines)}</table>')
