"""catelab profile"""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator
from textwrap import fill

from catelab.commands.console import tell
from catelab.commands.outputs import check_outputs
from catelab.commands.study_options import check_grouping, chosen_codes, study_of, with_options
from catelab.export.files import suffix_of
from catelab.export.profile_tables import profile_tables, records, write_profiles
from catelab.export.sheets import SHEET_SUFFIXES
from catelab.findings.profiles.sentences import Finding, findings_of, summary
from catelab.findings.profiles.study import Study
from catelab.findings.shares.tally import share_text
from catelab.project.project import Project

_WIDTH = 100


def run(options: Namespace) -> None:
    check_grouping(options, is_used=True)
    for path, suffixes in (options.tables, SHEET_SUFFIXES), (options.report, (".html", ".htm")):
        if path:
            suffix_of(path, suffixes)
    project = Project.open(options.project)
    check_outputs((options.tables, options.report), project)
    coded = with_options(chosen_codes(project, options), options)
    study = study_of(coded, options)
    labels = list(dict.fromkeys(map(study.label_named, options.categories)))
    tell(*study.notes, *study.notes_on_splits, study.method)
    if options.format == "json":
        tables = {name: records(sheet) for name, sheet in profile_tables(study, labels).items()}
        print(json.dumps(tables, ensure_ascii=False, indent=2))
    else:
        print("\n".join(_lines(study, labels)).strip())
    if options.tables:
        tell(*write_profiles(options.tables, study, labels), f"Wrote {options.tables}.")
    if options.report:
        coded.write_report(options.report, project.state.name, study)
        tell(f"Wrote {options.report}.")


def _lines(study: Study, labels: list[str]) -> Iterator[str]:
    if not labels:
        yield from _section("All categories", summary(study))
    for label in labels or study.ranked_labels:
        profile = study.profile(label)
        yield from _section(label, findings_of(study, label))
        yield from ["", "Quotes"] * bool(profile.quotes)
        yield from (_item(f"“{quote.text}” (row {quote.row + 1:,})") for quote in profile.quotes)
        yield from ["", "Subtopics"] * bool(profile.subtopics)
        for each in profile.subtopics:
            quote = f": “{each.quote.text}”" if each.quote else ""
            yield _item(f"{share_text(each.share)} {', '.join(each.terms)}{quote}")


def _section(title: str, findings: list[Finding]) -> Iterator[str]:
    yield f"\n\n{title}\n{'=' * len(title)}"
    for finding in findings:
        yield from (f"\n{finding.topic}", *map(_item, finding.sentences))


def _item(text: str) -> str:
    """Control characters in a user's text could steer the terminal."""
    shown = "".join(character if character.isprintable() else " " for character in text.replace("\n", " / "))
    return fill(shown, _WIDTH, initial_indent="- ", subsequent_indent="  ")
