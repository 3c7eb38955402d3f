"""What a project's text came to: its size, what became of every row, and its commonest phrases."""

from __future__ import annotations

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.tags import tags
from catelab.app.text.left_out import non_answers, speakers_to_leave_out
from catelab.app.text.reading_preview import show_notes, show_warnings
from catelab.ingest.table import listing
from catelab.project.example import EXAMPLE_CREDIT, EXAMPLE_NAME
from catelab.project.project import Project
from catelab.text.building import size_advice
from catelab.text.corpus import STATUS_NAMES, Corpus

_PHRASES = 18


def text_summary(project: Project, set_name: str) -> None:
    table, corpus = project.texts.table(), project.texts.corpus()
    documents, words, terms = st.columns(3)
    documents.metric("Documents", f"{corpus.n_documents:,}", border=True, help="Distinct rows with usable words.")
    words.metric("Words", f"{corpus.n_tokens:,}", border=True, help="Tokens to train on. A phrase counts as one.")
    often = f" that occur {corpus.min_count} times or more" if corpus.min_count > 1 else ""
    about = f"Distinct words and phrases{often}."
    terms.metric("Vocabulary", f"{len(corpus.terms):,}", border=True, help=about)
    if advice := size_advice(corpus, max(1, len(project.sets.categories(set_name)))):
        st.info(markdown_text(advice))
    show_warnings(table.warnings + corpus.notes)

    rows, phrases = st.columns(2, gap="large")
    with rows:
        st.subheader(f"All {len(table):,} rows", anchor=False)
        st.html(tags((STATUS_NAMES[status], count) for status, count in corpus.row_counts().items() if count))
        st.caption('Rows left out of training, such as "n/a" or a repeat, stay in your table and in exports.')
        non_answers(project)
        speakers_to_leave_out(project)
    with phrases:
        _phrases(corpus)
    if table.names == (EXAMPLE_NAME,):
        st.caption(EXAMPLE_CREDIT)
    elif table.names:
        st.caption(markdown_text(f"From {listing(table.names, 5)}; text in {listing(table.text_columns, 5)}."))
    show_notes(table.notes)


def _phrases(corpus: Corpus) -> None:
    st.subheader("Commonest phrases", anchor=False)
    if found := corpus.top_phrases(_PHRASES):
        st.html(tags(found))
    else:
        st.caption("None was found." if corpus.settings.phrases else "Finding phrases is switched off.")
