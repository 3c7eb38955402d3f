"""What applies to a whole set of categories: undo, import, export, and keeping several sets."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import PurePosixPath

import streamlit as st

from catelab.project.exports.files import file_name
from catelab.project.project import Project
from catelab.text.categories.files import Form, read_categories, write_categories
from catelab.text.reading import Upload, limits
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import friendly

_FORMS: dict[Form, str] = {"txt": "Text", "csv": "CSV", "yaml": "YAML (quanteda)", "dic": "LIWC dictionary"}


def set_toolbar(project: Project, set_name: str) -> None:
    chosen = project.state.set(set_name)
    with st.container(horizontal=True):
        undo = friendly(st.toast)(lambda: project.sets.undo(set_name))
        st.button("Undo", icon=":material/undo:", disabled=not chosen.earlier, on_click=undo)
        if st.button("Import", icon=":material/upload:"):
            _import(project, set_name)
        with st.popover("Export", icon=":material/download:", disabled=not chosen.categories):
            for form, label in _FORMS.items():
                content = partial(write_categories, chosen.categories, form)
                st.download_button(label, content, file_name(set_name, f".{form}"), on_click="ignore", width="stretch")
            st.caption("Text and CSV keep rejected terms too.")
        if st.button("Category sets", icon=":material/category:"):
            _sets(project, set_name)


@st.dialog("Import categories")
@friendly()
def _import(project: Project, set_name: str) -> None:
    file = st.file_uploader(
        "Text with a category a line, a CSV or Excel table of categories and terms, YAML, or a LIWC dictionary",
        max_upload_size=limits.CATEGORY_FILE_BYTES.most // limits.MB,
    )
    if file is None:
        return
    new = read_categories(Upload(file.name, file.getvalue()))
    st.dataframe({"Category": new.labels, "Seeds": [", ".join(each.seeds) for each in new]}, hide_index=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the new set", PurePosixPath(file.name).stem)
        as_set = st.button("Import as a new set", type="primary")
    if st.button("Add to the current set"):
        project.sets.edit(set_name, lambda categories: categories.extend(new))
        st.rerun()
    if as_set:
        project.sets.add(name, new)
        st.rerun()


@st.dialog("Category sets")
def _sets(project: Project, set_name: str) -> None:
    state, shown = project.state, f"“{markdown_text(set_name)}”"
    st.markdown(
        f"Each set is another way to sort the same text, with its own results. You are working on {shown}. "
        "With several, switch between them at the top of any page."
    )
    name = st.text_input("New name")
    actions: dict[str, Callable[[], object]] = {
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
            action()
            st.rerun()
