"""A study's charts, each with its title, its caption and its table: the same on the page and in the report."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from catelab.export.figures.share_charts import chart_note, shares_figure, usual_panels
from catelab.export.figures.style import Look
from catelab.export.figures.tone_chart import tone_figure
from catelab.export.profile_tables import shares_table, tone_table
from catelab.export.sheets import Sheet
from catelab.findings.profiles.study import COUNTS_COMPARED, Study
from catelab.ingest.columns.groups import Groups


class Chart(NamedTuple):
    title: str
    figure: go.Figure
    note: str
    table: Sheet


def share_chart(
    study: Study, look: Look, groups: Groups | None, labels: Sequence[str] = (), further: bool = True
) -> Chart:
    """Of these categories, or else of all or the largest."""
    shares = study.shares(groups, further)
    notes = [chart_note(shares, len(labels or shares.labels))]
    if groups and study.compares_counts:
        notes.append(COUNTS_COMPARED)
    if groups and not labels and len(shown := usual_panels(shares)) < len(shares.labels):
        notes.append(f"These are the {len(shown)} largest categories; the table has all.")
    by = " and ".join(each.period or f"“{each.column}”" for each in groups.parts or [groups]) if groups else ""
    table = shares_table(study, groups, labels, further=further)
    return Chart(f"Shares by {by}" if by else "Shares", shares_figure(shares, look, labels), " ".join(notes), table)


def tone_chart(study: Study, look: Look, labels: Sequence[str] = ()) -> Chart | None:
    """None without tone, or without a category that is large enough."""
    if not (counts := {label: own for label, own in study.tone_counts().items() if not labels or label in labels}):
        return None
    note = "A pretrained model judged the clause that earned each code, and makes mistakes."
    return Chart(
        "Tone", tone_figure(counts, list(map(study.tone_shares, counts)), look), note, tone_table(study, labels)
    )
