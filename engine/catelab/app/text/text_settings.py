"""How a project's text is cleaned and cut into terms, with a preview before anything is changed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import streamlit as st

from catelab.app.shell.escaping import html_text
from catelab.app.shell.frame import friendly
from catelab.app.shell.waiting import progress_bar
from catelab.app.text.reading_preview import column_namer
from catelab.codebook.files import format_seeds, parse_seeds
from catelab.ingest.table import Table
from catelab.project.project import Project
from catelab.text.cleaning import preview_cleaning
from catelab.text.corpus import Corpus, TextSettings

_SAMPLE, _LONGEST = 100, 5000
_SWITCHES = {
    "drop_html": "HTML tags",
    "drop_addresses": "Web and e-mail addresses",
    "drop_boilerplate": "Signatures and repeated disclaimers",
    "drop_quotes": "Quoted replies",
}


def text_settings(project: Project) -> None:
    table, text = project.texts.table(), project.texts.current
    controls, preview = st.columns([1, 2], gap="large")
    with controls:
        settings = _settings(text.settings, key=text.corpus)
        columns = list(text.columns)
        if len(table.columns) > 1:
            namer = column_namer(table)
            columns = st.multiselect("Text columns", table.columns, columns, namer, key=f"columns {text.corpus}")
    with preview:
        _before_and_after(table, replace(project.texts.corpus(), settings=settings))
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.button("Apply", type="primary")
        st.caption("Changes hold from the next training. Categories, corrections and earlier rounds stay.")
    if wanted:
        with friendly():
            other = None if tuple(columns) == text.columns else table.with_text_columns(columns)
            project.texts.change(other, settings, progress_bar("text settings"))
            st.rerun()


def _settings(old: TextSettings, key: str) -> TextSettings:
    clean = st.toggle("Remove what is not prose", old.clean, key=f"clean {key}")
    switches: dict[str, Any] = {
        name: st.checkbox(label, getattr(old, name), disabled=not clean, key=f"{name} {key}")
        for name, label in _SWITCHES.items()
    }
    phrases = st.toggle("Find phrases, such as “prime minister”", old.phrases, key=f"phrases {key}")
    symbols = st.toggle("Count emoji, hashtags and handles", old.symbols, key=f"symbols {key}")
    about = "Such as -99, 999, #N/A and [deleted]."
    codes = st.toggle("Take missing-value codes for non-answers", old.missing_codes, key=f"codes {key}", help=about)
    stop_words = st.text_area(
        "Your own stop words",
        format_seeds(old.stop_words),
        key=f"stop words {key}",
        height=70,
        placeholder="Between commas, or one a line",
        help="Kept out of the word lists, beside the usual stop words of the text's language.",
    )
    min_count = st.number_input(
        "Minimum count",
        min_value=0,
        value=old.min_count or 0,
        key=f"min count {key}",
        help="Rarer words are left out, unless they are seeds. 0 chooses by the size of the text.",
    )
    switches |= {"clean": clean, "phrases": phrases, "symbols": symbols, "missing_codes": codes}
    stops = tuple(parse_seeds(stop_words))
    return replace(old, min_count=min_count or None, stop_words=stops, **switches)


def _before_and_after(table: Table, corpus: Corpus) -> None:
    rows = range(0, len(table), -(-len(table) // _SAMPLE))
    texts = (text[:_LONGEST] for text in table.texts(rows))
    pairs = {row: (text, preview_cleaning(corpus, text)) for row, text in zip(rows, texts, strict=True)}
    changed = [row for row, (before, after) in pairs.items() if before.split() != after.split()]
    st.markdown(f"Cleaning changes **{len(changed)}** of {len(rows)} rows taken from across the table.")
    row = st.selectbox("Row to preview", changed or rows, format_func=lambda row: f"Row {row + 1:,}", width=200)
    for column, title, text in zip(st.columns(2), ("Before", "After"), pairs[row], strict=True):
        column.caption(title)
        column.container(height=300).html(
            f'<div style="white-space:pre-wrap;overflow-wrap:anywhere">{html_text(text)}</div>'
        )
