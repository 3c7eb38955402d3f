"""catelab code"""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from catelab.codebook.files import CodebookFile
from catelab.commands.console import progress_bars, tell
from catelab.commands.files import read_corpus
from catelab.commands.outputs import check_outputs
from catelab.commands.study_options import check_grouping, chosen_codes, export_shares, study_of, with_options
from catelab.errors import InputError
from catelab.export.files import suffix_of
from catelab.export.sheets import SHEET_SUFFIXES
from catelab.findings.profiles.tone import tone_encoder
from catelab.project.project import Project
from catelab.project.views.coded import Coded


def run(options: Namespace) -> None:
    check_grouping(options, is_used=bool(options.shares or options.report))
    suffix_of(options.out, SHEET_SUFFIXES)  # now, and not after minutes of coding
    project = None if options.exact and options.project.is_file() else Project.open(options.project)
    check_outputs(
        (options.out, options.report, options.shares), project, options.corpus + [options.project] * (not project)
    )
    if not project:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            _write(chosen_codes(_project_for_dictionary(Path(folder), options), options), options)
        return
    coded = chosen_codes(project, options, options.round)
    if options.tone:
        tone_encoder(coded.model)
    if options.corpus:
        table = read_corpus(options, coded.table)
        with progress_bars() as progress:
            coded, unknown_share = coded.applied_to(table, "given files", progress)
        tell(None if coded.coding.is_exact else f"{unknown_share:.1%} of the words are unknown to the model.")
    _write(coded, options)


def _project_for_dictionary(folder: Path, options: Namespace) -> Project:
    if not options.corpus:
        raise InputError("A dictionary's file holds no text to code. Name a CORPUS file after it.")
    reading, project = CodebookFile(options.project).read(), Project.create(folder, options.project.stem)
    tell(*reading.notes)
    project.sets.edit(project.state.active_set, lambda _: reading.categories)
    table = read_corpus(options)
    with progress_bars() as progress:
        project.texts.change(table, progress=progress)
    return project


def _write(coded: Coded, options: Namespace) -> None:
    coded = with_options(coded, options)
    with progress_bars() as progress:
        notes = coded.write_table(options.out, options.guard, progress, options.tone)
    tell(*notes)
    counts = Counter(coded.coding.categories(coded.strictness).tolist()).most_common()
    tell(f"Wrote {len(coded.table):,} rows to {options.out}: {', '.join(f'{code} {n:,}' for code, n in counts)}.")
    if options.report:
        tell(
            *coded.write_report(options.report, coded.project.state.name, study_of(coded, options)),
            f"Wrote {options.report}.",
        )
    if options.shares:
        tell(*export_shares(options.shares, coded, options), f"Wrote {options.shares}.")
