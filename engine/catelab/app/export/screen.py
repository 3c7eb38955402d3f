"""Take the results away, or apply the project to another file."""

from __future__ import annotations

import streamlit as st

from catelab.app.coding.frame import heading, need_codes, show_warnings
from catelab.app.coding.share_charts import say_method
from catelab.app.export.export_lists import coded_exports, vector_exports, word_exports
from catelab.app.export.new_file import new_file
from catelab.app.shell.frame import Session, need_text
from catelab.app.shell.menu import EndOfPage, next_step


def show(session: Session) -> None:
    heading(
        "Export", "Take the coded table, a report or the word lists with you, or code a new file with this project."
    )
    project = need_text(session)

    round = project.state.latest(session.set_name, finished=True)
    if round and not round.draft.categories and not project.state.set(session.set_name).exact:
        st.info("This run had no categories, so it has vectors to export but no codes.")
        vector_exports(project, round, None)
        raise EndOfPage

    coded = need_codes(session)
    own, another = st.tabs(["This project's text", "Code a new file"])
    with own:
        show_warnings(coded)
        say_method(coded)
        coded_exports(coded, project.state.name, "own")
        if coded.coding.is_exact:
            next_step("dictionary", "Save the dictionary and its appendix")
        else:
            word_exports(coded)
            with st.expander("Vectors, for other tools"):
                vector_exports(project, coded.round, coded)
    with another:
        new_file(coded)
