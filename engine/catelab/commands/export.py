"""catelab export"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from functools import cache
from pathlib import Path

from catelab.commands.coded import check_grouping, study_of, with_options, write_shares
from catelab.commands.console import progress_bars, tell
from catelab.commands.grammar import EXPORTS
from catelab.errors import InputError
from catelab.project import exports
from catelab.project.project import Project
from catelab.project.views.coded import Coded


def run(options: Namespace) -> None:
    check_grouping(options, is_used=bool(options.shares or options.report))
    wanted = {name: path for name in EXPORTS if (path := getattr(options, name))}
    if not wanted:
        raise InputError("Nothing to export is named. Give --word-vectors FILE, or see `catelab export --help`.")
    project = Project.open(options.project)
    round = project.rounds.result(options.set)
    model = project.rounds.model(round)

    @cache
    def coded() -> Coded:
        with progress_bars() as progress:
            own = Coded.of(project, round, progress)
        return with_options(own, options)

    def write_report(path: Path) -> list[str]:
        if model.categories:
            return coded().write_report(path, project.state.name, study_of(coded(), options))
        snapshots = project.rounds.snapshots(round)
        return exports.write_report(path, project.state.name, project.texts.table(round), model, None, snapshots)

    writers: dict[str, Callable[[Path], list[str]]] = {
        "word_vectors": lambda path: exports.write_word_vectors(path, model),
        "category_vectors": lambda path: exports.write_category_vectors(path, model),
        "document_vectors": lambda path: exports.write_document_vectors(path, model),
        "terms": lambda path: exports.write_terms(path, model, options.top, options.rank),
        "dictionary": lambda path: exports.write_dictionary_file(path, model, options.top, options.rank),
        "codebook": lambda path: exports.write_codebook(path, model),
        "kappa_table": lambda path: exports.write_kappa_table(path, model),
        "projector": lambda path: exports.write_projector(path, model),
        "report": write_report,
        "shares": lambda path: write_shares(path, coded(), options),
    }
    for name, path in wanted.items():
        tell(*writers[name](path), f"Wrote {path}.")
