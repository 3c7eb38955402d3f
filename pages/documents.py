"""Read the coded documents, and correct them."""

import streamlit as st

from catelab.ui.coding.codes import need_codes
from catelab.ui.coding.document_cards import document_list, last_correction, similar_documents
from catelab.ui.coding.document_filters import document_query
from catelab.ui.shell.frame import enter, friendly, next_step

session = enter()
st.title("Documents", anchor=False)
st.markdown("Read each text with the words that earned it its code. Correct one, and the others learn from it.")
coded = need_codes(session)

if not similar_documents(coded):
    with friendly():
        document_list(coded, document_query(coded))
next_step("shares", "See the shares")
last_correction(coded)
