"""Everything that can be downloaded, the coded workbook first."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from catelab.app.coding.share_charts import choices_of
from catelab.app.shell.export_button import MANY_ROWS, Writer, export_button, long_export
from catelab.app.shell.menu import next_step
from catelab.export.files import file_name
from catelab.export.lists import write_kappa_table, write_terms
from catelab.export.vectors import write_category_vectors, write_document_vectors, write_projector, write_word_vectors
from catelab.findings.profiles.tone import can_read_tone
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.project.views.coded import Coded

_VECTORS = {"word2vec text": ".txt", "word2vec binary": ".bin", "NumPy": ".npy", "Embedding Projector": ".zip"}
_VECTOR_WRITERS = {
    "words": write_word_vectors,
    "categories": write_category_vectors,
    "documents": write_document_vectors,
}


def coded_exports(coded: Coded, title: str, key: str) -> None:
    """The table and the report, of the project's own text or another file."""
    with st.container(border=True):
        st.subheader("The coded workbook", anchor=False)
        st.markdown(
            f"All {len(coded.table):,} rows in their order, with your columns as typed and each row's codes, their "
            "probabilities and, highlighted, the clauses that earned them. Further sheets hold the shares, the "
            "accuracy, each category's quotations, the codebook and the settings."
        )
        name = file_name(title, "-coded.xlsx")
        _table_export("workbook", coded, name, f"{key} workbook", type="primary", size="large")
    table, report = st.columns(2, border=True)
    with table:
        st.markdown("**The same table as CSV**, for R, Python or a database.")
        guard = st.toggle(
            "Guard against formulas",
            value=True,
            key=f"{key} guard",
            help="Puts an apostrophe before text that starts with =, +, - or @, which a spreadsheet would run.",
        )
        name = file_name(title, "-coded.csv")
        _table_export("CSV", coded, name, f"{key} csv", guard)
    with report:
        st.markdown(
            "**A report** in one file that opens offline in any browser: the findings, a profile of each category, "
            "and the method. It has the periods, groups and tone that you chose on Profiles."
        )
        choices = choices_of(coded)

        def write(path: Path, progress: Progress = silent) -> list[str]:
            return coded.write_report(path, title, coded.study(choices, progress))

        _export("report", coded, file_name(title, "-report.html"), write, f"{key} report", choices)


def _table_export(what: str, coded: Coded, name: str, key: str, guard: bool = True, **style: Any) -> None:
    tone = choices_of(coded).tone and can_read_tone(coded.model)
    _export(
        what,
        coded,
        name,
        partial(replace(coded, chosen=choices_of(coded)).write_table, guard=guard, tone=tone),
        key,
        (guard, choices_of(coded)),
        **style,
    )


def _export(what: str, coded: Coded, name: str, write: Writer, key: str, version: Hashable, **style: Any) -> None:
    tone = choices_of(coded).tone and can_read_tone(coded.model)
    if tone or len(coded.table) > MANY_ROWS:
        long_export(what, name, write, key, (coded.key, version, tone and repr(coded.project.state.tones)), **style)
    else:
        export_button(f"Download the {what}", name, write, key, **style)


def word_exports(coded: Coded) -> None:
    title = coded.project.state.name
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Word lists", anchor=False)
        count = st.number_input("Terms for each category", 1, 500, 25, width=200)
    terms, dictionary, kappa = st.columns(3, border=True)
    with terms:
        st.markdown("**Term lists**: each category's best terms, with their similarity and counts.")
        export_button(
            "Download the terms",
            file_name(title, "-terms.xlsx"),
            lambda path: write_terms(path, coded.model, count),
            "terms",
        )
    with dictionary:
        st.markdown("**A dictionary** of the entries that you have kept, for quanteda, LIWC or an appendix.")
        next_step("dictionary", "Review and save it")
    with kappa:
        st.markdown("**A kappa table**: each category's terms from general to specific. Only CatE learns this.")
        export_button(
            "Download the kappa table",
            file_name(title, "-kappa.xlsx"),
            lambda path: write_kappa_table(path, coded.model),
            "kappa",
            disabled=not coded.round.plan.method.learns_kappa,
        )


def vector_exports(project: Project, round: Round, coded: Coded | None) -> None:
    """These need no categories."""
    kinds: list[Literal["words", "categories", "documents"]] = ["words", "documents"]
    what = st.radio("Vectors of", [*kinds, "categories"] if coded else kinds, 0, str.capitalize, horizontal=True)
    suffix = _VECTORS[st.radio("Format", list(_VECTORS), horizontal=True)]

    def write(path: Path, progress: Progress = silent) -> list[str]:
        model = project.rounds.model(round, progress)
        if suffix != ".zip":
            return _VECTOR_WRITERS[what](path, model)
        coding = coded.coding if coded else None
        return write_projector(path, model, what, project.texts.table(round), coding, project.answers.strictness)

    name = file_name(project.state.name, f"-{what}{suffix}")
    if len(project.texts.table(round)) > MANY_ROWS:
        long_export("vectors", name, write, "vectors", (round.model, name))
        return
    export_button("Download the vectors", name, write, "vectors", zipped=suffix == ".npy" and what != "documents")
