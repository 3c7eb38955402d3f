"""Documents to read, each with its evidence and the buttons that correct its code."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

import numpy as np
import streamlit as st

from catelab.analysis.coding.browsing import Query, RowView, find_rows, page_of, view_row
from catelab.analysis.themes import more_like
from catelab.figures.style import Look
from catelab.project.views.coded import Coded
from catelab.text.categories.codebook import OTHER
from catelab.ui.coding.codes import dotted
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import chip, friendly
from catelab.ui.training.run_controls import action

_PAGE_SIZE = 10
_EXCERPT, _WHOLE = 600, 100_000  # characters
_MOST_CELLS, _LONGEST_CELL = 5, 40
_LAST_CORRECTION, _LIKE = "last correction", "more like"


@dataclass(frozen=True)
class _Correction:
    scope: object
    row: int
    code: str | None
    undo: dict[int, str | None]
    codes_before: np.ndarray


def document_list(coded: Coded, query: Query) -> None:
    """A page of the rows that fit. Another query starts again at the first."""
    rows = coded.remember(query, lambda: find_rows(coded.table, coded.coding, query, coded.strictness))
    if not len(rows):
        st.info("No document fits. Clear the search or a filter, or choose another code.")
        return
    key = f"page {hash((_scope(coded), query))}"
    page = page_of(rows, st.session_state.get(key, 1), _PAGE_SIZE)
    first = (page.number - 1) * _PAGE_SIZE
    why = " The closest calls come first: expect mistakes here, and correct them." * (query.order == "uncertain")
    st.caption(f"{first + 1:,} to {first + len(page.rows):,} of {page.total:,}.{why}")
    for row in page.rows:
        _card(coded, row)
    if page.pages > 1:
        st.session_state[key] = page.number
        st.pagination(page.pages, key=key, persist_state="page")


def similar_documents(coded: Coded) -> bool:
    """The documents like the one that the user asked about, if they have asked."""
    scope, row = st.session_state.get(_LIKE, (None, 0))
    if scope != _scope(coded):
        return False
    st.button("Back to the list", on_click=st.session_state.pop, args=(_LIKE, None))
    _card(coded, row)
    st.subheader(f"More like row {row + 1:,}", anchor=False)
    with friendly():
        for other, cosine in coded.remember(("like", row), lambda: more_like(coded.model, row)):
            _card(coded, other, f"similarity {cosine:.2f}")
    return True


def last_correction(coded: Coded) -> None:
    """Stays in view, because a corrected document usually leaves the list."""
    last: _Correction | None = st.session_state.get(_LAST_CORRECTION)
    if not last or last.scope != (_scope(coded), coded.strictness):
        return
    codes = coded.coding.categories(coded.strictness)
    changed = (codes != last.codes_before) & (coded.coding.corrected == "")
    others = np.count_nonzero(changed) - int(changed[last.row])
    done = f"is now **{markdown_text(last.code)}**" if last.code else "has the model's code again"
    effect = f" That changed the code of {others:,} other {'row' if others == 1 else 'rows'}." if others else ""
    with st.bottom, st.container(horizontal=True, horizontal_alignment="center", vertical_alignment="center"):
        st.markdown(f"Row {last.row + 1:,} {done}.{effect}", width="content")
        action("Undo", _undo, coded, last, size="small")


def _scope(coded: Coded) -> object:
    return coded.project.folder, coded.round.model


def _card(coded: Coded, row: int, remark: str = "") -> None:
    view, look = view_row(coded.table, coded.coding, row, coded.strictness), look_for(coded.project, coded.round)
    nearest = next(iter(view.scores), None)  # the evidence speaks for this one, whatever the code
    with st.container(border=True, key=f"document-{row}", gap="xsmall"):
        whole = st.session_state.get(f"whole {row}", False)
        st.html(_heading(view, look, remark) + _body(view, look.colour(nearest), _WHOLE if whole else _EXCERPT))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            _correction_buttons(coded, view, look)
            st.space("stretch")
            if len(view.text) > _EXCERPT:
                st.toggle("Whole text", key=f"whole {row}")
                st.space("xxsmall")
            if view.scores:
                like = {_LIKE: (_scope(coded), row)}
                action(
                    "More like this", st.session_state.update, like, key=f"like {row}", size="small", type="tertiary"
                )


def _correction_buttons(coded: Coded, view: RowView, look: Look) -> None:
    """One click for the likeliest answers, two for any other."""
    row, codes = view.row, [*coded.coding.labels, OTHER]
    if view.by_user:
        action("Remove my code", _correct, coded, row, None, key=f"remove {row}", size="small")
    elif view.code in codes:
        action("Right", _correct, coded, row, view.code, key=f"confirm {row}", size="small", icon=":material/check:")
    for code in [code for code in (*list(view.scores)[:2], OTHER) if code != view.code]:
        action(dotted(code, look), _correct, coded, row, code, key=f"code {row} {codes.index(code)}", size="small")
    key = f"change {row}"
    st.menu_button(
        "Change to",
        codes,
        key=key,
        size="small",
        format_func=markdown_text,
        on_click=friendly(st.toast)(lambda: _correct(coded, row, st.session_state[key])),
    )


def _correct(coded: Coded, row: int, code: str | None) -> None:
    undo, before = coded.correct(row, code), coded.coding.categories(coded.strictness)
    st.session_state[_LAST_CORRECTION] = _Correction((_scope(coded), coded.strictness), row, code, undo, before)


def _undo(coded: Coded, last: _Correction) -> None:
    coded.project.codes.correct(coded.round, last.undo)
    st.session_state.pop(_LAST_CORRECTION, None)


def _heading(view: RowView, look: Look, remark: str) -> str:
    parts = [chip(view.code, look)]
    if view.by_user:
        parts.append("<b>Your code</b>")
    elif view.scores:
        label, score = next(iter(view.scores.items()))
        parts.append(_quiet(f"score {score:.2f}" if label == view.code else f"nearest is {label}, {score:.2f}"))
    if view.further:
        parts += [_quiet("also about"), *(chip(label, look) for label in view.further)]
    cells = [f"{_cut(name)}: {_cut(cell)}" for name, cell in view.cells.items() if cell.strip()][:_MOST_CELLS]
    about = " · ".join(filter(None, [remark, *cells, f"row {view.row + 1:,}"]))
    parts.append(f'<span style="margin-left:auto">{_quiet(about)}</span>')
    return f'<div style="display:flex;flex-wrap:wrap;gap:.2rem .6rem;align-items:baseline">{"".join(parts)}</div>'


def _body(view: RowView, colour: str, most: int) -> str:
    mark = f'<mark style="background:{colour}33;border-bottom:2px solid {colour};color:inherit;border-radius:2px">'
    pieces = (f"{mark}{escape(piece)}</mark>" if marked else escape(piece) for piece, marked in view.pieces(most))
    lines = "pre-line" if most == _WHOLE else "normal"
    style = f"margin:.5rem 0 .3rem;max-width:62rem;white-space:{lines};overflow-wrap:anywhere"
    return f'<p dir="auto" style="{style}">{"".join(pieces) or _quiet("No text")}</p>'


def _quiet(text: str) -> str:
    return f'<span style="opacity:.65;font-size:.875rem">{escape(text)}</span>'


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…"
