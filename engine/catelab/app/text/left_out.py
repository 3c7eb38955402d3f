"""What doesn't count: the texts taken for non-answers, and speakers whose turns are left out."""

from __future__ import annotations

import streamlit as st

from catelab.app.shell.frame import friendly
from catelab.app.shell.waiting import progress_bar
from catelab.ingest.reading.speakers import speakers, without_speakers
from catelab.ingest.table import name_key
from catelab.project.project import Project
from catelab.text.non_answers import short_answers, taken_as_non_answers, with_verdicts

_MOST_TAKEN, _MOST_OFFERED = 30, 200


def non_answers(project: Project) -> None:
    text, table, corpus = project.texts.current, project.texts.table(), project.texts.corpus()
    all_taken, offered = project.memory.recall(
        "non-answers",
        text.corpus,
        lambda: (taken_as_non_answers(table, corpus), short_answers(table, corpus, _MOST_OFFERED)),
    )
    taken = [each for each, _ in all_taken[:_MOST_TAKEN]]
    counts = dict(all_taken + offered)
    chosen = st.multiselect(
        "Non-answers",
        list(counts),
        taken,
        lambda each: f"{each} ({counts[each]:,})" if each in counts else each,
        key=f"non-answers {text.corpus}",
        placeholder="None was found. Choose or type any.",
        accept_new_options=True,
    )
    more = f" {len(all_taken) - len(taken):,} rarer ones are not shown." if all_taken[_MOST_TAKEN:] else ""
    st.caption(f"Rows that say only this are left out of every share. Remove any that is an answer, or add one.{more}")
    if set(map(name_key, chosen)) != set(map(name_key, taken)) and st.button("Update the non-answers", type="primary"):
        added, kept = [each for each in chosen if each not in taken], [each for each in taken if each not in chosen]
        with friendly():
            project.texts.change(None, with_verdicts(text.settings, added, kept), progress_bar("non-answers"))
            st.rerun()


def speakers_to_leave_out(project: Project) -> None:
    text, table = project.texts.current, project.texts.table()
    turns = project.memory.recall("speakers", text.table, lambda: speakers(table))
    if len(turns) < 2:
        return
    chosen = st.multiselect(
        "Leave out speakers",
        list(turns),
        format_func=lambda name: f"{name} ({turns[name]:,})",
        key=f"speakers {text.table}",
        placeholder="Such as the interviewer",
    )
    if chosen:
        st.caption(
            "Their rows leave the table, and corrections stay with earlier rounds. To undo it, load the files again."
        )
        if st.button("Leave out their turns", type="primary"):
            with friendly():
                project.texts.change(without_speakers(table, chosen), progress=progress_bar("speakers"))
                st.rerun()
