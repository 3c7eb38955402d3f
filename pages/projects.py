"""Open, rename, download, import and delete projects."""

import streamlit as st

from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import empty_state, enter, go_to, open_project
from catelab.ui.shell.project_list import import_dialog, project_row

session = enter()
st.title("Projects", anchor=False)
st.markdown("A project holds a text, its categories and its results. Every change is saved as you go.")
with st.container(horizontal=True):
    if st.button("New project", type="primary", icon=":material/add:"):
        open_project(None)
        go_to("text")
    if st.button("Import", icon=":material/upload:"):
        import_dialog(session.library)

entries = session.library.entries()
if not entries:
    empty_state("There are no projects yet. One starts when you add text or open the example.", "text", "Add text")
for entry in entries:
    project_row(session, entry)
st.caption(f"Kept in {markdown_text(session.library.folder)}")
