"""Checking the files that a command is to write, before any work is done."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from catelab.errors import InputError
from catelab.export.files import check_place
from catelab.project.parts.inputs import files_in
from catelab.project.project import Project
from catelab.project.storage.store import ITEMS


def check_outputs(outputs: Iterable[Path | None], project: Project | None, inputs: Sequence[Path] = ()) -> None:
    seen = set()
    for path in filter(None, outputs):
        check_place(path)
        if (place := str(path.resolve()).casefold()) in seen:
            raise InputError(f"{path} is named for two outputs, and would hold only the last. Give each its own name.")
        seen.add(place)
        if path.exists() and any(isinstance(file, Path) and path.samefile(file) for file in files_in(inputs)):
            raise InputError(f"{path} is also an input, and would be overwritten. Give it another name.")
        if project and path.resolve().is_relative_to(project.folder / ITEMS):
            raise InputError(f"{path} lies among the project's own files. Choose another folder.")
        if project and path in project.inputs:
            raise InputError(
                f"{path} is a file that this project was made from, and would be overwritten. Give it another name."
            )
