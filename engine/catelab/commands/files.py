"""Reading the CORPUS arguments."""

from __future__ import annotations

from argparse import Namespace

from catelab.commands.console import tell
from catelab.text.reading import read_table
from catelab.text.table import ReadOptions, Table


def read_corpus(options: Namespace, usual_columns: tuple[str, ...] = ()) -> Table:
    separator = "\t" if options.separator == r"\t" else options.separator
    given = {name: getattr(options, name) for name in ("encoding", "sheet", "header_row", "unit")}
    how = ReadOptions(separator=separator, text_columns=tuple(options.text_column), **given)
    table = read_table(options.corpus, how, usual_columns)
    tell(*table.notes, *table.warnings)
    return table
