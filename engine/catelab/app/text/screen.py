"""The first screen: bring text in, and see what became of it."""

from __future__ import annotations

import streamlit as st

from catelab.app.shell.engine_note import engine_note
from catelab.app.shell.frame import Session, friendly
from catelab.app.shell.menu import link, next_step
from catelab.app.text.reading_preview import first_rows
from catelab.app.text.sources import example_card, take_text, text_inputs
from catelab.app.text.text_settings import text_settings
from catelab.app.text.text_summary import text_summary


def show(session: Session) -> None:
    project = session.project

    def ways_in() -> None:
        own, example = st.columns([3, 2], border=True)
        with own:
            st.subheader("Bring your text", anchor=False)
            uploads = text_inputs()
        with example:
            example_card(session, is_next_step=not uploads)
        take_text(session, uploads)

    if project and project.state.text:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.title("Text", anchor=False)
            verb = "check" if project.sets.categories(session.set_name) else "name"
            next_step("train", f"Next: {verb} your categories")
        st.markdown("What catelab has read, and will learn from.")
        with friendly():
            text_summary(project, session.set_name)
            if (rows := st.expander("First rows", on_change="rerun")).open:
                with rows:
                    first_rows(project.texts.table())
            if (cleaning := st.expander("Cleaning, stop words and phrases", on_change="rerun")).open:
                with cleaning:
                    text_settings(project)
        with st.expander("Use other text", key=f"other text than {session.project_id} {project.texts.current.table}"):
            ways_in()
    else:
        st.title("Name your categories. Find them in your text.", anchor=False)
        st.markdown(
            "Give catelab survey answers, reviews or reports, and a few category names. It learns the words that your "
            "text uses for each, lets you correct it, and gives you **word lists** and a **coded spreadsheet**."
        )
        ways_in()
        if session.library.entries():
            link("projects", "Open one of your projects", ":material/folder_open:")
    engine_note(session.jobs)
