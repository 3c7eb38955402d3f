"""Reading the CORPUS arguments."""

from __future__ import annotations

from argparse import Namespace
from contextlib import suppress

from catelab.commands.console import tell
from catelab.errors import InputError
from catelab.text.reading import read_table
from catelab.text.table import ReadOptions, Table


def read_corpus(options: Namespace, usual_columns: tuple[str, ...] = ()) -> Table:
    """Without --text-column, the text is in the usual columns if the files have them."""
    separator = "\t" if options.separator == r"\t" else options.separator
    given = {name: getattr(options, name) for name in ("encoding", "sheet", "header_row", "unit")}
    if usual_columns and not options.text_column:
        with suppress(InputError):
            return _read(options, ReadOptions(separator=separator, text_columns=usual_columns, **given))
    return _read(options, ReadOptions(separator=separator, text_columns=tuple(options.text_column), **given))


def _read(options: Namespace, how: ReadOptions) -> Table:
    table = read_table(options.corpus, how)
    tell(*table.notes)
    return table
