"""What applies to a whole set of categories: import, export, and keeping several sets."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.export_button import export_button
from catelab.app.shell.frame import friendly, open_set
from catelab.app.workbench.importing import import_dialog
from catelab.codebook.files import Form
from catelab.export.files import file_name
from catelab.project.project import Project
from catelab.project.views.dictionary import export_codebook

_FORMS: dict[Form, str] = {
    "xlsx": "Excel",
    "csv": "CSV",
    "txt": "Text",
    "qdc": "REFI-QDA (NVivo, MAXQDA, ATLAS.ti)",
    "yaml": "YAML (quanteda)",
    "dic": "LIWC dictionary",
}


def set_toolbar(project: Project, set_name: str) -> None:
    def write(path: Path) -> list[str]:
        """As it is at the click, since an edit doesn't redraw this bar."""
        return export_codebook(path, project, project.rounds.new(set_name))

    with st.container(horizontal=True, width="content", gap="xsmall"):
        if st.button("Import codebook", icon=":material/upload:"):
            import_dialog(project, set_name)
        with st.popover("Save codebook", icon=":material/download:"):
            for form, label in _FORMS.items():
                export_button(label, file_name(set_name, f".{form}"), write, f"codebook {form}", width="stretch")
        if st.button("Category sets", icon=":material/category:"):
            _sets(project, set_name)


@st.dialog("Category sets")
@friendly()
def _sets(project: Project, set_name: str) -> None:
    state, shown = project.state, f"“{markdown_text(set_name)}”"
    st.markdown(
        f"Each set is another way to sort the same text, with its own results. You are working on {shown}. "
        "With several, switch between them at the top of any page."
    )
    name = st.text_input("New name")
    actions: dict[str, Callable[[], str | None]] = {
        "New empty set": lambda: project.sets.add(name),
        "Copy this set": lambda: project.sets.add(name, project.sets.categories(set_name)),
        "Rename this set": lambda: project.sets.rename(set_name, name),
    }
    with st.container(horizontal=True):
        wanted = [action for label, action in actions.items() if st.button(label)]
    if len(state.sets) > 1:
        with st.expander("Delete this set"):
            st.markdown(f"This deletes {shown} with its rounds and corrections. It can't be undone.")
            if st.button("Delete for good"):
                wanted = [lambda: project.sets.delete(set_name)]
    for action in wanted:
        with friendly():
            open_set(action())
            st.rerun()
