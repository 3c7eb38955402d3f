"""Taking the right codes from a column of the user's file."""

from __future__ import annotations

from functools import partial

import pandas as pd
import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import friendly
from catelab.codebook.categories import OTHER
from catelab.findings.checks.truth import Truth, thinned
from catelab.ingest.table import listing
from catelab.project.views.coded import Coded

_LEFT_OUT = "(leave out)"
_MOST_KEPT = 5000  # as the sample, which is saved with every change to the project


def label_check(coded: Coded, columns: list[str]) -> Truth | None:
    """The labels, once at least one of the column's values stands for a category."""
    if not columns:
        st.info("Your file has no column that could hold labels. Code a sample yourself instead.")
        return None
    column = st.selectbox("Column with the right answers", columns, width=320)
    cells, labels = coded.label_column(column), coded.coding.labels
    proposed = coded.remember(("mapping", column), cells.proposed)
    key = f"mapping {hash((coded.round.text.table, column, *labels))}"
    # An editor forgets its edits when its page is left, so it starts from the last ones.
    if key not in st.session_state:
        untouched = {value: label or OTHER for value, label in proposed.items()}
        st.session_state[f"first {key}"] = st.session_state.get(f"last {key}", untouched)
    first = st.session_state[f"first {key}"]
    notice = st.container()
    with st.expander("Which label is which category?", expanded=set(first.values()).isdisjoint(labels)):
        st.caption('A cell may hold several labels, as in "food; service". Double-click a category to change it.')
        choice = st.column_config.SelectboxColumn(options=[*labels, OTHER, _LEFT_OUT], required=True)
        edited = st.data_editor(
            pd.DataFrame({"Your label": list(first), "Category": list(first.values())}, dtype=str),
            hide_index=True,
            disabled=["Your label"],
            column_config={"Category": choice},
            width=640,
            key=key,
        )
    chosen = st.session_state[f"last {key}"] = dict(zip(first, edited["Category"], strict=True))
    if set(chosen.values()).isdisjoint(labels):
        st.info("None of these labels is matched to a category yet. Match some above, or choose another column.")
        return None
    if unknown := [value for value, label in chosen.items() if label == OTHER and proposed[value] is None]:
        row = cells.first_row(unknown[0]) + 1
        said = f"No category is named {listing(unknown, 3)} (first in row {row:,}), so that counts as {OTHER}."
        notice.info(markdown_text(f"{said} If it stands for a category, match it below."))
    truth = cells.truth({value: label for value, label in chosen.items() if label != _LEFT_OUT})
    _offer_as_sample(coded, thinned(truth, _MOST_KEPT))
    return truth


def _offer_as_sample(coded: Coded, truth: Truth) -> None:
    """Only the user knows how the labelled rows were chosen."""
    said = coded.project.answers
    save, labelled = friendly(st.toast)(partial(said.take_labels, coded.round)), said.labelled(coded.round)
    blind = said.blind(coded.round).keys() - labelled
    own = f" Your {len(blind):,} own answers stay." * bool(blind)
    with st.container(horizontal=True, vertical_alignment="center"):
        if any(row not in blind and coded.sample.get(row) != label for row, label in truth.items()):
            question = f"Were these rows picked at random? Only then can they correct the shares.{own}"
            st.markdown(question, width="content")
            st.button("Yes, use them as my random sample", on_click=save, args=(truth,), size="small")
        elif labelled:
            st.markdown(f"{len(labelled):,} of these labels are in your random sample.{own}", width="content")
            st.button("Take them out", on_click=save, args=({},), size="small")
        else:
            st.markdown("Your random sample has an answer for each of these rows already.")
