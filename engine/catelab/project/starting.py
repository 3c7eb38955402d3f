"""New projects that come with their text, or not at all."""

from __future__ import annotations

from itertools import chain, count

from catelab.ingest.table import Table
from catelab.progress import Progress, silent
from catelab.project.example import EXAMPLE_NAME, example_category_sets, example_table
from catelab.project.library import Library


def start_project(library: Library, name: str, table: Table, progress: Progress = silent) -> str:
    """Returns the id. A name that another project has is numbered."""
    taken = {entry.name for entry in library.entries()}
    names = chain([name], (f"{name} ({number})" for number in count(2)))
    id = library.create(next(each for each in names if each not in taken))
    try:
        library.open(id).texts.change(table, progress=progress)
    except BaseException:  # also when the user leaves the page meanwhile
        library.delete(id)
        raise
    return id


def start_example(library: Library, progress: Progress = silent) -> str:
    progress("Reading the addresses", 0)
    id = start_project(library, EXAMPLE_NAME, example_table(), progress)
    project = library.open(id)
    names = [project.sets.add(name, categories) for name, categories in example_category_sets().items()]
    project.sets.choose(names[0])
    return id
