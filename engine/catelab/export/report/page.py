"""One HTML file that leads with a study's findings, and needs no network."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from catelab import browser
from catelab.codebook.categories import OTHER
from catelab.coder.coding import STRICTNESS
from catelab.embedding.model import Model
from catelab.export.files import drafting, suffix_of
from catelab.export.lists import kappa_sheet, terms_sheet
from catelab.export.profile_tables import records, subtopics_table, wording_table
from catelab.export.report.methods import methods_paragraph, profile_methods, settings_of
from catelab.export.report.profile_html import profile_style, template
from catelab.export.share_tables import accuracy_sheet
from catelab.export.sheets import Sheet, csv_text
from catelab.findings.profiles.sentences import findings_of, summary
from catelab.findings.profiles.study import Study
from catelab.ingest.table import Table

if TYPE_CHECKING:
    from catelab.export.figures.style import Look
    from catelab.findings.snapshot import Snapshot

MOST_PROFILES = 20


def write_model_report(
    path: Path, title: str, table: Table, model: Model, snapshots: Sequence[Snapshot] = ()
) -> list[str]:
    """Only the words and the method, for a model without categories."""
    return _write(path, title, table, model, None, snapshots, None, None)


def write_study_report(
    path: Path,
    title: str,
    study: Study,
    snapshots: Sequence[Snapshot] = (),
    slots: Mapping[str, int] | None = None,
    entries: Sheet | None = None,
) -> list[str]:
    """`slots` keeps the colours of the app. A dictionary's `entries` take the place of all that is about the model."""
    return _write(path, title, study.table, study.model, study, snapshots, slots, entries) + list(study.notes)


def _write(
    path: Path,
    title: str,
    table: Table,
    model: Model,
    study: Study | None,
    snapshots: Sequence[Snapshot],
    slots: Mapping[str, int] | None,
    entries: Sheet | None,
) -> list[str]:
    from plotly.offline import get_plotlyjs

    from catelab.export.figures.style import CONFIG, as_data, look_of

    suffix_of(path, (".html", ".htm"))
    coding, strictness = (study.coding, study.strictness) if study else (None, STRICTNESS)
    categories, settings = (
        coding.codebook if coding else model.categories,
        settings_of(model, table, coding, strictness),
    )
    look = look_of(slots or {label: at for at, label in enumerate(categories.labels)})
    figures: dict[str, Any] = {}
    tables = {"settings": Sheet("Settings", ["setting", "value"], settings)} | ({"entries": entries} if entries else {})
    values: dict[str, Any] = {"title": title, "table": table, "study": study, "look": look, "style": profile_style()}
    values |= {"categories": categories, "settings": settings, "entries": entries and records(entries)}
    values["methods"] = methods_paragraph(model, coding, strictness, study.shares() if study else None)
    if not entries:
        values |= _model_values(model, snapshots, look, figures, tables)
    if study:
        values |= _study_values(study, look, figures, tables)
    values["figures"] = {name: as_data(figure) for name, figure in figures.items()}
    values |= {"tables": {name: csv_text(sheet) for name, sheet in tables.items() if sheet.rows}, "config": CONFIG}
    page = template("report.html").render(values, plotly=get_plotlyjs(), script=browser.inlined("report"))
    with drafting(path) as draft:
        draft.write_text(page, encoding="utf-8", errors="replace")
    return []


def _model_values(
    model: Model, snapshots: Sequence[Snapshot], look: Look, figures: dict[str, Any], tables: dict[str, Sheet]
) -> dict[str, Any]:
    """Adds to `figures` and `tables`, under the names by which the template asks for them."""
    from catelab.export.figures.separation import pair_overlap, separation_by_iteration
    from catelab.export.figures.word_map import word_map
    from catelab.findings.maps.projection import laid_out
    from catelab.findings.separation import MEANING, UNMEASURED
    from catelab.findings.snapshot import take_snapshot

    if not snapshots or snapshots[-1].iteration != model.iteration:
        snapshots = [*(earlier for earlier in snapshots if earlier.iteration < model.iteration), take_snapshot(model)]
    last = snapshots[-1]
    figures["words"] = word_map(laid_out(last.frame, "t-SNE"), look)
    if last.separation.pairs:
        figures["pairs"] = pair_overlap(last.separation, look)
    if last.separation.pairs and len(snapshots) > 1:
        figures["iterations"] = separation_by_iteration(snapshots, look)
    bands = {label: last.bands(label) for label in last.nearest}
    tables |= {"terms": terms_sheet(last.lists())} | ({"kappa": kappa_sheet(model)} if bands else {})
    return {"snapshot": last, "bands": bands, "separation": MEANING if last.separation.pairs else UNMEASURED}


def _study_values(study: Study, look: Look, figures: dict[str, Any], tables: dict[str, Sheet]) -> dict[str, Any]:
    from catelab.export.report.profile_charts import share_chart, tone_chart

    breakdown, ranked = study.breakdown, study.ranked_labels[:-1]
    largest = sorted(ranked, key=lambda label: -len(study.rows_of(label)))[:MOST_PROFILES]
    profiles = [study.profile(label) for label in (*ranked, OTHER) if label in (*largest, OTHER)]
    offered = {"shares": share_chart(study, look, None), "tone": tone_chart(study, look)}
    for name, groups in ("by-period", breakdown.periods), ("by-group", breakdown.groups):
        offered[f"shares-{name}"] = share_chart(study, look, groups) if groups else None
    for number, profile in enumerate(profiles, 1):
        if breakdown.cells and not profile.is_thin:
            offered[f"time-by-group-{number}"] = share_chart(study, look, breakdown.cells, [profile.label])
        tables[f"subtopics-{number}"] = subtopics_table(study, [profile.label])
        tables[f"wording-{number}"] = wording_table(study, [profile.label])
    charts = {name: chart for name, chart in offered.items() if chart}
    figures |= {name: chart.figure for name, chart in charts.items()}
    tables |= {name: chart.table for name, chart in charts.items()}
    if study.quality.check:
        tables["accuracy"] = accuracy_sheet(study.quality.check)
    return {
        "summary": summary(study),
        "charts": charts,
        "profiles": [(profile, findings_of(study, profile.label)) for profile in profiles],
        "unprofiled": len(ranked) - len(largest),
        "profile_methods": profile_methods(study),
    }
