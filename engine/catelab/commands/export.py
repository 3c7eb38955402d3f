"""catelab export"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from catelab.commands.console import tell
from catelab.commands.grammar import EXPORTS
from catelab.commands.outputs import check_outputs
from catelab.commands.study_options import (
    check_grouping,
    chosen_codes,
    chosen_set,
    export_shares,
    study_of,
    with_options,
)
from catelab.errors import InputError
from catelab.export.files import changed_at
from catelab.export.lists import write_kappa_table, write_terms
from catelab.export.report.page import write_model_report
from catelab.export.sheets import write_sheets
from catelab.export.vectors import (
    PROJECTOR_FILES,
    write_category_vectors,
    write_document_vectors,
    write_projector,
    write_word_vectors,
)
from catelab.project.project import Project
from catelab.project.views.dictionary import appendix_of, export_codebook, export_dictionary


def run(options: Namespace) -> None:
    check_grouping(options, is_used=bool(options.shares or options.report))
    wanted = {name: path for name in EXPORTS if (path := getattr(options, name))}
    if not wanted:
        raise InputError("Nothing to export is named. Give --word-vectors FILE, or see `catelab export --help`.")
    project = Project.open(options.project)
    files = dict(wanted)
    if options.projector and options.projector.suffix.lower() != ".zip":  # a folder
        del files["projector"]
        files |= {name: options.projector / name for name in PROJECTOR_FILES if options.projector.is_dir()}
    check_outputs(files.values(), project)
    name = chosen_set(project, options)
    now, model = project.rounds.new(name), lambda: project.rounds.model(project.rounds.result(options.set))
    coded = cache(lambda: with_options(chosen_codes(project, options), options))

    def write_report(path: Path) -> list[str]:
        round = project.state.latest(name, finished=True)
        if not round or round.draft.categories or options.exact:
            return coded().write_report(path, project.state.name, study_of(coded(), options))
        table, snapshots = project.texts.table(round), project.rounds.snapshots(round)
        return write_model_report(path, project.state.name, table, model(), snapshots)

    writers: dict[str, Callable[[Path], list[str]]] = {
        "word_vectors": lambda path: write_word_vectors(path, model()),
        "category_vectors": lambda path: write_category_vectors(path, model()),
        "document_vectors": lambda path: write_document_vectors(path, model()),
        "terms": lambda path: write_terms(path, model(), options.top, options.rank),
        "dictionary": lambda path: export_dictionary(path, project, now, options.top, options.rank),
        "appendix": lambda path: write_sheets(path, [appendix_of(project, now)]),
        "codebook": lambda path: export_codebook(path, project, now),
        "kappa_table": lambda path: write_kappa_table(path, model()),
        "projector": lambda path: write_projector(path, model()),
        "report": write_report,
        "shares": lambda path: export_shares(path, coded(), options),
    }
    before = {path: changed_at(path) for path in files.values()}
    for kind, path in wanted.items():
        if path in before and changed_at(path) != before[path]:
            raise InputError(f"{path} has just been written beside another export. Give it another name.")
        tell(*writers[kind](path), f"Wrote {path}.")
