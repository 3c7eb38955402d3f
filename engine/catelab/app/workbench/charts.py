"""The workbench's two figures. They are light, and the browser darkens them if it has to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from catelab.export.figures.separation import separation_by_iteration
from catelab.export.figures.style import as_data, look_of
from catelab.export.figures.word_map import word_map
from catelab.findings.maps.projection import Frame, Point
from catelab.findings.snapshot import Snapshot
from catelab.project.running.results import Results
from catelab.project.storage.drafts import Draft


def map_figure(
    frame: Frame, trained: Draft, now: Draft, new: set[str], details: Mapping[str, str], picked: Point | None
) -> dict[str, Any]:
    """The round's words as the latest edits leave them, and the picked word if it isn't among them."""
    is_extra = picked and all(point.key != picked.key for point in frame.points)
    points = tuple(_edited((*frame.points, picked) if picked and is_extra else frame.points, trained, now))
    return as_data(word_map(replace(frame, points=points), look_of(now.colours), new, details))


def separation_figure(results: Results, shown: Snapshot) -> dict[str, Any]:
    """Small, with a line at the iteration that is being replayed."""
    look = look_of({})
    if all(each.separation.overall is None for each in results.snapshots):
        return as_data(look.empty(""))
    figure = separation_by_iteration(results.snapshots, look, results.round.plan.iterations)
    if shown is not results.snapshot:
        line = {"color": look.grey, "width": 1}
        figure.add_shape(type="line", x0=shown.iteration, x1=shown.iteration, y0=0, y1=1, line=line)
    small = {"showlegend": False, "font_size": 10, "hoverlabel_font_size": 11, "margin": dict.fromkeys("lrtb", 2)}
    return as_data(figure.update_layout(xaxis_title=None, yaxis_title=None, yaxis_nticks=3, **small))


def _edited(points: tuple[Point, ...], trained: Draft, now: Draft) -> Iterator[Point]:
    labels = {key: label for label, key in now.keys.items()}
    homes = {seed: category.label for category in now.categories for seed in category.seeds}
    rejected = {(term, category.label) for category in now.categories for term in category.rejected}
    for point in points:
        label = labels.get(trained.keys.get(point.label or "", ""))
        if point.kind != "category" and point.text in homes:
            yield point._replace(label=homes[point.text], kind="seed")
        elif point.kind == "category" and label:
            yield point._replace(text=label, label=label)
        elif point.label is None or (label and (point.text, label) not in rejected):
            yield point._replace(label=label)
