"""Documents to read, each with its evidence and the buttons that correct its code."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape

import numpy as np
import streamlit as st

from catelab.app.coding.frame import changed_rows, dotted, evidence_html
from catelab.app.shell.colours import look_for
from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import chip, friendly
from catelab.app.shell.job_controls import action
from catelab.app.shell.waiting import awaited
from catelab.codebook.categories import OTHER
from catelab.coder.labels import Codes
from catelab.export.figures.style import Look
from catelab.findings.checks.accuracy import percent
from catelab.findings.rows.browsing import Query, find_rows, page_of
from catelab.findings.rows.marked import RowView, view_rows
from catelab.project.views.coded import Coded
from catelab.project.views.discovery import Discovery
from catelab.tasks import task_for

_PAGE_SIZE = 10
_EXCERPT, _WHOLE = 600, 100_000  # characters
_MOST_CELLS, _LONGEST_CELL = 5, 40
_LAST_CORRECTION, _LIKE, _LISTED = "last correction", "more like", "listed rows"
_OWN = "corrections as this page left them"


@dataclass(frozen=True)
class _Correction:
    scope: object
    row: int
    codes: Codes | None
    undo: dict[int, Codes | None]
    before: np.ndarray  # every row's codes


def document_list(coded: Coded, query: Query) -> None:
    """A page of the rows that fit. They keep their places through corrections, so that a row can take several."""
    asked, codes, rows = st.session_state.get(_LISTED, (None, None, None))
    if asked != (_scope(coded), coded.strictness, query) or not _is_own_change(coded, codes):
        codes, rows = coded.key, find_rows(coded.table, coded.coding, query, coded.strictness)
        st.session_state[_LISTED] = (_scope(coded), coded.strictness, query), codes, rows
    if not len(rows):
        st.info("No document fits. Clear the search or a filter, or choose another code.")
        return
    key = f"page {hash((_scope(coded), query))}"
    page = page_of(rows, st.session_state.get(key, 1), _PAGE_SIZE)
    first = (page.number - 1) * _PAGE_SIZE
    why = " The closest calls come first: expect mistakes here, and correct them." * (
        query.order == "uncertain" and not coded.coding.is_exact
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{first + 1:,} to {first + len(page.rows):,} of {page.total:,}.{why}", width="content")
        if codes != coded.key:
            action("List again with the new codes", st.session_state.pop, _LISTED, None, size="small", type="tertiary")
    for view in view_rows(coded.table, coded.coding, page.rows, coded.strictness):
        _card(coded, view)
    if page.pages > 1:
        if st.session_state.get(key, 1) != page.number:
            st.session_state[key] = page.number
        st.pagination(page.pages, key=key, persist_state="page")


def similar_documents(coded: Coded) -> bool:
    """The documents like the one that the user asked about, if they have asked."""
    scope, row = st.session_state.get(_LIKE, (None, 0))
    if scope != _scope(coded):
        return False
    st.button("Back to the list", on_click=st.session_state.pop, args=(_LIKE, None))
    _card(coded, view_rows(coded.table, coded.coding, [row], coded.strictness)[0])
    st.subheader(f"More like row {row + 1:,}", anchor=False)
    with friendly():
        work = partial(Discovery(coded.project, coded.round).more_like, row)
        purpose, version = ("more like", coded.project.folder), (coded.round.model, row)
        cosines = dict(awaited("Finding similar texts", lambda: task_for(purpose, version, work)))
        for view in view_rows(coded.table, coded.coding, cosines, coded.strictness):
            _card(coded, view, f"similarity {cosines[view.row]:.2f}")
    return True


def last_correction(coded: Coded) -> None:
    """Stays in view wherever the list is scrolled to."""
    last: _Correction | None = st.session_state.get(_LAST_CORRECTION)
    if not last or last.scope != (_scope(coded), coded.strictness) or not _is_own_change(coded, None):
        return
    others = changed_rows(coded, last.before, [last.row])
    done = f"is now **{markdown_text(', '.join(last.codes))}**" if last.codes else "has the model's codes again"
    effect = f" That changed the codes of {others:,} other {'row' if others == 1 else 'rows'}." if others else ""
    with st.bottom, st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center"):
        st.markdown(f"Row {last.row + 1:,} {done}.{effect}", width="content")
        action("Undo", _undo, coded, last, size="small")


def _scope(coded: Coded) -> object:
    return coded.edition


def _is_own_change(coded: Coded, key: object) -> bool:
    """Whether the codes are those of `key`, or were last changed on this page and not by teaching."""
    return key == coded.key or st.session_state.get(_OWN) == coded.corrections


def _card(coded: Coded, view: RowView, remark: str = "") -> None:
    row, look = view.row, look_for(coded.project, coded.round)
    with st.container(border=True, key=f"document-{row}", gap="xsmall"):
        whole = st.session_state.get(f"whole {row}", False)
        st.html(_heading(coded, view, look, remark) + _body(view, look, _WHOLE if whole else _EXCERPT) + _reasons(view))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            if not coded.coding.is_exact:
                _correction_buttons(coded, view, look)
            st.space("stretch")
            if len(view.text) > _EXCERPT:
                st.toggle("Whole text", key=f"whole {row}")
                st.space("xxsmall")
            if view.probabilities:
                like = {_LIKE: (_scope(coded), row)}
                action(
                    "More like this", st.session_state.update, like, key=f"like {row}", size="small", type="tertiary"
                )


def _correction_buttons(coded: Coded, view: RowView, look: Look) -> None:
    """One click to confirm, or for the likeliest other answers; two to change to, add or remove any code."""
    row, codes = view.row, [*coded.coding.labels, OTHER]
    own = tuple(code for code in view.codes if code in coded.coding.labels)

    def menu(name: str, options: Sequence[str], result: Callable[[str], Codes]) -> None:
        key = f"{name} {row}"
        choose = friendly(st.toast)(lambda: _correct(coded, row, result(st.session_state[key])))
        st.menu_button(name, options, key=key, size="small", format_func=markdown_text, on_click=choose)

    if view.by_user:
        action("Remove my code", _correct, coded, row, None, key=f"remove {row}", size="small")
    elif view.codes[0] in codes:
        action("Right", _correct, coded, row, view.codes, key=f"confirm {row}", size="small", icon=":material/check:")
    for code in [code for code in (*list(view.probabilities)[:2], OTHER) if (code,) != view.codes]:
        label = dotted(code, look) + " only" * (code in own)
        action(label, _correct, coded, row, (code,), key=f"code {row} {codes.index(code)}", size="small")
    menu("Change to", codes, lambda code: (code,))
    if own and (missing := [label for label in coded.coding.labels if label not in own]):
        menu("Add", missing, lambda code: (*own, code))
    if len(own) > 2:
        menu("Drop", own, lambda code: tuple(label for label in own if label != code))


def _correct(coded: Coded, row: int, codes: Codes | None) -> None:
    undo, before = coded.correct({row: codes}), coded.coding.membership(coded.strictness)
    st.session_state[_LAST_CORRECTION] = _Correction((_scope(coded), coded.strictness), row, codes, undo, before)
    st.session_state[_OWN] = coded.project.answers.corrections(coded.round)


def _undo(coded: Coded, last: _Correction) -> None:
    coded.project.answers.correct(coded.round, last.undo)
    st.session_state.pop(_LAST_CORRECTION, None)
    st.session_state[_OWN] = coded.project.answers.corrections(coded.round)


def _heading(coded: Coded, view: RowView, look: Look, remark: str) -> str:
    parts = []
    for code in view.codes:
        facts = [f"in {' › '.join(parents)}"] if (parents := coded.categories.ancestors(code)) else []
        if not view.by_user and code in view.probabilities:
            facts.append(f"{percent(view.probabilities[code])} likely")
        parts.append(f"<span>{chip(code, look)} {_quiet(', '.join(facts))}</span>")
    if view.by_user:
        parts.append("<b>Your code</b>")
    elif view.codes == (OTHER,) and view.probabilities:
        label, chance = next(iter(view.probabilities.items()))
        parts.append(_quiet(f"nearest is {label}, {percent(chance)} likely"))
    cells = [f"{_cut(name)}: {_cut(cell)}" for name, cell in view.cells.items() if cell.strip()][:_MOST_CELLS]
    about = " · ".join(filter(None, [remark, *cells, f"row {view.row + 1:,}"]))
    parts.append(f'<span style="margin-left:auto">{_quiet(about)}</span>')
    return f'<div style="display:flex;flex-wrap:wrap;gap:.2rem .6rem;align-items:baseline">{"".join(parts)}</div>'


def _body(view: RowView, look: Look, most: int) -> str:
    lines = "pre-line" if most == _WHOLE else "normal"
    style = f"margin:.5rem 0 .3rem;max-width:62rem;line-height:1.7;white-space:{lines};overflow-wrap:anywhere"
    return f'<p dir="auto" style="{style}">{evidence_html(view, look, most) or _quiet("No text")}</p>'


def _reasons(view: RowView) -> str:
    found = (f"Why {code}: {', '.join(map(str, own))}" for code, own in view.reasons.items() if own)
    return "".join(f"<div>{_quiet(line)}</div>" for line in found)


def _quiet(text: str) -> str:
    return f'<span style="opacity:.65;font-size:.875rem">{escape(text)}</span>'


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
