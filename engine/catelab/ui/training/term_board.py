"""Rows of terms that can be clicked: the lists, the kappa table, and whatever else shows terms by category."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

import streamlit as st

from catelab.analysis.terms.contexts import Neighbour
from catelab.analysis.terms.lists import Term
from catelab.project.edits import Pick
from catelab.ui.shell.chart import asset, component_key
from catelab.ui.training.selection import Selection

Kind = Literal["term", "new", "astray", "seed", "rejected"]


@dataclass(frozen=True)
class Chip:
    text: str
    label: str | None  # the category that an edit would act on
    kind: Kind = "term"
    badge: str = ""
    hint: str = ""


@dataclass(frozen=True)
class Row:
    label: str
    colour: str
    cells: Sequence[Sequence[Chip]]
    named: Sequence[Chip] = ()  # beside the label
    note: str | None = None


def term_chip(term: Term | Neighbour, label: str | None, kind: Kind = "term", badge: str = "") -> Chip:
    kappa = "" if term.kappa is None else f", specificity (kappa) {term.kappa:.2f}"
    return Chip(term.text, label, kind, badge, f"{term.count:,} uses, similarity {term.similarity:.2f}{kappa}")


def term_board(
    rows: Sequence[Row], key: str, selection: Selection | None, headings: Sequence[str] = (), height: int | None = None
) -> None:
    """With `headings`, a table with a column for each cell. A click names its term, so a list may change under it."""
    name, heard = component_key(key), f"last click heard in {key}"

    def hear() -> None:
        for click in st.session_state[name].get("clicks") or ():
            if selection and click["serial"] > st.session_state.get(heard, 0):
                (selection.add if click["on"] else selection.remove)([Pick(click["term"], click["label"])])
                st.session_state[heard] = click["serial"]

    board = st.components.v2.component("catelab_terms", js=asset(__file__, ".js"), css=asset(__file__, ".css"))
    data = {
        "rows": [asdict(row) for row in rows],
        "headings": list(headings),
        "height": height,
        "selectable": selection is not None,
        "picked": [pick._asdict() for pick in selection.picks] if selection else [],
        "heard": st.session_state.get(heard, 0),
    }
    board(key=name, data=data, on_clicks_change=hear)
