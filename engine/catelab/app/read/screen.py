"""Read the coded documents, and correct them."""

from __future__ import annotations

from catelab.app.coding.frame import heading, need_codes, show_warnings
from catelab.app.read.document_cards import document_list, last_correction, similar_documents
from catelab.app.read.document_filters import document_query
from catelab.app.shell.frame import Session, friendly
from catelab.app.shell.menu import next_step


def show(session: Session) -> None:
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
