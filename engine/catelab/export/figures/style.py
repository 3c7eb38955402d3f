"""How every figure looks: a category's colour and marker, the two themes, and text made safe for plotly."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from textwrap import wrap
from typing import Any

import plotly.graph_objects as go

# Okabe and Ito's colours, then Tol's; each shifted where it would fade into the theme's background.
_LIGHT = ("#0072B2", "#D55E00", "#009E73", "#C2659A", "#C98A00", "#3B9FD8", "#332288", "#882255", "#7F7F1F", "#14602B")
_DARK = ("#4A97E8", "#F0762B", "#1FBF92", "#E08DBB", "#F2B134", "#9ADCF7", "#A596F5", "#EE6677", "#E3DC6B", "#A3D9A0")
_SYMBOLS = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "x", "pentagon")

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'

CONFIG: dict[str, Any] = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "showTips": False,
    "modeBarButtonsToRemove": ["select2d", "autoScale2d"],
    "toImageButtonOptions": {"filename": "catelab", "scale": 2},
}
"""For plotly.js, in the app and in reports."""

MAP_LAYOUT: dict[str, Any] = {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "height": 560}
"""A map's axes mean nothing."""


@dataclass(frozen=True)
class Look:
    """A label without a slot, such as Other, is grey."""

    slots: Mapping[str, int]
    dark: bool = False

    def colour(self, label: str | None) -> str:
        if label is None or label not in self.slots:
            return self.grey
        return (_DARK if self.dark else _LIGHT)[self.slots[label] % len(_LIGHT)]

    def symbol(self, label: str | None) -> str:
        """Tells categories apart once the colours repeat."""
        return _SYMBOLS[self.slots.get(label or "", 0) // len(_LIGHT) % len(_SYMBOLS)]

    @property
    def colours(self) -> dict[str, str]:
        return {label: self.colour(label) for label in self.slots}

    @property
    def ink(self) -> str:
        return "#E8EAED" if self.dark else "#262A33"

    @property
    def accent(self) -> str:
        return "#4DB6C0" if self.dark else "#1F6F78"

    @property
    def paper(self) -> str:
        return "#181716" if self.dark else "#FFFFFF"

    @property
    def grey(self) -> str:
        return "#858B95" if self.dark else "#8A9099"

    @property
    def grid(self) -> str:
        return "#33322F" if self.dark else "#E6E8EC"

    @property
    def template(self) -> dict[str, Any]:
        """Always given, because importing Streamlit makes the default one near-black placeholders."""
        axis = {"gridcolor": self.grid, "linecolor": self.grid, "zeroline": False, "automargin": True}
        axis["title"] = {"standoff": 10}
        clear = "rgba(0,0,0,0)"
        layout = {
            "font": {"family": FONT, "size": 13, "color": self.ink},
            "paper_bgcolor": self.paper,
            "plot_bgcolor": clear,
            "colorway": _DARK if self.dark else _LIGHT,
            "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
            "xaxis": axis,
            "yaxis": axis,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": self.paper, "font": {"family": FONT, "color": self.ink}, "align": "left"},
            "legend": {"bgcolor": clear, "itemsizing": "constant"},
            "modebar": {"bgcolor": clear, "color": self.grey, "activecolor": self.ink},
        }
        return {"layout": layout}

    def empty(self, reason: str) -> go.Figure:
        """A figure that only says why it has nothing to show."""
        note = {"text": "<br>".join(map(plot_text, wrap(reason, 50))), "showarrow": False, "font": {"color": self.grey}}
        note |= {"xref": "paper", "yref": "paper"}
        return self.figure(annotations=[note], **MAP_LAYOUT).update_layout(height=200)

    def figure(self, traces: Iterable[Any] = (), **layout: Any) -> go.Figure:
        """A figure in this look."""
        return go.Figure(list(traces), go.Layout(template=self.template, **layout))


def _palette(look: Look) -> tuple[str, ...]:
    return *(_DARK if look.dark else _LIGHT), look.ink, look.paper, look.grey, look.grid, look.accent


DARKER = dict(zip(_palette(Look({})), _palette(Look({}, dark=True)), strict=True))
"""With it, plot.js makes a light figure follow the theme without asking the server."""


def css_colour(look: Look, label: str | None) -> str:
    """Of a light look's label, in either theme."""
    return f"light-dark({look.colour(label)}, {DARKER[look.colour(label)]})"


def as_data(figure: go.Figure) -> dict[str, Any]:
    return json.loads(figure.to_json())


def look_of(slots: Mapping[str, int], dark: bool = False) -> Look:
    """`slots` gives each label a number from 0, which it keeps so that its colour never changes."""
    return Look(dict(slots), dark)


def plot_text(text: str, most: int | None = None) -> str:
    """A user's text for a label or hover, cut to `most` characters. Plotly would read tags, `%{x}` and `$TeX$`."""
    text = " ".join(text.split())
    if most and len(text) > most:
        text = text[: most - 1].rstrip() + "…"
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")
