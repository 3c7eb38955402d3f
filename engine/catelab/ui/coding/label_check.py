"""Taking the right codes from a column of the user's file."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from catelab.analysis.coding.checks import Truth, propose_mapping, truth_from_column
from catelab.project.views.coded import Coded
from catelab.text.categories.codebook import OTHER

_LEFT_OUT = "(leave out)"


def label_check(coded: Coded, columns: list[str]) -> Truth | None:
    """The labels, once at least one of the column's values stands for a category."""
    if not columns:
        st.info("Your file has no column that could hold labels. Code a sample yourself instead.")
        return None
    column = st.selectbox("Column with the right answers", columns, width=320)
    categories, labels = coded.round.draft.categories, coded.coding.labels
    proposed = coded.remember(("mapping", column), lambda: propose_mapping(coded.table, column, categories))
    key = f"mapping {hash((coded.round.text.table, column, *labels))}"
    # An editor forgets its edits when its page is left, so it starts from the last ones.
    if key not in st.session_state:
        untouched = {value: label or OTHER for value, label in proposed.items()}
        st.session_state[f"first {key}"] = st.session_state.get(f"last {key}", untouched)
    first = st.session_state[f"first {key}"]
    with st.expander("Which label is which category?", expanded=not set(labels) <= set(first.values())):
        st.caption(f"Matched by spelling; the rest count as {OTHER}. Double-click a category to change it.")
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
    mapping = {value: label for value, label in chosen.items() if label != _LEFT_OUT}
    return truth_from_column(coded.table, column, mapping, unmapped_is_other=False)
