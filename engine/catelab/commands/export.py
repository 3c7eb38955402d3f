"""catelab export"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from catelab.analysis.coding.codes import Coding
from catelab.commands.console import tell
from catelab.commands.grammar import EXPORTS
from catelab.errors import InputError
from catelab.project import exports
from catelab.project.parts.codes import checked_strictness
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.text.table import Table


def run(options: Namespace) -> None:
    wanted = {name: path for name in EXPORTS if (path := getattr(options, name))}
    if not wanted:
        raise InputError("Nothing to export is named. Give --word-vectors FILE, or see `catelab export --help`.")
    project = Project.open(options.project)
    round = project.rounds.result(options.set)
    model = project.rounds.model(round)
    strictness = project.codes.strictness if options.strictness is None else checked_strictness(options.strictness)

    def write_report(path: Path) -> list[str]:
        coding = project.codings.own(round) if model.categories else None
        return report_on(path, project, round, project.texts.table(round), coding, strictness)

    writers: dict[str, Callable[[Path], list[str]]] = {
        "word_vectors": lambda path: exports.write_word_vectors(path, model),
        "category_vectors": lambda path: exports.write_category_vectors(path, model),
        "document_vectors": lambda path: exports.write_document_vectors(path, model),
        "terms": lambda path: exports.write_terms(path, model, options.top, options.rank),
        "dictionary": lambda path: exports.write_dictionary_file(path, model, options.top, options.rank),
        "kappa_table": lambda path: exports.write_kappa_table(path, model),
        "projector": lambda path: exports.write_projector(path, model),
        "report": write_report,
    }
    for name, path in wanted.items():
        tell(*writers[name](path), f"Wrote {path}.")


def report_on(
    path: Path, project: Project, round: Round, table: Table, coding: Coding | None, strictness: float
) -> list[str]:
    name, model, snapshots = project.state.name, project.rounds.model(round), project.rounds.snapshots(round)
    return exports.write_report(path, name, table, model, coding, snapshots, strictness, round.draft.colours)
