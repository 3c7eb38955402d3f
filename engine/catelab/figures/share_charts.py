"""Category shares: overall, by group and over time."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from catelab.analysis.coding.groups import SMALL_BASE
from catelab.analysis.coding.shares import Shares, share_text
from catelab.figures.style import Look, plot_text

_LONGEST_LABEL = 32
_MOST_PANELS = 12
_HEADING = "#2E8F99"
_PANELS_ACROSS = 3
_PANEL_HEIGHT = 185
_BAR_HEIGHT = 24
_MOST_TICKS, _SHORT_TICK = 4, 5  # one tick fewer if they have more characters

Cell = tuple[int, int]  # a group and a label


def shares_figure(shares: Shares, look: Look, labels: Sequence[str] = ()) -> go.Figure:
    """Bars for the whole. Otherwise a panel for each of `labels`, as bars by group or as a line over time."""
    if shares.groups.column is None:
        return _overall(shares, look)
    shown = [shares.labels.index(label) for label in labels or usual_panels(shares)]
    return _over_time(shares, look, shown) if shares.groups.period else _by_group(shares, look, shown)


def usual_panels(shares: Shares) -> list[str]:
    """Every label, or of too many the largest."""
    largest = np.argsort(-shares.bases @ np.nan_to_num(shares.best), kind="stable")[:_MOST_PANELS]
    return [shares.labels[at] for at in sorted(largest)]


def _overall(shares: Shares, look: Look) -> go.Figure:
    order = shares.outline.ranked(np.nan_to_num(shares.best[0]))
    cells, colours = [(0, at) for at in order], [_colour(shares, look, at) for at in order]
    traces, reach = _bars(shares, look, cells, colours), _reach(shares)[0]
    if shares.corrected:
        counted = go.Scatter(x=shares.shares[0, order].tolist(), y=list(range(len(order))), mode="markers")
        marker = {"symbol": "diamond", "size": 8, "color": look.paper, "line": {"color": look.ink, "width": 1}}
        traces.append(counted.update(name="Uncorrected count", marker=marker, hoverinfo="skip", showlegend=True))
        beyond, reach = shares.shares[0] - reach, np.fmax(reach, shares.shares[0])
        in_the_way = (beyond > 0) & (beyond < _top(reach, 0.2))  # of the text, which then follows the diamond
        traces[1].x = np.where(in_the_way, reach, shares.corrected.high[0])[order].tolist()
    traces[1].text = [f"   {share_text(shares.best[0, at])} ({_detail(shares, 0, at)})" for at in order]
    depths, parents = shares.outline.depths, shares.outline.parents
    names = [plot_text(label, 2 * _LONGEST_LABEL) for label in shares.labels]
    names = [f"<b>{name}</b>" if label in parents else name for label, name in zip(shares.labels, names, strict=True)]
    kind = "Corrected" if shares.corrected else "Uncorrected"
    return look.figure(
        traces,
        height=90 + (32 if len(order) <= 20 else 22) * len(order),
        xaxis={"tickformat": ".0%", "range": [0, _top(reach, 1.3)], "fixedrange": True}
        | {"title": f"{kind} share of {shares.bases[0]:,} answers"},
        yaxis=_rows_axis([names[at] + "  ·" * depths[at] for at in order]) | {"fixedrange": True},
        legend={"x": 0, "y": 1, "yanchor": "bottom"},
    )


def _by_group(shares: Shares, look: Look, shown: list[int]) -> go.Figure:
    names = [
        f"{plot_text(group, _LONGEST_LABEL)} (n = {base:,})"
        for group, base in zip(shares.groups.names, shares.bases, strict=True)
    ]
    figure = _panels(shares, look, shown, 56 + _BAR_HEIGHT * len(names), 44)
    for panel, at in enumerate(shown):
        bars, texts = _bars(shares, look, [(group, at) for group in range(len(names))], _colour(shares, look, at))
        reach = _same_scale(_reach(shares), at, shown)
        texts.text = ["" if np.isnan(value) else f" {share_text(value)}" for value in shares.best[:, at]]
        if shares.corrected:  # a figure alone at the end of a range would be taken for that end
            texts.x = np.nan_to_num(shares.corrected.high[:, at]).tolist()
            texts.text = [text and f"{text} ({_detail(shares, g, at)})" for g, text in enumerate(texts.text)]
        bars.marker.opacity = np.where(shares.bases < SMALL_BASE, 0.45, 1).tolist()
        x = {"range": [0, _top(reach, 1.9 if shares.corrected else 1.3)], "visible": False}
        _place(figure, panel, [bars, texts], x, _rows_axis(names) | {"showticklabels": panel % _PANELS_ACROSS == 0})
    return figure


def _over_time(shares: Shares, look: Look, shown: list[int]) -> go.Figure:
    figure, values, periods = _panels(shares, look, shown, _PANEL_HEIGHT, 64), shares.best, shares.groups.names
    count, n_ticks = len(periods), _MOST_TICKS - (max(map(len, periods)) > _SHORT_TICK)
    ticks = np.unique(np.linspace(0, count - 1, n_ticks).round().astype(int))
    x = {"tickvals": ticks.tolist(), "ticktext": [periods[at] for at in ticks], "tickangle": 0, "showgrid": False}
    x |= {"tickfont": {"size": 11}, "range": [-0.5 - count * 0.06, count * 1.06 - 0.5]}
    for panel, at in enumerate(shown):
        colour = _colour(shares, look, at)
        line = go.Scatter(
            y=values[:, at].tolist(),
            mode="lines+markers",
            line={"color": colour, "width": 2},
            # A fill would bridge the periods without answers, and be taken for the ranges.
            fill="tozeroy" if shares.bases.all() and not shares.corrected else None,
            fillcolor=f"rgba{(*hex_to_rgb(colour), 0.14)}",
            error_y=_ranges(shares, [(group, at) for group in range(count)], f"rgba{(*hex_to_rgb(colour), 0.3)}", 0),
            marker={"size": 5, "symbol": np.where(shares.bases < SMALL_BASE, "circle-open", "circle").tolist()},
            hovertext=[_hover(shares, group, at) for group in range(count)],
            hoverinfo="text",
            cliponaxis=False,
        )
        y = {"range": [0, _top(_same_scale(_reach(shares), at, shown), 1.08)], "tickformat": ".1~%", "nticks": 4}
        _place(figure, panel, [line], x, y | {"tickfont": {"size": 11}, "ticklabelstandoff": 4})
        steady = np.where(shares.bases >= SMALL_BASE, values[:, at], 0)
        if np.count_nonzero(steady) > 2 and not shares.corrected:  # with ranges, the highest is seldom surely so
            peak = f"peak {periods[steady.argmax()]}"
            figure.layout.annotations[panel].text += f'  <span style="color:{look.grey};font-size:12px">{peak}</span>'
    return figure


def _panels(shares: Shares, look: Look, shown: list[int], height: int, gap: int) -> go.Figure:
    """An empty grid with a title over each panel. `height` includes the `gap` between rows, in pixels."""
    across, down = min(_PANELS_ACROSS, len(shown)), -(-len(shown) // _PANELS_ACROSS)
    titles = [
        {"text": f"<b>{plot_text(shares.labels[at], _LONGEST_LABEL)}</b>", "font": {"color": _colour(shares, look, at)}}
        | {"xref": f"x{_number(panel)} domain", "yref": f"y{_number(panel)} domain", "x": 0, "y": 1}
        | {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        for panel, at in enumerate(shown)
    ]
    grid = {"rows": down, "columns": across, "pattern": "independent", "ygap": gap / height}
    grid["xgap"] = 0.2 if shares.groups.period else 0.06
    return look.figure(height=down * height + 10, grid=grid, annotations=titles, showlegend=False)


def _place(figure: go.Figure, at: int, traces: list[go.Bar | go.Scatter], x: dict, y: dict) -> None:
    figure.add_traces([trace.update(xaxis=f"x{_number(at)}", yaxis=f"y{_number(at)}") for trace in traces])
    figure.layout[f"xaxis{_number(at)}"] = x | {"fixedrange": True}
    figure.layout[f"yaxis{_number(at)}"] = y | {"fixedrange": True}


def _number(panel: int) -> str:
    return str(panel + 1) if panel else ""


def _colour(shares: Shares, look: Look, at: int) -> str:
    """A heading has no colour of its own, and grey is Other's."""
    label = shares.labels[at]
    return _HEADING if label in shares.outline.parents and label not in look.slots else look.colour(label)


def _bars(shares: Shares, look: Look, cells: list[Cell], colour: str | list[str]) -> list[go.Bar | go.Scatter]:
    """A bar for each cell, and a place for its text."""
    best, places = np.nan_to_num(shares.best), list(range(len(cells)))
    bars = go.Bar(
        x=[best[cell] for cell in cells],
        y=places,
        orientation="h",
        marker={"color": colour, "line": {"width": 0}},
        error_x=_ranges(shares, cells, look.ink, 3),
        hovertext=[_hover(shares, *cell) for cell in cells],
        hoverinfo="text",
        showlegend=False,
    )
    texts = go.Scatter(x=bars.x, y=places, mode="text", textposition="middle right")
    return [bars, texts.update(cliponaxis=False, hoverinfo="skip", showlegend=False)]


def _ranges(shares: Shares, cells: list[Cell], colour: str, cap: int) -> dict | None:
    if not shares.corrected:
        return None
    value, low, high = map(np.nan_to_num, shares.corrected)
    ends = {"array": [high[c] - value[c] for c in cells], "arrayminus": [value[c] - low[c] for c in cells]}
    return ends | {"color": colour, "thickness": 1.2 if cap else 3, "width": cap}


def _reach(shares: Shares) -> np.ndarray:
    return shares.corrected.high if shares.corrected else shares.shares


def _rows_axis(names: list[str]) -> dict:
    """By position, so that names which are cut to the same text, or look like numbers or dates, stay apart."""
    axis = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]}
    return axis | {"showgrid": False, "ticklabelstandoff": 6}


def _same_scale(values: np.ndarray, at: int, shown: list[int]) -> np.ndarray:
    """The categories share a scale. Other, which can dwarf them, takes a wider one if it needs to."""
    return values[:, [own for own in shown if own == at or own < values.shape[1] - 1]]


def _top(values: np.ndarray, room: float) -> float:
    return float(np.nan_to_num(values).max(initial=0.01)) * room


def _hover(shares: Shares, group: int, at: int) -> str:
    count, base = shares.counts[group, at], shares.bases[group]
    title = f"<b>{plot_text(shares.labels[at], 80)}</b><br>{plot_text(shares.groups.names[group], 80)}"
    if not base:
        return f"{title}<br>No answers"
    if shares.corrected:
        title += f"<br>Corrected: {shares.best[group, at]:.1%} ({_detail(shares, group, at)})"
    return f"{title}<br>Uncorrected: {count / base:.1%}, {count:,} of {base:,}"


def _detail(shares: Shares, group: int, at: int) -> str:
    """A corrected share's range, or else the count."""
    if not shares.corrected:
        return f"{shares.counts[group, at]:,}"
    return f"{share_text(shares.corrected.low[group, at])[:-1]} to {share_text(shares.corrected.high[group, at])}"
