"""Category shares over time, by a column and overall, each with its base and its table."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import streamlit as st

from catelab.analysis.coding.dates import AmbiguousDates, Order, date_columns, read_dates
from catelab.analysis.coding.shares import (
    Shares,
    group_columns,
    overall_shares,
    periods_for,
    shares_by,
    shares_over_time,
)
from catelab.figures.shares import shares_figure
from catelab.project.exports import file_name, write_shares
from catelab.project.views.coded import Coded
from catelab.ui.coding.codes import show_notes
from catelab.ui.shell.chart import live_chart
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.export_button import export_button
from catelab.ui.shell.frame import friendly


def share_charts(coded: Coded) -> None:
    """Change over time comes first where there are dates, and otherwise the whole."""
    further = st.toggle(
        "Count every category that a text is about",
        help='"Rude staff and too expensive" then counts for both, and shares can add up to more than 100%.',
    )
    dated = coded.remember("date columns", lambda: date_columns(coded.table))
    if dated:
        _over_time(coded, dated, further)
        _by_column(coded, dated, further)
    st.subheader("Overall", anchor=False)
    _chart(coded, "overall", further, lambda: overall_shares(coded.coding, coded.strictness, further))
    if not dated:
        _by_column(coded, dated, further)


def _over_time(coded: Coded, dated: list[str], further: bool) -> None:
    table, coding = coded.table, coded.coding
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        st.subheader("Over time", anchor=False)
        column = st.selectbox("Date column", dated, width=220) if len(dated) > 1 else dated[0]
    with friendly():
        order: Order | None = None
        try:
            periods = coded.remember(("periods", column), lambda: periods_for(read_dates(table, column)))
        except AmbiguousDates as question:
            if not (order := _ask(coded, question)):
                return
            periods = coded.remember(("periods", column, order), lambda: periods_for(read_dates(table, column, order)))
        period = controls.selectbox("Period", periods, None, str.capitalize, placeholder="Automatic", width=160)
        _chart(
            coded,
            "over-time",
            (column, further, period, order),
            lambda: shares_over_time(table, coding, column, coded.strictness, further, period, order),
        )


def _ask(coded: Coded, question: AmbiguousDates) -> Order | None:
    key = f"date order {hash((coded.round.text.table, coded.source, str(question)))}"
    choices = question.choices
    label = markdown_text(question)
    return st.radio(label, list(choices), None, choices.__getitem__, key, horizontal=True, persist_state="session")


def _by_column(coded: Coded, dated: list[str], further: bool) -> None:
    table = coded.table
    likely = [name for name in coded.remember("group columns", lambda: group_columns(table)) if name not in dated]
    rest = [name for name in table.columns if name not in (*likely, *table.text_columns)]
    if not likely and not rest:
        st.caption("If your file has columns such as a date or a region, shares are broken down by them here.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("By group", anchor=False)
        column = st.selectbox("Column", likely + rest, 0 if likely else None, placeholder="Choose one", width=280)
    if column:
        _chart(
            coded,
            "by-group",
            (column, further),
            lambda: shares_by(table, coded.coding, column, coded.strictness, further),
        )


def _chart(coded: Coded, kind: str, choices: Hashable, count: Callable[[], Shares]) -> None:
    shares, look = coded.remember((kind, choices), count), look_for(coded.project, coded.round)
    live_chart(coded.remember((kind, choices, look.dark), lambda: shares_figure(shares, look)), f"shares {kind}")
    show_notes(shares.notes)
    with st.expander("Table", key=f"table {kind}", on_change="rerun") as table:
        if table.open:
            percent = st.column_config.NumberColumn(format="percent")
            st.dataframe(shares.records(), hide_index=True, column_config={"share": percent})
            name = file_name(coded.project.state.name, f"-shares-{kind}.xlsx")
            export_button("Download this table", name, lambda path: write_shares(path, shares), f"download {kind}")
