"""Which reader a file gets. A reader's libraries are imported only when it is used."""

from collections.abc import Callable

from catelab.errors import InputError
from catelab.text.reading.decoding import decode_text
from catelab.text.reading.delimited import looks_tabular, read_delimited
from catelab.text.reading.documents import read_html, read_pdf, read_word
from catelab.text.reading.plain import read_plain
from catelab.text.reading.records import read_json
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table

Reader = Callable[[Source, ReadOptions], Table]

_SAMPLE_BYTES = 1 << 14
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def _read_workbook(source: Source, options: ReadOptions) -> Table:
    from catelab.text.reading.workbook import read_workbook

    return read_workbook(source, options)


def _read_parquet(source: Source, options: ReadOptions) -> Table:
    from catelab.text.reading.parquet import read_parquet

    return read_parquet(source, options)


READERS: dict[str, Reader] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), _read_workbook),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), read_plain),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".parquet": _read_parquet,
    ".docx": read_word,
    ".pdf": read_pdf,
}
PROSE_READERS = (read_plain, read_html, read_word, read_pdf)


def reader_for(source: Source, options: ReadOptions) -> Reader:
    """By the suffix, unless the content shows that an export was given the wrong one."""
    head = source.read(_SAMPLE_BYTES)
    if not head:
        raise InputError("It is empty. Choose a file with text in it.")
    if source.suffix in (".doc", ".rtf", ".odt", ".pptx"):
        raise InputError(f"{source.suffix} files can't be read. Save it as .docx, PDF or plain text.")
    reader = READERS.get(source.suffix, read_plain)
    is_office = head.startswith((b"PK\x03\x04", _OLD_OFFICE))
    if reader is read_delimited and is_office:
        return _read_workbook
    if source.suffix == ".xls" and not is_office:
        if head.lstrip().startswith(b"<"):
            raise InputError("It is a web page named as a workbook. Open it in Excel and save it as .xlsx.")
        return read_delimited
    if (
        reader is read_plain
        and not options.unit
        and (options.separator or looks_tabular(decode_text(head, options.encoding)))
    ):
        return read_delimited
    return reader
