"""Category shares: overall, by group and over time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb

from catelab.export.figures.style import Look, plot_text
from catelab.findings.profiles.differences import FEWEST_IN_CELL
from catelab.findings.shares.tally import Shares, share_text
from catelab.ingest.columns.groups import SMALL_BASE

_LONGEST_LABEL = 32
_MOST_PANELS = 12
_HEADING = "#2E8F99"
_LINES_ACROSS, _BARS_ACROSS = 3, 2  # panels; a bar needs room for its figure and its range
_PANEL_HEIGHT = 185
_BAR_HEIGHT = 24
_MOST_LINES = 5
_MOST_TICKS, _SHORT_TICK = 4, 5  # one tick fewer if they have more characters

Cell = tuple[int, int]  # a group and a label


def shares_figure(shares: Shares, look: Look, labels: Sequence[str] = ()) -> go.Figure:
    """Bars for the whole. Otherwise a panel for each of `labels`, as bars by group or as lines over time."""
    if shares.groups.column is None:
        return _overall(shares, look)
    shown = [shares.labels.index(label) for label in labels or usual_panels(shares)]
    return _over_time(shares, look, shown) if _periods(shares) else _by_group(shares, look, shown)


def usual_panels(shares: Shares) -> list[str]:
    """Every label, or of too many the largest."""
    largest = np.argsort(-shares.bases @ np.nan_to_num(shares.best), kind="stable")[:_MOST_PANELS]
    return [shares.labels[at] for at in sorted(largest)]


def chart_note(shares: Shares, n_panels: int) -> str:
    """How to read `shares_figure`."""
    if shares.groups.column is None:
        return " ".join(filter(None, (shares.notes[0], shares.overlap, *shares.cautions)))
    doubt = "the correction" if shares.corrected else "chance alone, not for mistakes in the codes"
    notes = [f"Ranges are 95% intervals for {doubt}.", *["Each panel has its own scale."] * (n_panels > 1)]
    if ((shares.bases > 0) & (shares.bases < SMALL_BASE)).any():
        notes.append(
            f"A {'hollow point' if _periods(shares) else 'pale bar'} has under {SMALL_BASE} {shares.row_name}."
        )
    if _periods(shares) and shares.groups.parts:
        notes.append(f"A group has a point where it has {FEWEST_IN_CELL} or more.")
        if len(charted_groups(shares)) < len(shares.groups.parts[1].names):
            notes.append("Only the largest groups are drawn; the table has all.")
    return " ".join([*notes, *shares.groups.notes, *shares.cautions])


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
    ticks = [names[at] + "  ·" * depths[at] for at in order]
    if nothing := shares.nothing:
        bar, text = _bars(nothing, look, [(0, 0)], look.grey)
        text.text = [f"   {share_text(nothing.best[0, 0])} ({_detail(nothing, 0, 0)})"]
        traces += [trace.update(y=[len(order)]) for trace in (bar, text)]
        ticks, reach = [*ticks, *nothing.labels], np.append(reach, nothing.best)
    kind = ("Corrected" if shares.corrected else "Uncorrected") + ", weighted" * shares.cases.is_weighted
    return look.figure(
        traces,
        height=90 + (32 if len(order) <= 20 else 22) * len(ticks),
        barmode="overlay",
        xaxis={"tickformat": ".0%", "range": [0, _top(reach, 1.3)], "fixedrange": True}
        | {"title": f"{kind} share of {shares.bases[0]:,} {plot_text(shares.row_name)}"},
        yaxis=_rows_axis(ticks) | {"fixedrange": True},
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
        reach = _reach(shares)[:, at]
        texts.text = ["" if np.isnan(value) else f" {share_text(value)}" for value in shares.best[:, at]]
        texts.update(x=np.nan_to_num(reach).tolist(), textfont={"size": 11})
        # A figure alone at the end of a range would be taken for that end.
        texts.text = [text and f"{text} ({_detail(shares, g, at)})" for g, text in enumerate(texts.text)]
        bars.marker.opacity = np.where(shares.bases < SMALL_BASE, 0.45, 1).tolist()
        x = {"range": [0, _top(reach, 1.9)], "visible": False}
        _place(figure, panel, [bars, texts], x, _rows_axis(names) | {"showticklabels": panel % _BARS_ACROSS == 0})
    return figure


def _over_time(shares: Shares, look: Look, shown: list[int]) -> go.Figure:
    """A line for all rows, or one for each of the largest groups."""
    periods, lines = _periods(shares), charted_groups(shares)
    is_alone, count = len(shown) == 1, len(periods)
    figure = _panels(shares, look, shown, _PANEL_HEIGHT + 110 * is_alone, 64)
    n_ticks = (_MOST_TICKS - (max(map(len, periods)) > _SHORT_TICK)) * (2 if is_alone else 1)
    ticks = np.arange(count - 1, -1, -count // n_ticks)[::-1]
    x = {"tickvals": ticks.tolist(), "ticktext": [periods[at] for at in ticks], "tickangle": 0, "showgrid": False}
    x |= {"tickfont": {"size": 11}, "range": [-0.5 - count * 0.04, count * 1.04 - 0.5]}
    cells = np.arange(len(shares.bases)).reshape(count, -1)
    is_drawn = shares.bases >= (FEWEST_IN_CELL if shares.groups.parts else 1)
    is_fair = shares.bases >= SMALL_BASE
    colours, (value, _, high) = replace(look, slots={name: at for at, name in enumerate(lines)}), shares.ranges
    for panel, at in enumerate(shown):
        traces = []
        for order, (name, column) in enumerate(lines.items()):
            own, colour = cells[:, column], colours.colour(name) if shares.groups.parts else _colour(shares, look, at)
            line = go.Scatter(
                x=(np.arange(count) + (order - (len(lines) - 1) / 2) * 0.5 / len(lines)).tolist(),
                y=np.where(is_drawn[own], value[own, at], np.nan).tolist(),
                mode="lines+markers",
                line={"color": colour, "width": 2},
                error_y=_ranges(shares, [(cell, at) for cell in own], f"rgba{(*hex_to_rgb(colour), 0.3)}", 0),
                marker={"size": 5, "symbol": np.where(is_fair[own], "circle", "circle-open").tolist()},
                hovertext=[_hover(shares, cell, at) for cell in own],
                hoverinfo="text",
            )
            traces.append(
                line.update(name=plot_text(name, _LONGEST_LABEL), legendgroup=str(order), showlegend=not panel)
            )
        # A small base's range may run off the top, or it would flatten the line.
        drawn = cells[:, list(lines.values())].ravel()
        reach = np.where(is_fair, high[:, at], value[:, at] * 1.1)[drawn[is_drawn[drawn]]]
        y = {"range": [0, _top(reach, 1.05)], "tickformat": ".1~%", "nticks": 5}
        _place(figure, panel, traces, x, y | {"tickfont": {"size": 11}, "ticklabelstandoff": 4})
    if shares.groups.parts:
        legend = {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"}
        figure.update_layout(showlegend=True, legend=legend, margin={"t": 60}, height=figure.layout.height + 32)
    return figure


def charted_groups(shares: Shares) -> dict[str, int]:
    """Those that get a line over time, with their positions: more would hide each other."""
    if not shares.groups.parts:
        return {"All": 0}
    names = shares.groups.parts[1].names
    sizes = shares.bases.reshape(-1, len(names)).sum(axis=0)
    ranked = np.argsort(-sizes, kind="stable")[:_MOST_LINES]
    return {names[at]: int(at) for at in sorted(ranked) if sizes[at] >= sizes[ranked[:2]].min() / 10}


def _periods(shares: Shares) -> list[str]:
    """Empty unless the shares are over time."""
    first = shares.groups.parts[0] if shares.groups.parts else shares.groups
    return first.names if first.period else []


def _panels(shares: Shares, look: Look, shown: list[int], height: int, gap: int) -> go.Figure:
    """An empty grid with a title over each panel. `height` includes the `gap` between rows, in pixels."""
    across = min(_LINES_ACROSS if _periods(shares) else _BARS_ACROSS, len(shown))
    down = -(-len(shown) // across)
    titles = [
        {"text": f"<b>{plot_text(shares.labels[at], _LONGEST_LABEL)}</b>", "font": {"color": _colour(shares, look, at)}}
        | {"xref": f"x{_number(panel)} domain", "yref": f"y{_number(panel)} domain", "x": 0, "y": 1}
        | {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        for panel, at in enumerate(shown)
    ]
    grid = {"rows": down, "columns": across, "pattern": "independent", "ygap": gap / height}
    grid["xgap"] = 0.2 if _periods(shares) else 0.06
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
    if not _has_ranges(shares):
        return None
    value, low, high = map(np.nan_to_num, shares.ranges)
    ends = {"array": [high[c] - value[c] for c in cells], "arrayminus": [value[c] - low[c] for c in cells]}
    return ends | {"color": colour, "thickness": 1.2 if cap else 3, "width": cap}


def _has_ranges(shares: Shares) -> bool:
    """Around the overall count, chance is the least of the doubt, and a range would promise too much."""
    return bool(shares.corrected or shares.groups.column)


def _reach(shares: Shares) -> np.ndarray:
    return shares.ranges.high if _has_ranges(shares) else shares.shares


def _rows_axis(names: list[str]) -> dict:
    """By position, so that names which are cut to the same text, or look like numbers or dates, stay apart."""
    axis = {"tickvals": list(range(len(names))), "ticktext": names, "range": [len(names) - 0.5, -0.5]}
    return axis | {"showgrid": False, "ticklabelstandoff": 6}


def _top(values: np.ndarray, room: float) -> float:
    return float(np.nan_to_num(values).max(initial=0.01)) * room


def _hover(shares: Shares, group: int, at: int) -> str:
    count, base = shares.counts[group, at], shares.bases[group]
    title = f"<b>{plot_text(shares.labels[at], 80)}</b><br>{plot_text(shares.groups.names[group], 80)}"
    if not base:
        return f"{title}<br>No {plot_text(shares.row_name)}"
    if shares.corrected:
        title += f"<br>Corrected: {shares.best[group, at]:.1%} ({_detail(shares, group, at)})"
    return f"{title}<br>Uncorrected: {shares.shares[group, at]:.1%}, from {count:,} of {base:,}"


def _detail(shares: Shares, group: int, at: int) -> str:
    """The share's range, or else the count."""
    if not _has_ranges(shares):
        return f"{shares.counts[group, at]:,}"
    _, low, high = shares.ranges
    return f"{share_text(low[group, at])[:-1]} to {share_text(high[group, at])}"
