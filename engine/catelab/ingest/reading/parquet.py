"""Parquet."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from catelab.ingest.reading import limits
from catelab.ingest.reading.columns import stack
from catelab.ingest.reading.records import cell_text
from catelab.ingest.reading.sources import Source
from catelab.ingest.table import ReadOptions, Table, strings, unique_names

_BATCH_ROWS = 4096


def read_parquet(source: Source, options: ReadOptions) -> Table:
    import pyarrow.parquet as pq

    with source.open() as file:
        about = pq.read_metadata(file)
        groups = [about.row_group(at) for at in range(about.num_row_groups)]
        chunks = [group.column(at) for group in groups for at in range(about.num_columns)]
        limits.CELLS.check(sum(chunk.num_values for chunk in chunks))
        limits.UNPACKED_BYTES.check(sum(chunk.total_uncompressed_size for chunk in chunks))
        # A long value that is stored once may fill a million rows, so it is measured before it is repeated.
        repeating = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
        reader = pq.ParquetFile(file, read_dictionary=list(repeating), buffer_size=limits.MB, pre_buffer=False)
        batches, size = partial(reader.iter_batches, _BATCH_ROWS, use_threads=False), 0
        for batch in batches():
            # As text, a cell takes eight bytes besides its own.
            size += sum(map(_unpacked_size, batch.columns)) + 8 * batch.num_rows * about.num_columns
            limits.UNPACKED_BYTES.check(size)
        return Table(stack(_tables(batches())))


def _tables(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    for batch in batches:
        table = pa.Table.from_batches([batch])
        while any(pa.types.is_struct(field.type) for field in table.schema):
            table = table.flatten()
        yield pa.table([_as_text(column) for column in table.columns], names=unique_names(table.column_names))


def _unpacked_size(array: pa.Array) -> int:
    if isinstance(array, pa.StructArray):
        return sum(map(_unpacked_size, array.flatten()))
    if isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray):
        return _unpacked_size(array.values)
    if isinstance(array, pa.DictionaryArray):
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return array.nbytes


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray | pa.Array:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_integer(kind):
        text = column.cast(pa.large_string()).fill_null("")
        text.validate(full=True)
        return text
    return strings([cell_text(value) for value in column.to_pylist()])
