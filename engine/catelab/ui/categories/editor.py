"""Typing new categories, and changing one. What was typed stays until it has been accepted."""

from __future__ import annotations

from collections.abc import Callable

import streamlit as st

from catelab.errors import InputError
from catelab.project.project import Project
from catelab.text.categories.codebook import Categories
from catelab.text.categories.files import format_seeds, parse_categories, parse_seeds
from catelab.ui.shell.frame import friendly

_ADDED = "categories added"  # part of the box's key, so that it starts empty after a success
_SEED_HELP = "A seed is a word or phrase that your text uses for the category. A star matches any ending: `pric*`."


def add_categories(project: Project, set_name: str) -> None:
    added = st.session_state.get(_ADDED, 0)
    with st.form("add categories"):
        typed = st.text_area(
            "Add categories, one a line",
            key=f"new categories {added}",
            height=130,
            placeholder="price\nStaff: waiter, manager\nWaiting time: wait*, queue",
        )
        st.caption(f"A name alone, or any label with seeds after a colon. {_SEED_HELP}")
        if st.form_submit_button("Add", type="primary"):
            with friendly():
                if not (new := parse_categories(typed)):
                    raise InputError("Type a category first, such as price.")
                project.sets.edit(set_name, lambda categories: categories.extend(new))
                st.session_state[_ADDED] = added + 1
                st.rerun()


@st.dialog("Edit category")
@friendly()
def edit_dialog(project: Project, set_name: str, label: str) -> None:
    categories = project.sets.categories(set_name)
    category = categories[label]

    @friendly()
    def apply(*edits: Callable[[Categories], Categories]) -> None:
        tried = project.sets.categories(set_name)
        for edit in edits:  # all or none
            tried = edit(tried)
        for edit in edits:
            project.sets.edit(set_name, edit)
        st.rerun()

    with st.form(f"category {label}", border=False):
        new_label = st.text_input("Label", label)
        seeds = parse_seeds(st.text_area("Seeds", format_seeds(category.seeds), help=_SEED_HELP))
        allowed = []
        if category.rejected:
            allowed = st.multiselect("Allow rejected terms again", category.rejected)
        if st.form_submit_button("Save", type="primary"):
            # In two steps, because a renamed category is recognised by its seeds and so keeps its corrections.
            apply(lambda c: c.set_seeds(label, seeds).unreject(label, allowed), lambda c: c.rename(label, new_label))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        into = st.selectbox("Merge into", [other for other in categories.labels if other != label], index=None)
        merge = st.button("Merge", disabled=into is None)
        delete = st.button("Delete", icon=":material/delete:")
    st.caption("Every change can be undone.")
    if merge and into:
        apply(lambda c: c.merge(label, into))
    if delete:
        apply(lambda c: c.delete(label))
