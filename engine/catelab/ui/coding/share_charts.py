"""Category shares over time, by a column and overall, each with its base and its table."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial

import pandas as pd
import streamlit as st

from catelab.analysis.coding.dates import AmbiguousDates, Order, date_columns, read_dates
from catelab.analysis.coding.groups import Groups, by_column, group_columns, over_time, periods_for
from catelab.analysis.coding.shares import ALL_TAUGHT
from catelab.figures.share_charts import shares_figure, usual_panels
from catelab.project.exports import file_name, write_shares
from catelab.project.views.coded import Coded
from catelab.ui.coding.codes import show_notes
from catelab.ui.shell.chart import live_chart
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.export_button import export_button
from catelab.ui.shell.frame import friendly, next_step


def share_charts(coded: Coded) -> None:
    """The whole first, then change over time where there are dates, then groups."""
    method = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Overall", anchor=False)
        further = not st.toggle("Main codes only", help="Each text counts once, so that the shares add up to 100%.")
    with method:
        say_method(coded, further)
    _chart(coded, "overall", (), further, lambda: None)
    dated = coded.remember("date columns", lambda: date_columns(coded.table))
    if dated:
        _over_time(coded, dated, further)
    _by_column(coded, dated, further)


def say_method(coded: Coded, further: bool = True) -> None:
    """Whether the shares are corrected, and if not, the way there."""
    shares = coded.remember(("overall", (), further), lambda: coded.shares(None, further))
    if shares.corrected or shares.method == ALL_TAUGHT:
        st.markdown(f":green[:material/verified:] {shares.method}")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        unfit = " A sample corrects only the shares of all codes." * (not further)
        st.markdown(f":orange[:material/info:] {shares.method}{unfit}", width="content")
        if further and not coded.own:
            next_step("check", "Correct them with a random sample")


def _over_time(coded: Coded, dated: list[str], further: bool) -> None:
    table = coded.table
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
        _chart(coded, "over-time", (column, period, order), further, lambda: over_time(table, column, period, order))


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
        _chart(coded, "by-group", column, further, lambda: by_column(table, column))


def _chart(coded: Coded, kind: str, choices: Hashable, further: bool, groups: Callable[[], Groups | None]) -> None:
    key, look = (kind, choices, further), look_for(coded.project, coded.round)
    shares = coded.remember(key, lambda: coded.shares(groups(), further))
    shown = usual_panels(shares)
    if shares.groups.column and len(shown) < len(shares.labels):
        shown = st.multiselect("Categories to show", shares.labels, key=f"panels {kind}", placeholder="The largest")
    figure = coded.remember((key, look.dark, *shown), lambda: shares_figure(shares, look, shown))
    live_chart(figure, f"shares {kind}")
    show_notes([shares.method, *shares.notes] if shares.groups.column else shares.notes)
    with st.expander("Table", key=f"table {kind}", on_change="rerun") as table:
        if table.open:
            percents = dict.fromkeys(shares.PERCENTS, st.column_config.NumberColumn(format="percent"))
            st.dataframe(
                pd.DataFrame(shares.records()).dropna(axis=1, how="all"), hide_index=True, column_config=percents
            )
            name = file_name(coded.project.state.name, f"-shares-{kind}.xlsx")
            write = partial(write_shares, shares=shares, quality=coded.quality())
            export_button("Download this table", name, write, f"download {kind}")
