"""Reading --categories, and saying how it was read."""

from __future__ import annotations

from argparse import Namespace

from catelab.codebook.categories import Categories
from catelab.codebook.files import LAYOUTS, CodebookFile
from catelab.commands.console import tell
from catelab.errors import InputError


def read_codebook(options: Namespace) -> Categories | None:
    if not (path := options.categories):
        if options.categories_layout or options.categories_encoding:
            raise InputError("The layout and the encoding are those of a categories file. Give --categories FILE too.")
        return None
    if not path.exists():
        raise InputError(f'There is no file "{path}". --categories takes a file with a category a line.')
    file, asked = CodebookFile(path, options.categories_encoding), options.categories_layout
    try:
        reading = file.read(asked)
    except InputError as error:
        if asked or not file.is_ambiguous:
            raise
        raise InputError("\n".join(filter(None, [str(error), _other_layouts(file, file.likeliest)]))) from error
    tell(*(f'"{path.name}": {note}' for note in reading.notes))
    if reading.layout in LAYOUTS and (asked or file.is_ambiguous):
        tell(f'"{path.name}" was read as {LAYOUTS[reading.layout]}:', reading.summary())
        tell(None if asked else _other_layouts(file, reading.layout))
    elif reading.categories.parents:
        tell(f'"{path.name}" has categories under others:', reading.summary())
    return reading.categories


def _other_layouts(file: CodebookFile, taken: str) -> str | None:
    others = [f"\n  {layout}: {LAYOUTS[layout]}" for layout in file.readings if layout != taken]
    return f"To read it another way, give --categories-layout and one of these:{''.join(others)}" if others else None
