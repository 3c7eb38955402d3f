"""Profiles as tables, which the report, the page, the command line and the API all hand over."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from catelab.export.files import drafting, suffix_of
from catelab.export.share_tables import quality_sheets
from catelab.export.sheets import SHEET_SUFFIXES, Cell, Sheet, write_sheets
from catelab.findings.profiles.sentences import Finding, findings_of, summary
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.tone import TONES
from catelab.ingest.columns.groups import Groups

Row = Sequence[Cell]


def write_profiles(path: Path, study: Study, labels: Sequence[str] = ()) -> list[str]:
    """A workbook with a sheet for each table, or CSV files named like `path`, such as "path-quotes.csv"."""
    sheets = list(profile_tables(study, labels).values())
    if suffix_of(path, SHEET_SUFFIXES) == ".xlsx":
        return write_sheets(path, [*sheets, *quality_sheets(study.quality, study.shares())])
    files = [path, *(path.with_stem(f"{path.stem}-{sheet.name.lower().replace(' ', '-')}") for sheet in sheets[1:])]
    with drafting(path) as draft:
        drafts = zip((draft.with_name(file.name) for file in files), sheets, strict=True)
        notes = [note for file, sheet in drafts for note in write_sheets(file, [sheet])]
    return [*notes, f"{path.name} has the findings. Beside it are {', '.join(file.name for file in files[1:])}."]


def profile_tables(study: Study, labels: Sequence[str] = ()) -> dict[str, Sheet]:
    """Of some categories, or of all with the findings across them. A table that would be empty is left out."""
    splits = {"Shares": None, "Shares by period": study.breakdown.periods, "Shares by group": study.breakdown.groups}
    splits["Shares by period and group"] = study.breakdown.cells
    sheets = [
        table(study, labels) for table in (findings_table, subtopics_table, quotes_table, tone_table, wording_table)
    ]
    sheets += [
        shares_table(study, groups, labels, name) for name, groups in splits.items() if groups or name == "Shares"
    ]
    sheets.append(Sheet("Splits", ["note"], [[note] for note in study.notes_on_splits], wide=["note"]))
    return {sheet.name.lower().replace(" ", "_"): sheet for sheet in sheets if sheet.rows}


def records(sheet: Sheet) -> list[dict[str, Any]]:
    return [dict(zip(sheet.header, row, strict=True)) for row in sheet.rows]


def findings_table(study: Study, labels: Sequence[str] = ()) -> Sheet:
    found: dict[str | None, list[Finding]] = {} if labels else {None: summary(study)}
    found |= {label: findings_of(study, label) for label in labels or study.ranked_labels}
    rows = [
        (label, finding.topic, sentence)
        for label in found
        for finding in found[label]
        for sentence in finding.sentences
    ]
    return Sheet("Findings", ["category", "topic", "finding"], rows, wide=["finding"])


def subtopics_table(study: Study, labels: Sequence[str] = ()) -> Sheet:
    def rows(label: str) -> Iterator[Row]:
        profile = study.profile(label)
        for each in profile.subtopics:
            quote = (each.quote.text, each.quote.row + 1) if each.quote else (None, None)
            tones = [None] * len(TONES) * bool(study.tones) if each.tones is None else each.tones.tolist()
            yield "; ".join(each.terms), len(each.rows), len(profile.described), each.share, *quote, *tones

    header = ["terms", "rows", "base", "share", "quote", "quote_row", *TONES * bool(study.tones)]
    return _by_label("Subtopics", header, study, labels, rows)


def quotes_table(study: Study, labels: Sequence[str] = ()) -> Sheet:
    def rows(label: str) -> Iterator[Row]:
        profile = study.profile(label)
        kinds = {"typical": profile.quotes}
        if profile.tone:
            kinds |= {"positive": profile.tone.praise.quotes, "negative": profile.tone.fault.quotes}
        return ((kind, each.text, each.row + 1, each.source) for kind, quotes in kinds.items() for each in quotes)

    return _by_label("Quotes", ["kind", "quote", "row", "source"], study, labels, rows)


def tone_table(study: Study, labels: Sequence[str] = ()) -> Sheet:
    def rows(label: str) -> Iterator[Row]:
        if (counts := study.tone_counts().get(label)) is not None:
            bases = [int(counts.sum())] * len(TONES)
            yield from zip(TONES, counts.tolist(), bases, study.tone_shares(label).tolist(), strict=True)

    return _by_label("Tone", ["tone", "rows", "base", "share"], study, labels, rows)


def wording_table(study: Study, labels: Sequence[str] = ()) -> Sheet:
    def rows(label: str) -> Iterator[Row]:
        profile = study.profile(label)
        wordings = {"group": profile.by_group, "period": profile.by_era}
        kinds = {kind: wording.groups for kind, wording in wordings.items() if wording}
        if profile.tone:
            kinds["tone"] = tuple(filter(None, (profile.tone.praise.wording, profile.tone.fault.wording)))
        for kind, groups in kinds.items():
            for group, each in ((own, term) for own in groups for term in own.terms):
                within = {None: None, True: "yes", False: "no"}[each.within_periods]
                counts = each.texts, group.texts, each.other_texts, group.other_texts
                yield kind, group.group, each.term, *counts, round(each.chance, 4), within

    header = [
        "by",
        "group",
        "term",
        "rows",
        "base",
        "other_rows",
        "other_base",
        "false_discovery_rate",
        "within_periods",
    ]
    return _by_label("Wording", header, study, labels, rows)


def shares_table(
    study: Study, groups: Groups | None, labels: Sequence[str] = (), name: str = "Shares", further: bool = True
) -> Sheet:
    """As `--shares` writes it, with the intervals of the charts."""
    shares = study.shares(groups, further)
    ranges = ([float(end[group, at]) for end in own.ranges[1:]] for group, own, at in shares.lines())
    rows = [
        [*(cell.item() if isinstance(cell, np.generic) else cell for cell in record.values()), *ends]
        for record, ends in zip(shares.records(), ranges, strict=True)
        if not labels or record["category"] in labels
    ]
    return Sheet(
        name, [*shares.fields, "chart_low", "chart_high"], rows, percents=[*shares.PERCENTS, "chart_low", "chart_high"]
    )


def _by_label(
    name: str, header: list[str], study: Study, labels: Sequence[str], rows: Callable[[str], Iterator[Row]]
) -> Sheet:
    filled = [(label, *row) for label in labels or study.ranked_labels for row in rows(label)]
    return Sheet(name, ["category", *header], filled, wide=["terms", "quote"], percents=["share"])
