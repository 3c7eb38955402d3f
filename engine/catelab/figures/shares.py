"""Category shares: overall, by group and over time."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from catelab.analysis.coding.shares import SMALL_BASE, Shares
from catelab.figures.style import Look, plot_text

_LONGEST_LABEL = 32
_PANELS_ACROSS = 3
_PANEL_HEIGHT = 185
_BAR_HEIGHT = 24
_MOST_TICKS, _SHORT_TICK = 4, 5  # one tick fewer if they have more characters


def shares_figure(shares: Shares, look: Look) -> go.Figure:
    """Bars for the whole. Otherwise a panel for each category, as bars by group or as a line over time."""
    if shares.column is None:
        return _overall(shares, look)
    return _over_time(shares, look) if shares.period else _by_group(shares, look)


def _overall(shares: Shares, look: Look) -> go.Figure:
    order = [*np.argsort(-shares.counts[0, :-1], kind="stable").tolist(), len(shares.labels) - 1]
    values = np.nan_to_num(shares.shares[0, order])
    bars = _bars(values, [_hover(shares, 0, at) for at in order], [look.colour(shares.labels[at]) for at in order])
    bars.text = [f"{_percent(value)} ({shares.counts[0, at]:,})" for value, at in zip(values, order, strict=True)]
    return look.figure(
        [bars],
        height=80 + 32 * len(order),
        xaxis={"tickformat": ".0%", "range": [0, _top(values, 1.25)], "title": f"Share of {shares.bases[0]:,} answers"},
        yaxis=_rows_axis([plot_text(shares.labels[at], _LONGEST_LABEL) for at in order]),
    )


def _by_group(shares: Shares, look: Look) -> go.Figure:
    names = [
        f"{plot_text(group, _LONGEST_LABEL)} (n = {base:,})"
        for group, base in zip(shares.groups, shares.bases, strict=True)
    ]
    figure, values = _panels(shares, look, 56 + _BAR_HEIGHT * len(names), 44), np.nan_to_num(shares.shares)
    for at, label in enumerate(shares.labels):
        bars = _bars(values[:, at], [_hover(shares, g, at) for g in range(len(names))], look.colour(label))
        bars.text = [_percent(value) if base else "" for value, base in zip(values[:, at], shares.bases, strict=True)]
        bars.marker.opacity = np.where(shares.bases < SMALL_BASE, 0.45, 1).tolist()
        x = {"range": [0, _top(_same_scale(values, at), 1.3)], "visible": False}
        _place(figure, at, bars, x, _rows_axis(names) | {"showticklabels": at % _PANELS_ACROSS == 0})
    return figure


def _over_time(shares: Shares, look: Look) -> go.Figure:
    figure, values, count = _panels(shares, look, _PANEL_HEIGHT, 64), shares.shares, len(shares.groups)
    n_ticks = _MOST_TICKS - (max(map(len, shares.groups)) > _SHORT_TICK)
    ticks = np.unique(np.linspace(0, count - 1, n_ticks).round().astype(int))
    x = {"tickvals": ticks.tolist(), "ticktext": [shares.groups[at] for at in ticks], "tickangle": 0, "showgrid": False}
    x |= {"tickfont": {"size": 11}, "range": [-0.5 - count * 0.06, count * 1.06 - 0.5]}
    for at, label in enumerate(shares.labels):
        line = go.Scatter(
            y=values[:, at].tolist(),
            mode="lines+markers",
            line={"color": look.colour(label), "width": 2},
            fill="tozeroy" if shares.bases.all() else None,  # a fill would bridge the periods without answers
            fillcolor=f"rgba{(*hex_to_rgb(look.colour(label)), 0.14)}",
            marker={"size": 5, "symbol": np.where(shares.bases < SMALL_BASE, "circle-open", "circle").tolist()},
            hovertext=[_hover(shares, group, at) for group in range(count)],
            hoverinfo="text",
            cliponaxis=False,
        )
        y = {"range": [0, _top(_same_scale(values, at), 1.08)], "tickformat": ".1~%", "nticks": 4}
        _place(figure, at, line, x, y | {"tickfont": {"size": 11}, "ticklabelstandoff": 4})
        steady = np.where(shares.bases >= SMALL_BASE, values[:, at], 0)
        if np.count_nonzero(steady) > 2:
            peak = f"peak {shares.groups[steady.argmax()]}"
            figure.layout.annotations[at].text += f'  <span style="color:{look.grey};font-size:12px">{peak}</span>'
    return figure


def _panels(shares: Shares, look: Look, height: int, gap: int) -> go.Figure:
    """An empty grid with a title over each panel. `height` includes the `gap` between rows, in pixels."""
    across, down = min(_PANELS_ACROSS, len(shares.labels)), -(-len(shares.labels) // _PANELS_ACROSS)
    titles = [
        {"text": f"<b>{plot_text(label, _LONGEST_LABEL - 8)}</b>", "font": {"color": look.colour(label)}}
        | {"xref": f"x{_number(at)} domain", "yref": f"y{_number(at)} domain", "x": 0, "y": 1}
        | {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        for at, label in enumerate(shares.labels)
    ]
    grid = {"rows": down, "columns": across, "pattern": "independent", "ygap": gap / height}
    grid["xgap"] = 0.2 if shares.period else 0.06
    return look.figure(height=down * height + 10, grid=grid, annotations=titles, showlegend=False)


def _place(figure: go.Figure, at: int, trace: go.Bar | go.Scatter, x: dict, y: dict) -> None:
    figure.add_trace(trace.update(xaxis=f"x{_number(at)}", yaxis=f"y{_number(at)}"))
    figure.layout[f"xaxis{_number(at)}"] = x | {"fixedrange": True}
    figure.layout[f"yaxis{_number(at)}"] = y | {"fixedrange": True}


def _number(panel: int) -> str:
    return str(panel + 1) if panel else ""


def _bars(values: np.ndarray, hovers: list[str], colour: str | list[str]) -> go.Bar:
    return go.Bar(
        x=values.tolist(),
        orientation="h",
        marker={"color": colour, "line": {"width": 0}},
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hovertext=hovers,
        hoverinfo="text",
    )


def _rows_axis(names: list[str]) -> dict:
    """By position, so that names which are cut to the same text, or look like numbers or dates, stay apart."""
    axis = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]}
    return axis | {"showgrid": False, "ticklabelstandoff": 6}


def _same_scale(values: np.ndarray, at: int) -> np.ndarray:
    """The categories share a scale. Other, which can dwarf them, takes a wider one if it needs to."""
    return values if at == values.shape[1] - 1 else values[:, :-1]


def _top(values: np.ndarray, room: float) -> float:
    return float(np.nan_to_num(values).max(initial=0.01)) * room


def _hover(shares: Shares, group: int, at: int) -> str:
    count, base = shares.counts[group, at], shares.bases[group]
    title = f"<b>{plot_text(shares.labels[at], 80)}</b><br>{plot_text(shares.groups[group], 80)}"
    return f"{title}<br>{count / base:.1%}: {count:,} of {base:,}" if base else f"{title}<br>No answers"


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"
