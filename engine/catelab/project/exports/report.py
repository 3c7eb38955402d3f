"""One HTML file that shows a run's results, and needs no network."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from catelab.analysis.coding.checks import percent
from catelab.analysis.coding.codes import STRICTNESS, Coding
from catelab.analysis.coding.dates import AmbiguousDates, date_columns
from catelab.analysis.coding.groups import Groups, by_column, group_columns, over_time
from catelab.analysis.coding.quality import Quality
from catelab.analysis.coding.reading import RowView, view_rows
from catelab.analysis.coding.shares import check_rows, count_shares
from catelab.project.exports.files import drafting, suffix_of
from catelab.project.exports.methods import methods_paragraph, settings_of
from catelab.text.table import Table
from catelab.training.model import Model

if TYPE_CHECKING:
    from catelab.analysis.snapshot import Snapshot

_EXAMPLE_RANKS = (0.0, 0.1, 0.5)
"""Where examples are taken among a category's texts, from the likeliest down: the best alone would flatter."""

_MOST_BREAKDOWNS = 2


def write_report(
    path: Path,
    title: str,
    table: Table,
    model: Model,
    coding: Coding | None,
    snapshots: Sequence[Snapshot] = (),
    strictness: float = STRICTNESS,
    slots: Mapping[str, int] | None = None,
    quality: Quality | None = None,
) -> list[str]:
    """`table` and `coding` may be of another file than the model's. `slots` keeps the colours of the app."""
    import jinja2
    from plotly.offline import get_plotlyjs

    from catelab import browser
    from catelab.analysis.maps.projection import laid_out
    from catelab.analysis.snapshot import take_snapshot
    from catelab.figures.separation import pair_overlap, separation_by_iteration
    from catelab.figures.share_charts import shares_figure
    from catelab.figures.style import CONFIG, look_of
    from catelab.figures.word_map import word_map

    suffix_of(path, (".html", ".htm"))
    if not snapshots or snapshots[-1].iteration != model.iteration:
        snapshots = [*(earlier for earlier in snapshots if earlier.iteration < model.iteration), take_snapshot(model)]
    last, look = snapshots[-1], look_of(slots or {label: at for at, label in enumerate(model.categories.labels)})
    notes: list[str] = []
    quality, shares = quality or Quality(warnings=coding.warnings if coding else ()), []
    if coding:
        check_rows(table, coding)
        for groups in (None, *_breakdowns(table, notes)):
            shares.append(count_shares(coding, strictness, groups, categories=model.categories, sample=quality.sample))
    figures = {f"shares-{at}": shares_figure(own, look) for at, own in enumerate(shares, 1)}
    figures["words"] = word_map(laid_out(last.frame, "t-SNE"), look)
    if last.separation.pairs:
        figures["pairs"] = pair_overlap(last.separation, look)
        figures["iterations"] = separation_by_iteration(snapshots, look)
    values: dict[str, Any] = {
        "title": title,
        "table": table,
        "model_name": model.plan.method.title,
        "snapshot": last,
        "look": look,
        "shares": shares,
        "quality": quality,
        "categories": model.categories,
        "percent": percent,
        "warnings": dict.fromkeys(
            [*quality.warnings, *[last.separation.verdict] * (last.separation.lead == -1), *last.warnings]
        ),
        "examples": _examples(table, coding, strictness) if coding else {},
        "bands": {label: last.bands(label) for label in last.nearest},
        "methods": methods_paragraph(model, coding, strictness, shares[0] if shares else None),
        "settings": settings_of(model, table, coding, strictness),
        "figures": {name: json.loads(figure.to_json()) for name, figure in figures.items()},
        "config": CONFIG,
        "plotly": get_plotlyjs(),
        "script": browser.inlined("plot"),
    }
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(source)
    with drafting(path) as draft:
        draft.write_text(template.render(values), encoding="utf-8", errors="replace")
    return notes


def _breakdowns(table: Table, notes: list[str]) -> Iterator[Groups]:
    """Over the first date column, and by the columns with the fewest groups."""
    dated = date_columns(table)
    for column in dated:
        try:
            periods = over_time(table, column)
        except AmbiguousDates as question:
            notes.append(f"{question} The report doesn't guess: write dates like 2024-03-31 to chart them in it.")
            continue
        if len(periods.names) > 1:
            yield periods
            break
    for column in [name for name in group_columns(table) if name not in dated][:_MOST_BREAKDOWNS]:
        yield by_column(table, column)


def _examples(table: Table, coding: Coding, strictness: float) -> dict[str, list[RowView]]:
    chosen, probabilities = {}, coding.probabilities
    for at, (label, members) in enumerate(zip(coding.labels, coding.membership(strictness).T, strict=True)):
        rows = np.flatnonzero(members)
        rows = rows[np.argsort(-probabilities[rows, at], kind="stable")]
        places = sorted({max(order, int(rank * len(rows))) for order, rank in enumerate(_EXAMPLE_RANKS)})
        chosen[label] = [rows[place] for place in places if place < len(rows)]
    views = {view.row: view for view in view_rows(table, coding, set().union(*chosen.values()), strictness)}
    return {label: list({views[row].text: views[row] for row in rows}.values()) for label, rows in chosen.items()}
