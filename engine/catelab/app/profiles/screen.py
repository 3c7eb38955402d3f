"""The findings across all categories, or one category's profile."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from catelab.app.coding.frame import dotted, heading, need_codes, show_warnings
from catelab.app.coding.share_charts import (
    ask_about_dates,
    awaited_study,
    choices_of,
    choose,
    csv_button,
    overall_chart,
    say_method,
    show_chart,
    split_charts,
    split_controls,
)
from catelab.app.profiles.tone import tone_needs, tone_review, tone_switch
from catelab.app.shell.colours import look_for
from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.export_button import export_button
from catelab.app.shell.frame import Session, friendly
from catelab.app.shell.menu import next_step
from catelab.codebook.categories import OTHER
from catelab.export.files import file_name
from catelab.export.profile_tables import subtopics_table, wording_table, write_profiles
from catelab.export.report.profile_charts import tone_chart
from catelab.export.report.profile_html import part, profile_style
from catelab.export.sheets import Sheet
from catelab.findings.profiles.breakdown import LONGEST_ROW_NAME
from catelab.findings.profiles.sentences import findings_of, summary
from catelab.findings.profiles.study import Profile, Study
from catelab.project.views.coded import Coded

_ALL = "All categories"
_MOST_PILLS = 14
_SHOWN = "profile shown"


def show(session: Session) -> None:
    heading("Profiles", "What is said in each category, by whom, and in what tone.")
    coded = need_codes(session)
    with friendly():
        profiles(coded)


def profiles(coded: Coded) -> None:
    st.html(f"<style>{profile_style()}</style>")
    show_warnings(coded)
    plain = awaited_study(coded, replace(choices_of(coded), tone=False))
    # The controls come before the tone is read, so that it can be switched off again meanwhile.
    with st.container(horizontal=True, vertical_alignment="bottom"):
        split_controls(coded, plain)
        _row_name(coded, plain)
        tone_switch(coded)
        downloads = st.container(horizontal=True, horizontal_alignment="right")
    ask_about_dates(coded, plain)
    label = _category(coded, plain)
    with st.container():
        study = awaited_study(coded, choices_of(coded)) if tone_needs(coded) else plain
    title = coded.project.state.name
    with downloads.container(width="content"):
        export_button("All tables", file_name(title, "-profiles.xlsx"), partial(write_profiles, study=study), "tables")
    with downloads.container(width="content"):
        write = partial(coded.write_report, title=title, study=study)
        export_button("Download the report", file_name(title, "-report.html"), write, "report", type="primary")
    if label is None:
        _all_categories(coded, study)
    else:
        _profile(coded, study, study.profile(label))


def _row_name(coded: Coded, study: Study) -> None:
    st.session_state["row name"] = study.row_name
    st.text_input(
        "The rows are",
        max_chars=LONGEST_ROW_NAME,
        key="row name",
        on_change=lambda: choose(coded, row_name=st.session_state["row name"].strip() or None),
        width=140,
    )


def _category(coded: Coded, study: Study) -> str | None:
    """None for all."""
    look, options = look_for(coded.project, coded.round), ["", *study.ranked_labels]
    if st.session_state.get(_SHOWN) not in options:
        st.session_state[_SHOWN] = ""
    kept: dict[str, Any] = {"key": _SHOWN, "persist_state": "session"}
    if len(options) > _MOST_PILLS:
        return st.selectbox("Category", options, format_func=lambda label: label or _ALL, width=360, **kept) or None
    names = {label: dotted(label, look) if label else _ALL for label in options}
    return (
        st.pills(
            "Category", options, format_func=names.__getitem__, required=True, label_visibility="collapsed", **kept
        )
        or None
    )


def _all_categories(coded: Coded, study: Study) -> None:
    with st.container(border=True):
        _html(coded, None, part("findings", summary(study)))
    say_method(coded)
    overall_chart(coded, study)
    if chart := tone_chart(study, look_for(coded.project, coded.round)):
        show_chart(coded, chart, "tone")
    split_charts(coded, study)


def _profile(coded: Coded, study: Study, profile: Profile) -> None:
    label = profile.label
    show = partial(_html, coded, label)
    with st.container(border=True):
        show(part("findings", findings_of(study, label)))
    say_method(coded)
    if profile.quotes:
        st.subheader("In their words", anchor=False)
        show(part("quotes", profile.quotes))
    if profile.is_thin:
        return
    if profile.subtopics:
        _heading(coded, "Subtopics", subtopics_table(study, [label]), label)
        show(part("subtopics", study, profile))
        if label == OTHER:
            next_step("themes", "Make categories of what is new")
    if chart := tone_chart(study, look_for(coded.project, coded.round), [label]):
        show_chart(coded, chart, "tone")
        show(part("tone", study, profile))
        tone_review(coded, study, label)
    groups = study.breakdown.groups
    compared = {"group": profile.by_group, "period": profile.by_era}
    for kind, wording in compared.items():
        if wording:
            title = f"Wording by “{groups.column}”" if groups and kind == "group" else "Wording over time"
            _heading(coded, title, wording_table(study, [label]), f"{label} {kind}")
            show(part("wording", study, profile, wording, kind))
    split_charts(coded, study, [label])


def _heading(coded: Coded, title: str, table: Sheet, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(markdown_text(title), anchor=False)
        if table.rows:
            with st.container(width="content"):
                csv_button(coded, table, key)


def _html(coded: Coded, label: str | None, html: str) -> None:
    st.html(f'<div class="profile" style="--own:{look_for(coded.project, coded.round).colour(label)}">{html}</div>')
