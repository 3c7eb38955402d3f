"""Read the coded documents, and correct them."""

from catelab.ui.coding.codes import heading, need_codes, show_warnings
from catelab.ui.coding.document_cards import document_list, last_correction, similar_documents
from catelab.ui.coding.document_filters import document_query
from catelab.ui.shell.frame import enter, friendly, next_step

session = enter()
is_exact = bool(session.project and session.project.state.set(session.set_name).exact)
correct = "" if is_exact else " Correct one, and the others learn from it."
heading("Read the codes", f"Each text shows the clause that earned each code.{correct}")
coded = need_codes(session)
show_warnings(coded)

if not similar_documents(coded):
    with friendly():
        document_list(coded, document_query(coded))
if not is_exact:
    next_step("teach", "Teach the coder from the keyboard")
last_correction(coded)
