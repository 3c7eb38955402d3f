"""Charts of category shares, and the controls that split them by time and by group."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from catelab.app.coding.frame import show_notes
from catelab.app.shell.chart import live_chart
from catelab.app.shell.colours import look_for
from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.export_button import export_button
from catelab.app.shell.menu import next_step
from catelab.app.shell.waiting import awaited
from catelab.errors import InputError
from catelab.export.files import file_name
from catelab.export.report.profile_charts import Chart, share_chart
from catelab.export.sheets import Sheet, write_sheets
from catelab.findings.profiles.breakdown import Choices
from catelab.findings.profiles.study import Study
from catelab.findings.shares.design import read_weights, weight_columns
from catelab.findings.shares.tally import ALL_TAUGHT, QUOTABLE_SAMPLE
from catelab.ingest.columns.dates import AmbiguousDates, date_columns, read_dates
from catelab.ingest.columns.groups import Groups, group_columns
from catelab.ingest.columns.periods import periods_for
from catelab.ingest.columns.roles import is_named
from catelab.ingest.table import Table
from catelab.project.views.coded import Coded, coding_round
from catelab.tasks import task_for

_NONE = "None"


def share_charts(coded: Coded) -> None:
    """Every chart of all categories, under its controls."""
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    study = awaited_study(coded, replace(choices_of(coded), tone=False))
    with controls:
        split_controls(coded, study)
    ask_about_dates(coded, study)
    say_method(coded)
    overall_chart(coded, study)
    split_charts(coded, study)


def choices_of(coded: Coded) -> Choices:
    return st.session_state.get(_unsaved(coded)) or coded.project.state.profile_choices


def choose(coded: Coded, **changes: Any) -> None:
    """The project keeps the choices. Those for another file, or in a read-only project, last for the session."""
    if not coded.own and _unsaved(coded) not in st.session_state:
        with suppress(InputError):
            coded.project.choose_for_profiles(**changes)
            return
    st.session_state[_unsaved(coded)] = replace(choices_of(coded), **changes)


def awaited_study(coded: Coded, choices: Choices) -> Study:
    purpose, work = ("study", coded.project.folder, coded.source), partial(coded.study, choices)
    return awaited(
        "Reading the tone" if choices.tone else "Reading the texts",
        lambda: task_for(purpose, (coded.key, choices), work),
    )


def say_method(coded: Coded) -> None:
    """Whether the shares are corrected, and if not, or not well, the way there."""
    shares = coded.remember(("overall shares", coded.choices.weight), coded.shares)
    if shares.method == ALL_TAUGHT or (shares.corrected and shares.sampled[0] >= min(QUOTABLE_SAMPLE, shares.bases[0])):
        st.markdown(f":green[:material/verified:] {shares.method}")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":orange[:material/info:] {shares.method}", width="content")
        if not coded.own:
            next_step("check", "Check more texts" if shares.corrected else "Correct them with a random sample")


def split_controls(coded: Coded, study: Study) -> None:
    """Each shows what is in force, whether it was chosen or left to catelab."""
    table, choices, periods, groups = coded.table, choices_of(coded), study.breakdown.periods, study.breakdown.groups
    dated = coded.remember("date columns", lambda: date_columns(table))
    usual = next((name for name in dated if not is_named(table, name, "birth")), "")
    dates = periods.column if periods else usual if choices.dates is None else choices.dates
    if len(dated) > 1:
        _select(coded, "Dates", {name: {"dates": name, "period": None} for name in dated}, dates)
    if column := dates or next(iter(dated), None):
        with suppress(InputError):  # the question about the dates comes first
            order = choices.date_order
            offered = coded.remember(("periods", column, order), lambda: periods_for(read_dates(table, column, order)))
            options: dict[str, Any] = {name.capitalize(): {"dates": column, "period": name} for name in offered}
            shown = (periods.period if periods else choices.period if dates else None) or _NONE
            _select(coded, "Over time, by", options | {_NONE: {"dates": ""}}, shown.capitalize(), 140)

    likely = [name for name in coded.remember("group columns", lambda: group_columns(table)) if name not in dated]
    rest = [name for name in table.columns if name not in (*likely, *table.text_columns)]
    state = coded.project.state
    sets = [name for name in state.sets if name != coded.round.set_name and coding_round(coded.project, name)]
    options = {name: {"groups": name, "group_set": None} for name in likely}
    options |= {f"{name} (category set)": {"group_set": name} for name in sets}
    options |= {name: {"groups": name, "group_set": None} for name in rest}
    if options:
        shown = (
            f"{choices.group_set} (category set)" if choices.group_set in sets else (groups and groups.column) or _NONE
        )
        _select(coded, "Groups", options | {_NONE: {"groups": "", "group_set": None}}, shown)
    if (periods or groups) and (others := [name for name in table.columns if name not in table.text_columns]):
        options = {name: {"source": name} for name in others} | {_NONE: {"source": ""}}
        about = (
            "Texts from one speaker, speech or respondent are alike, so they count as less evidence of a difference."
        )
        _select(coded, "Same source", options, study.breakdown.design.source_column or _NONE, 150, about)
    if weights := coded.remember("weight columns", lambda: _possible_weights(table)):
        options = {name: {"weight": name} for name in weights} | {_NONE: {"weight": None}}
        _select(coded, "Survey weight", options, study.breakdown.design.weight_column or _NONE, 150)


def _possible_weights(table: Table) -> list[str]:
    """Those that are named so come first."""
    found = []
    for name in dict.fromkeys([*weight_columns(table), *table.columns]):
        with suppress(InputError):
            if name not in table.text_columns and not is_named(table, name, "id", "date", "birth"):
                read_weights(replace(table, data=table.data[:100]), name)  # most columns fail here, at no cost
                found += [name] * bool(read_weights(table, name).std())
    return found


def ask_about_dates(coded: Coded, study: Study) -> None:
    """The question stays once it is answered, so that a wrong answer can be changed."""
    question, periods, order = study.breakdown.question, study.breakdown.periods, choices_of(coded).date_order
    if periods and order:
        try:
            read_dates(coded.table, str(periods.column))
        except AmbiguousDates as answered:
            question = answered
    if question:
        key, answers = f"date order {hash(coded.source)}", question.choices
        st.session_state[key] = order if order in answers else None
        answer = lambda: choose(coded, date_order=st.session_state[key])  # noqa: E731
        st.radio(
            markdown_text(question), list(answers), None, answers.__getitem__, key, on_change=answer, horizontal=True
        )


def overall_chart(coded: Coded, study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Shares", anchor=False)
        about = "Each text counts once, so that the shares add up to 100%. A random sample can't correct these."
        further = not st.toggle("Main codes only", help=about)
    show_chart(coded, share_chart(study, look_for(coded.project, coded.round), None, further=further), "overall", False)
    if study.breakdown.design.weights is None and (offered := weight_columns(coded.table)):
        show_notes([f'"{offered[0]}" looks like survey weights. To use them, choose it under Survey weight.'])


def split_charts(coded: Coded, study: Study, labels: Sequence[str] = ()) -> None:
    """Over time, by group and by both: of these categories, or else of all or the largest."""
    splits: dict[str, Groups | None] = {"over time": study.breakdown.periods, "by group": study.breakdown.groups}
    splits["time by group"] = study.breakdown.cells
    look = look_for(coded.project, coded.round)
    for key, groups in splits.items():
        if groups:
            make = partial(share_chart, study, look, groups, labels)
            show_chart(coded, coded.remember((study, key, look.dark, *labels), make), key)
    if not labels and len(coded.table.columns) == len(coded.table.text_columns):
        st.caption("If your file has columns such as a date or a region, everything here can be split by them.")


def show_chart(coded: Coded, chart: Chart, key: str, titled: bool = True) -> None:
    if titled:
        st.subheader(markdown_text(chart.title), anchor=False)
    live_chart(chart.figure, f"shares {key}")
    show_notes([chart.note])
    with st.expander("Table", key=f"table {key}", on_change="rerun") as table:
        if table.open:
            frame = pd.DataFrame(list(chart.table.rows), columns=list(chart.table.header)).dropna(axis=1, how="all")
            percents = dict.fromkeys(chart.table.percents, st.column_config.NumberColumn(format="percent"))
            st.dataframe(frame, hide_index=True, column_config=percents)
            csv_button(coded, chart.table, key)


def csv_button(coded: Coded, sheet: Sheet, key: str) -> None:
    name = file_name(f"{coded.project.state.name} {sheet.name.lower()} {key}", ".csv")
    write = partial(write_sheets, sheets=[sheet])
    export_button(
        "Download as CSV", name, write, f"csv {sheet.name} {key}", type="tertiary", icon=":material/download:"
    )


def _select(
    coded: Coded, label: str, options: dict[str, Any], shown: str | None, width: int = 200, help: str = ""
) -> None:
    """`options` has the changes that each one makes to the choices."""
    key = f"{label} {hash(coded.source)}"
    st.session_state[key] = shown if shown in options else None
    change = lambda: choose(coded, **options.get(st.session_state[key], {}))  # noqa: E731
    st.selectbox(label, list(options), key=key, on_change=change, width=width, help=help or None)


def _unsaved(coded: Coded) -> str:
    return f"choices {hash((coded.project.folder, coded.source))}"
