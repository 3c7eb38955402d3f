"""Rows into Arrow columns, a batch at a time, and tables into one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import pyarrow as pa

from catelab.ingest.reading import limits
from catelab.ingest.table import Table, name_key, strings
from catelab.mapping import Spool

Row = Sequence[str]

_BATCH_CHARACTERS = 2 * limits.MB
_CELL_OVERHEAD = 16


def batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Rows in groups small enough that their Python strings take little memory."""
    batch: list[Row] = []
    size = width = 0
    for row in rows:
        batch.append(row)
        size += sum(map(len, row))
        if len(row) > width:
            limits.COLUMNS.check(width := len(row))
        if size + _CELL_OVERHEAD * width * len(batch) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def from_rows(rows: Iterable[Row]) -> pa.Table:
    """Columns named by position; short rows are filled with empty cells."""
    spool, sizes = Spool(), []
    height = width = 0
    for batch in batches(rows):
        part = pa.table({str(at): strings(cells) for at, cells in enumerate(zip_longest(*batch, fillvalue=""))})
        height, width = height + part.num_rows, max(width, part.num_columns)
        limits.CELLS.check(height * width)
        with pa.ipc.new_stream(packed := pa.BufferOutputStream(), part.schema) as writer:
            writer.write_table(part)
        sizes.append(packed.tell())
        spool.write(packed.getvalue())
    written = pa.BufferReader(pa.py_buffer(spool.read()))
    return stack(pa.ipc.open_stream(written.read_buffer(size)).read_all() for size in sizes)


def named_rows(names: Sequence[str], rows: Iterable[Row]) -> Table:
    """For forms with fixed fields, of which the last is the text. Those that no row fills are left out."""
    columns = dict(zip(names, from_rows(rows).columns, strict=False))
    kept = {name: cells for name, cells in columns.items() if name == names[-1] or any(cell.as_py() for cell in cells)}
    return Table(pa.table(kept))


def stack(tables: Iterable[pa.Table]) -> pa.Table:
    """One table below the other, without copying, with the columns of them all."""
    names: dict[str, str] = {}
    parts: list[tuple[int, dict[str, pa.ChunkedArray]]] = []
    height = 0
    for table in tables:
        keys = [names.setdefault(name_key(name), name) for name in table.column_names]
        parts.append((table.num_rows, dict(zip(keys, table.columns, strict=True))))
        height += table.num_rows
        limits.COLUMNS.check(len(names))
        limits.CELLS.check(height * len(names))
    blank = repeated("", max((rows for rows, _ in parts), default=0))

    def chunks(name: str) -> list[pa.Array]:
        return [chunk for rows, part in parts for chunk in (part[name].chunks if name in part else [blank[:rows]])]

    return pa.table({name: pa.chunked_array(chunks(name), pa.large_string()) for name in names.values()})


def repeated(cell: str, times: int) -> pa.Array:
    return pa.repeat(strings([cell])[0], times)
