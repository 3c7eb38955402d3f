"""Importing a codebook: the file's reading is shown, and can be switched, before anything is taken."""

from __future__ import annotations

from pathlib import PurePosixPath

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import friendly, open_set
from catelab.codebook.categories import Categories, Category
from catelab.codebook.files import LAYOUTS, CodebookFile, Reading
from catelab.codebook.seeds import without_absent_seeds
from catelab.embedding.pretrained.start import is_encoder
from catelab.ingest.reading import Upload, limits
from catelab.ingest.reading.decoding import ENCODINGS
from catelab.ingest.table import counted, listing
from catelab.project.project import Project


@st.dialog("Import a codebook", width="large")
@friendly()
def import_dialog(project: Project, set_name: str) -> None:
    upload = st.file_uploader(
        "Text, Word, Excel, CSV or REFI-QDA, or a LIWC, quanteda, WordStat, Yoshikoder or Lexicoder dictionary",
        max_upload_size=limits.CATEGORY_FILE_BYTES.most // limits.MB,
    )
    if upload is None:
        return
    reading = _chosen_reading(Upload(upload.name, upload.getvalue()), upload.file_id)
    _preview(reading.categories)
    for note in reading.notes:
        st.caption(markdown_text(note))
    new = _offer_to_drop_absent_seeds(project, reading.categories)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name of the new set", PurePosixPath(upload.name).stem)
        as_set = st.button("Import as a new set", type="primary")
        to_current = st.button("Add to the current set", help=f"“{markdown_text(set_name)}”")
    if to_current:
        project.sets.edit(set_name, lambda categories: categories.extend(new))
        st.rerun()
    if as_set:
        open_set(project.sets.add(name, new))
        st.rerun()


def _chosen_reading(upload: Upload, key: str) -> Reading:
    file, layout = CodebookFile(upload), None
    with st.container(horizontal=True):
        if file.guessed_encoding:
            names = list(dict.fromkeys([file.guessed_encoding, *ENCODINGS]))
            encoding = st.selectbox(
                "Encoding", names, format_func=lambda name: ENCODINGS.get(name, name), key=f"encoding {key}"
            )
            file = CodebookFile(upload, encoding)
        # The likeliest layout is offered even if it fails, so that its message is seen rather than a poorer reading.
        if len(layouts := list(dict.fromkeys([file.likeliest, *file.readings]))) > 1:
            layout = st.selectbox(
                "Read it as", layouts, format_func=lambda name: LAYOUTS[name].capitalize(), key=f"layout {key}"
            )
    if file.is_ambiguous:
        st.caption("This file can be read in more than one way. If the table below is wrong, choose another.")
    return file.read(layout)


def _preview(categories: Categories) -> None:
    entries = [entry for _, entry in categories.outline()]
    columns = {
        "Category": [entry.label for entry in entries],
        "Under": [entry.parent or "" for entry in entries],
        "Seeds": [", ".join(entry.seeds) if isinstance(entry, Category) else "(a heading)" for entry in entries],
        "Description": [entry.description for entry in entries],
        "Examples": [" | ".join(entry.examples) if isinstance(entry, Category) else "" for entry in entries],
    }
    count = "1 category" if len(categories) == 1 else f"{len(categories)} categories"
    st.markdown(f"**{count}**" + f", under {counted(len(categories.headings), 'heading')}" * bool(categories.headings))
    st.dataframe(
        {name: cells for name, cells in columns.items() if any(cells)},
        hide_index=True,
    )


def _offer_to_drop_absent_seeds(project: Project, categories: Categories) -> Categories:
    """A dictionary that was made for other text always has some."""
    if not project.state.text:
        return categories
    kept, absent = without_absent_seeds(project.texts.corpus(), categories)
    if not absent:
        return categories
    label = f"Leave out {counted(len(absent), 'seed')} that your text never uses: {listing(absent, 6)}"
    label += ". The dictionary keeps them."
    return kept if st.checkbox(markdown_text(label), not is_encoder(project.state.settings.pretrained)) else categories
