"""Read the coded documents, and correct them."""

import streamlit as st

from catelab.analysis.browsing import find_rows
from catelab.ui.codes import need_codes
from catelab.ui.document_cards import document_list, last_correction, similar_documents
from catelab.ui.document_filters import document_query
from catelab.ui.shell import enter, friendly, next_step

session = enter()
st.title("Documents", anchor=False)
st.markdown("Read each text with the words that earned it its code. Correct one, and the others learn from it.")
coded = need_codes(session)

if not similar_documents(coded):
    query = document_query(coded)
    with friendly():
        rows = coded.remember(query, lambda: find_rows(coded.table, coded.coding, query, coded.strictness))
        document_list(coded, rows, query)
next_step("shares", "See the shares")
last_correction(coded)
