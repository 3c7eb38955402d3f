"""One text at a time, coded from the keyboard. The browser holds the next texts, so no answer waits for the server."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from catelab.analysis.coding.labels import Codes
from catelab.analysis.coding.reading import RowView, view_rows
from catelab.figures.style import Look
from catelab.project.views.coded import Coded
from catelab.text.categories.codebook import OTHER
from catelab.ui.coding.codes import evidence_html
from catelab.ui.shell.chart import asset, component_key
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.escaping import html_text
from catelab.ui.shell.frame import friendly

AHEAD = 25
"""Texts to hand to the browser: more than anyone codes while the server refits."""

_LONGEST_TEXT = 10_000
_LONG_TEXTS = 60  # words in the mean text, past which the box is tall
_KEYS = 9

Save = Callable[[dict[int, Codes | None]], object]


def teaching_pad(coded: Coded, save: Save) -> None:
    """Offers the rows that teach most, with the model's codes to accept."""
    scope, look = _scope(coded, "teach"), look_for(coded.project, coded.round)
    rows = coded.coding.queue(AHEAD, st.session_state.get(f"skipped {scope}", ()))
    texts = [_suggestion(view, look) for view in view_rows(coded.table, coded.coding, rows, coded.strictness)]
    _pad(coded, scope, texts, save, done=len(coded.corrections), goal=None)


def blind_pad(coded: Coded, rows: Sequence[int], earlier: Mapping[int, Codes], done: int, goal: int) -> None:
    """Nothing of the model's reaches the browser, and no text can be skipped. `earlier` answers start ticked."""
    texts = [
        {"row": row, "html": html_text(text[:_LONGEST_TEXT]) + " …" * (len(text) > _LONGEST_TEXT)}
        | {"ticked": earlier.get(row, ()), "suggested": [], "likely": []}
        for row, text in zip(rows, coded.table.texts(rows), strict=True)
    ]
    _pad(coded, _scope(coded, "blind"), texts, lambda codes: coded.project.codes.answer(coded.round, codes), done, goal)


def _scope(coded: Coded, kind: str) -> str:
    return f"{kind} {coded.project.folder.name} {coded.round.set_name} {coded.round.text.table}"


def _suggestion(view: RowView, look: Look) -> dict[str, Any]:
    shown = {"row": view.row, "html": evidence_html(view, look, _LONGEST_TEXT), "ticked": []}
    return shown | {"suggested": view.codes, "likely": list(view.probabilities)[:_KEYS]}


def _pad(coded: Coded, scope: str, texts: list[dict[str, Any]], save: Save, done: int, goal: int | None) -> None:
    name, heard = component_key(scope), f"heard {scope}"

    def hear() -> None:
        new = [each for each in st.session_state[name].get("log") or () if each["serial"] > st.session_state[heard]]
        st.session_state[heard] = max([st.session_state[heard], *(each["serial"] for each in new)])
        st.session_state.setdefault(f"skipped {scope}", set()).update(each["row"] for each in new if each["skip"])
        if codes := {each["row"]: each["codes"] and tuple(each["codes"]) for each in new if not each["skip"]}:
            with friendly(st.toast):
                save(codes)

    look, corpus = look_for(coded.project, coded.round), coded.model.corpus
    options = [
        {"label": label, "colour": look.colour(label), "hint": coded.categories[label].description}
        | {"parents": " › ".join(coded.categories.ancestors(label))}
        for _, entry in coded.categories.outline()
        if (label := entry.label) in coded.coding.labels
    ]
    data = {"scope": scope, "texts": texts, "options": options, "other": OTHER, "done": done, "goal": goal}
    data |= {"heard": st.session_state.setdefault(heard, 0), "tall": corpus.n_tokens > _LONG_TEXTS * corpus.n_documents}
    pad = st.components.v2.component("catelab_pad", js=asset(__file__, ".js"), css=asset(__file__, ".css"))
    with st.container(key="pad"):
        # Streamlit fades a page while it reruns, but this is when the next text is being read.
        st.html('<style>.st-key-pad [data-stale="true"] { opacity: 1 !important; }</style>')
        pad(key=name, data=data, on_log_change=hear)
