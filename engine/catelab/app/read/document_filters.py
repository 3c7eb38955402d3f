"""Choosing which coded documents to read, and how strict Other is."""

from __future__ import annotations

from typing import Any

import streamlit as st

from catelab.app.coding.frame import dotted
from catelab.app.shell.colours import look_for
from catelab.app.shell.frame import friendly
from catelab.codebook.categories import OTHER
from catelab.findings.rows.browsing import ORDERS, Query, column_values
from catelab.project.views.coded import Coded

_CHOSEN = "chosen code"
_MOST_BUTTONS = 16


def document_query(coded: Coded) -> Query:
    further = not st.session_state.get("filter main", False)
    counts = coded.remember(("counts", further), lambda: coded.counts(further))
    if st.session_state.get(_CHOSEN) not in counts:
        st.session_state[_CHOSEN] = None
    if len(counts) <= _MOST_BUTTONS:
        _code_buttons(coded, counts)
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(counts) > _MOST_BUTTONS:
            _code_menu(coded, counts)
        search = st.text_input("Search", placeholder="Search the text", label_visibility="collapsed", **_kept("search"))
        orders = {"score": "Coded ones first", "file": ORDERS["file"]} if coded.coding.is_exact else ORDERS
        order = st.selectbox(
            "Order", list(orders), 0, orders.__getitem__, label_visibility="collapsed", width=200, **_kept("order")
        )
        with st.popover("Filters"):
            help = "For the chosen category, or else the likeliest."
            scores = st.slider("Probability", 0.0, 1.0, (0.0, 1.0), 0.05, help=help, **_kept("scores"))
            column, values = _column_filter(coded)
            st.toggle("Go by each text's main code only", **_kept("main"))
            corrected_only = st.toggle("Only my corrections", **_kept("corrected"))
        if not coded.coding.is_exact:
            with st.popover(f"How strict is {OTHER}?"):
                _strictness(coded)
    filters = {
        f"probability {scores[0]:.2f} to {scores[1]:.2f}": scores != Query.scores,
        "a column's values": values,
        "only your corrections": corrected_only,
        "main codes only": not further,
    }
    if active := [name for name, is_on in filters.items() if is_on]:
        st.caption(f"Filtered by: {', '.join(active)}.")
    code = st.session_state[_CHOSEN]
    return Query(
        tuple(coded.categories.under(code) or [code]) if code else (),
        further,
        scores,
        column,
        values,
        search,
        corrected_only,
        order,
    )


def _kept(name: str) -> dict[str, Any]:
    """So that a filter is still set on coming back from "More like this"."""
    return {"key": f"filter {name}", "persist_state": "page"}


def _code_buttons(coded: Coded, counts: dict[str, int]) -> None:
    """Buttons, because pills forget their choice when the counts in their labels change."""
    chosen, look = st.session_state[_CHOSEN], look_for(coded.project, coded.round)
    labels = {None: f"All **{len(coded.table):,}**"} | {c: f"{dotted(c, look)} **{n:,}**" for c, n in counts.items()}
    with st.container(horizontal=True, gap="xsmall", key="counts"):
        for at, (code, label) in enumerate(labels.items()):
            st.button(
                label,
                key=f"show {at}",
                type="primary" if code == chosen else "secondary",
                size="small",
                on_click=st.session_state.update,
                args=({_CHOSEN: code},),
            )


def _code_menu(coded: Coded, counts: dict[str, int]) -> None:
    def name(code: str) -> str:
        return f"{' › '.join([*coded.categories.ancestors(code), code])} ({counts[code]:,})"

    def choose() -> None:
        st.session_state[_CHOSEN] = st.session_state["code menu"]

    st.session_state["code menu"] = st.session_state[_CHOSEN]
    shown: dict[str, Any] = {"placeholder": f"All codes ({len(coded.table):,})", "label_visibility": "collapsed"}
    st.selectbox("Code", list(counts), None, name, "code menu", on_change=choose, width=380, **shown)


def _column_filter(coded: Coded) -> tuple[str | None, tuple[str, ...]]:
    others = [name for name in coded.table.columns if name not in coded.table.text_columns]
    if not others or not (column := st.selectbox("Column", others, None, placeholder="Any", **_kept("column"))):
        return None, ()
    offered = coded.remember(("values", column), lambda: column_values(coded.table, column))
    values = st.multiselect("Values", offered, placeholder="Any", accept_new_options=True, **_kept(f"in {column}"))
    return column, tuple(values)


def _strictness(coded: Coded) -> None:
    def save() -> None:
        with friendly():
            coded.project.answers.set_strictness(st.session_state.strictness)

    st.session_state.strictness = coded.strictness
    st.slider("Score that a text needs to get a category", 0.0, 1.0, step=0.05, key="strictness", on_change=save)
    others = coded.remember(("counts", True), coded.counts)[OTHER]
    st.caption(
        f"{others:,} rows ({others / len(coded.table):.0%}) are {OTHER} now. Raise it if off-topic texts get a "
        f"category; lower it if good ones end up in {OTHER}. It holds for shares, checks and exports too."
    )
