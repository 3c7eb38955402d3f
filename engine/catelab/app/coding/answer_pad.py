"""One text at a time, coded from the keyboard. The browser holds the next texts, so no answer waits for the server."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from catelab.app.coding.frame import evidence_html
from catelab.app.shell.colours import look_for
from catelab.app.shell.component import component, reported
from catelab.app.shell.escaping import html_text
from catelab.app.shell.frame import friendly
from catelab.codebook.categories import OTHER
from catelab.coder.labels import Codes
from catelab.export.figures.style import Look
from catelab.findings.rows.marked import RowView, view_rows
from catelab.project.views.coded import Coded

AHEAD = 25
"""Texts to hand to the browser: more than anyone codes while the server refits."""

_LONGEST_TEXT = 10_000
_LONG_TEXTS = 60  # words in the mean text, past which the box is tall
_KEYS = 9

Save = Callable[[dict[int, Codes | None]], object]
Stored = Callable[[int], Codes | None]


def teaching_pad(coded: Coded, save: Save) -> None:
    """Offers the rows that teach most, with the model's codes to accept."""
    scope, look = _scope(coded, "teach"), look_for(coded.project, coded.round)
    rows = coded.coding.queue(AHEAD, st.session_state.get(f"skipped {scope}", ()))
    texts = [_suggestion(view, look) for view in view_rows(coded.table, coded.coding, rows, coded.strictness)]

    def stored(row: int) -> Codes | None:
        """A correction holds for the row's duplicates too."""
        documents, corrections = coded.model.corpus.row_document, coded.project.answers.corrections(coded.round)
        twins = (own for other, own in corrections.items() if documents[other] == documents[row] >= 0)
        return corrections.get(row) or next(twins, None)

    _pad(coded, scope, texts, save, stored, done=len(coded.corrections), goal=None)


def blind_pad(coded: Coded, rows: Sequence[int], earlier: Mapping[int, Codes], done: int, goal: int) -> None:
    """Nothing of the model's reaches the browser, and no text can be skipped. `earlier` answers start ticked."""
    texts = [
        {"row": row, "html": html_text(text[:_LONGEST_TEXT]) + " …" * (len(text) > _LONGEST_TEXT)}
        | {"ticked": earlier.get(row, ()), "suggested": [], "likely": []}
        for row, text in zip(rows, coded.table.texts(rows), strict=True)
    ]
    said, round = coded.project.answers, coded.round
    save = partial(said.code_blind, round)
    _pad(coded, _scope(coded, "blind"), texts, save, lambda row: said.sample(round).get(row), done, goal)


def _scope(coded: Coded, kind: str) -> str:
    return f"{kind} {coded.project.folder.name} {coded.round.set_name} {coded.round.text.table}"


def _suggestion(view: RowView, look: Look) -> dict[str, Any]:
    shown = {"row": view.row, "html": evidence_html(view, look, _LONGEST_TEXT), "ticked": []}
    return shown | {"suggested": view.codes, "likely": list(view.probabilities)[:_KEYS]}


def _changes(log: list[dict[str, Any]], stored: Stored) -> dict[int, Codes | None]:
    """An answer that comes late, or one that is taken back, gives way if the row was coded anew meanwhile."""
    changes: dict[int, Codes | None] = {}
    for entry in (entry for entry in log if not entry["skip"]):
        row, codes = entry["row"], entry["codes"] and tuple(entry["codes"])
        now = set((changes[row] if row in changes else stored(row)) or ())
        if (codes and not entry.get("late")) or now == set(entry.get("was") or ()):
            changes[row] = codes
        elif codes and now != set(codes):
            st.toast(f"Row {row + 1:,} was coded again after this answer was given, and keeps its newer codes.")
    return changes


def _pad(
    coded: Coded, scope: str, texts: list[dict[str, Any]], save: Save, stored: Stored, done: int, goal: int | None
) -> None:
    heard = f"heard {scope}"

    def hear() -> None:
        new = [each for each in reported(scope, "log") or () if each["serial"] > st.session_state[heard]]
        st.session_state[heard] = max([st.session_state[heard], *(each["serial"] for each in new)])
        st.session_state.setdefault(f"skipped {scope}", set()).update(each["row"] for each in new if each["skip"])
        # A tab that was reloaded before it heard of their arrival sends them again, in a new session.
        arrived: set[tuple[int, int]] = coded.project.memory.recall("answers heard", scope, set)
        new = [each for each in new if (each["serial"], each["row"]) not in arrived]
        with friendly(st.toast):
            if codes := _changes(new, stored):
                save(codes)
            arrived.update((each["serial"], each["row"]) for each in new)

    look, corpus = look_for(coded.project, coded.round), coded.project.contents.corpus(coded.round.text)
    options = [
        {"label": label, "colour": look.colour(label), "hint": coded.categories[label].description}
        | {"parents": " › ".join(coded.categories.ancestors(label))}
        for _, entry in coded.categories.outline()
        if (label := entry.label) in coded.coding.labels
    ]
    data = {"scope": scope, "texts": texts, "options": options, "other": OTHER, "done": done, "goal": goal}
    data |= {"heard": st.session_state.setdefault(heard, 0), "tall": corpus.n_tokens > _LONG_TEXTS * corpus.n_documents}
    with st.container(key="pad"):
        # Streamlit fades a page while it reruns, but this is when the next text is being read.
        st.html('<style>.st-key-pad [data-stale="true"] { opacity: 1 !important; }</style>')
        component("app/coding/answer_pad.js", scope, data, log=hear)
