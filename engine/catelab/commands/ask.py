"""catelab ask, and reading its table back with the analyst's answers."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from catelab.codebook.categories import Categories
from catelab.coder.coding import checked
from catelab.coder.labels import answers_in
from catelab.coder.questions import questions
from catelab.commands.console import print_rows, progress_bars, tell
from catelab.errors import InputError
from catelab.findings.signs import REACHES, signs_of
from catelab.ingest.reading import read_table
from catelab.ingest.table import Table
from catelab.project.project import Project

COLUMNS = ("category", "row", "text")
MOST_QUESTIONS = 1000


def run(options: Namespace) -> None:
    if not 1 <= options.top <= MOST_QUESTIONS:
        raise InputError(f"--top is {options.top}. Ask for 1 to {MOST_QUESTIONS:,} texts for each category.")
    project = Project.open(options.project)
    round = project.rounds.result(options.set)
    with progress_bars() as progress:
        model = checked(project.codings.taught(round, progress))
    table, rows = project.texts.table(round), list[tuple[str, int, str]]()
    for label, sign in signs_of(model).items():
        asked = questions(model, label, options.top)
        rows += [(label, row + 1, text) for row, text in zip(asked, table.texts(asked), strict=True)]
        tell(f'"{label}" takes {REACHES[sign.reach]}. {sign.text}.')
    print_rows(COLUMNS, rows, options)
    tell("Add a column `answer` with yes or no, and give the table to `catelab train --answers FILE`.")


def read_answers(path: Path, categories: Categories, texts: Table) -> dict[str, dict[int, bool]]:
    """By label and row, from 0."""
    table = read_table([path])
    columns = {name: table.column(name) for name in table.columns}
    return answers_in(columns, categories, len(texts), path.name)
