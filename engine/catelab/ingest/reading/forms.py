"""Which reader a file gets. A reader's libraries are imported only when it is used."""

from collections.abc import Callable

from catelab.errors import InputError
from catelab.ingest.reading.data_files import read_data_file
from catelab.ingest.reading.delimited import read_delimited
from catelab.ingest.reading.documents import read_html, read_pdf, read_rtf, read_word
from catelab.ingest.reading.parquet import read_parquet
from catelab.ingest.reading.prose import read_plain
from catelab.ingest.reading.records import read_json
from catelab.ingest.reading.sources import Source
from catelab.ingest.reading.workbook import read_workbook
from catelab.ingest.reading.xml_records import read_xml
from catelab.ingest.table import Table

Reader = Callable[..., Table]
"""Takes a source and the options. One of `PROSE_READERS` also takes the unit to use unless one is chosen."""

_SAMPLE_BYTES = 1 << 10
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_REMEDIES = {
    **dict.fromkeys((".doc", ".odt", ".pptx", ".pages"), "Save it as .docx, PDF or plain text."),
    **dict.fromkeys((".gz", ".bz2", ".xz", ".zst", ".7z", ".rar", ".tar"), "Unpack it first."),
    **dict.fromkeys((".numbers", ".rds", ".rdata", ".sas7bdat"), "Save it as CSV or .xlsx."),
}


READERS: dict[str, Reader] = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), read_workbook),
    **dict.fromkeys((".sav", ".zsav", ".dta"), read_data_file),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), read_plain),
    **dict.fromkeys((".srt", ".vtt", ".sbv", ".ris", ".ciw", ".nbib", ".bib"), read_plain),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    **dict.fromkeys((".xml", ".rss", ".atom"), read_xml),
    ".parquet": read_parquet,
    ".docx": read_word,
    ".rtf": read_rtf,
    ".pdf": read_pdf,
}
PROSE_READERS = (read_plain, read_html, read_xml, read_word, read_rtf, read_pdf)
TEXT_READERS = (read_delimited, read_json, read_plain, read_html, read_xml)
"""Those that need to be told the encoding."""


def reader_for(source: Source) -> Reader:
    """By the suffix, unless the content shows that an export was given the wrong one."""
    head = source.read(_SAMPLE_BYTES)
    if not head:
        raise InputError("It is empty. Choose a file with text in it.")
    start = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(b"{\\rtf"):
        return read_rtf
    if start.startswith(b"window.YTD."):
        return read_json
    if source.suffix in _REMEDIES:
        raise InputError(f"{source.suffix} files can't be read. {_REMEDIES[source.suffix]}")
    reader = READERS.get(source.suffix, read_plain)
    is_office = head.startswith((b"PK\x03\x04", _OLD_OFFICE))
    if reader is read_delimited and is_office:
        return read_workbook
    if source.suffix == ".xls" and not is_office:
        return read_xml if start.startswith(b"<?xml") else read_html if start.startswith(b"<") else read_delimited
    return read_xml if reader is read_plain and start.startswith(b"<?xml") else reader
