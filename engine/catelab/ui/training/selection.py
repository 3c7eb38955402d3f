"""The terms that the user has picked. Lists, tables and maps share them, and a redraw leaves them alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from catelab.project.edits import Pick
from catelab.project.project import Project
from catelab.ui.shell.chart import live_chart

LOOKED_UP, EXPLORE_TAB = "term looked up", "explore tab"
"""Keys in the session."""

WORD_TAB = "Any word"


def look_up(word: str) -> None:
    """Have Explore show this word, on its first tab."""
    st.session_state[LOOKED_UP] = word
    st.session_state[EXPLORE_TAB] = WORD_TAB


class Selection:
    def __init__(self, project: Project, set_name: str) -> None:
        self._key = f"picked in {project.folder.name} {set_name}"

    @property
    def picks(self) -> list[Pick]:
        return st.session_state.get(self._key, [])

    def replace(self, picks: Iterable[Pick]) -> None:
        st.session_state[self._key] = list(dict.fromkeys(picks))

    def add(self, picks: list[Pick]) -> None:
        self.replace(self.picks + picks)

    def remove(self, picks: list[Pick]) -> None:
        self.replace(pick for pick in self.picks if pick not in picks)

    def choose(self, picks: list[Pick]) -> None:
        """What a gesture on a chart does."""
        self.replace(picks)

    def chart(self, figure: go.Figure, key: str, height: int | None = None) -> None:
        """A figure whose points carry [text, label, kind]. A click or a lasso picks them, stars apart."""

        def on_select(points: list[Any]) -> None:
            self.choose([Pick(text, label) for text, label, kind in points if kind != "category"])

        terms = {pick.term for pick in self.picks}
        points = (point for trace in figure.data for point in trace.customdata or ())
        selected = [list(point) for point in points if point[0] in terms and point[2] != "category"]
        live_chart(figure, key, height, selectable=True, selected=selected, on_select=on_select)


class Lookup(Selection):
    """A click looks its term up at once. A lasso still picks."""

    def add(self, picks: list[Pick]) -> None:
        look_up(picks[-1].term)

    def choose(self, picks: list[Pick]) -> None:
        if len(picks) == 1:
            look_up(picks.pop().term)
        self.replace(picks)
