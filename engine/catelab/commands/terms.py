"""catelab terms"""

from __future__ import annotations

from argparse import Namespace

from catelab.coder.lists.lists import term_lists
from catelab.commands.console import print_rows, tell
from catelab.errors import InputError
from catelab.findings.snapshot import SNAPSHOT_TERMS
from catelab.project.project import Project

COLUMNS = ("category", "rank", "term", "similarity", "kappa", "count", "specificity")


def run(options: Namespace) -> None:
    project = Project.open(options.project)
    round = project.rounds.result(options.set)
    if not round.draft.categories:
        raise InputError("This run has no categories to list terms for. Train again with --categories FILE.")
    if options.top <= SNAPSHOT_TERMS:
        lists = project.rounds.snapshot(round).lists(options.rank, options.top)
    else:
        lists = term_lists(project.rounds.model(round), options.top, options.rank)
    tell(*(listed.note for listed in lists))
    rows = [
        (listed.label, rank, term.text, *map(_rounded, (term.similarity, term.kappa, term.count, term.specificity)))
        for listed in lists
        for rank, term in enumerate(listed.terms, 1)
    ]
    print_rows(COLUMNS, rows, options)


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
