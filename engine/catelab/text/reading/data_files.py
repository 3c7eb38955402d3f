"""SPSS and Stata data files. A variable's label is its question, and a value's label stands in for the value."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyreadstat

from catelab.text.reading import limits
from catelab.text.reading.records import cell_text
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table, strings, unique_names


def read_data_file(source: Source, options: ReadOptions) -> Table:
    def read(**how: Any) -> Any:
        reader: Any = pyreadstat.read_dta if source.suffix == ".dta" else pyreadstat.read_sav
        with source.open() as file:
            return reader(file, output_format="dict", encoding=options.encoding, **how)

    _, about = read(metadataonly=True)
    limits.SHEET_CELLS.check((about.number_rows or 0) * about.number_columns)
    columns, about = read()

    def cells(name: str) -> Iterator[str]:
        labels = about.variable_value_labels.get(name, {})
        return (cell_text(labels.get(value, value)) for value in columns[name])

    names = unique_names(columns)
    table = Table(pa.table([strings(list(cells(name))) for name in columns], names=names))
    return replace(
        table, questions={name: label for name, label in zip(names, about.column_labels, strict=True) if label}
    )
