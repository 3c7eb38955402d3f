"""What a file of running text turns out to be: prose, a transcript, articles, references, or a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from catelab.errors import InputError
from catelab.text.reading.articles import is_articles, read_articles
from catelab.text.reading.columns import Row
from catelab.text.reading.decoding import open_text, read_text
from catelab.text.reading.delimited import looks_tabular, read_delimited
from catelab.text.reading.header import tabulate
from catelab.text.reading.plain import detect_unit, from_lines
from catelab.text.reading.references import is_references, read_references
from catelab.text.reading.sources import Source
from catelab.text.reading.subtitles import is_subtitles, read_subtitles
from catelab.text.reading.transcripts import is_transcript, read_transcript, starts_with_turn
from catelab.text.table import Layout, ReadOptions, Table, Unit

_SAMPLE_CHARACTERS = 1 << 18
_TABLE_SHARE = 0.6
_NOT_FOUND: dict[Layout | None, str] = {
    "table": "table",
    "transcript": "speakers or times",
    "articles": "articles from Nexis, Factiva or ProQuest",
    "references": "references in the form of RIS, Web of Science, PubMed or BibTeX",
}


@dataclass(frozen=True)
class Document:
    """The contents of a Word, PDF, HTML or RTF file."""

    paragraphs: Sequence[str]
    tables: Sequence[Sequence[Row]] = ()
    lines: Sequence[str] = ()  # as they were set, where the paragraphs are a guess


def read_plain(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    def lines() -> Iterator[str]:
        with open_text(source, options.encoding) as file:
            yield from file

    sample = read_text(source, options.encoding, _SAMPLE_CHARACTERS)
    if options.layout in (None, "transcript") and is_subtitles(sample):
        return read_subtitles(read_text(source, options.encoding), options.unit)
    head = sample.split("\n")
    layout = _asked(options) or ("table" if looks_tabular(sample) and not starts_with_turn(head) else _detect(head))
    if layout == "table":
        return read_delimited(source, options).with_options(layout=layout)
    return _read_as(layout, lines(), options) or from_lines(lines(), options.unit or usual_unit or detect_unit(sample))


def read_document(document: Document, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    paragraphs = _as_lines(document.paragraphs)
    lines, rows = document.lines or paragraphs, _main_table(document.tables)
    cells = [cell for row in rows for cell in row]
    in_table, in_all = (sum(map(str.isalpha, "".join(texts))) for texts in (cells, document.paragraphs))
    is_tabular = len(rows) > 2 and in_table >= _TABLE_SHARE * in_all
    if is_tabular and starts_with_turn(_as_lines(cells)):
        lines, is_tabular = _as_lines(cells), False
    layout = _asked(options) or _detect(lines)
    if is_tabular and not (options.layout or options.unit or usual_unit or layout == "articles"):
        layout = "table"
    if rows and layout == "table":
        table = tabulate(rows, options).with_options(layout=layout)
        note = "Its table was read, and the text around it left out. To keep that, read it as prose (--layout)."
        return table.with_notes(note) if in_all > in_table else table
    return _read_as(layout, lines, options) or from_lines(paragraphs, options.unit or usual_unit or "paragraph")


def _as_lines(paragraphs: Iterable[str]) -> list[str]:
    return [line for each in paragraphs if each.strip() for line in (*each.splitlines(), "")]


def _asked(options: ReadOptions) -> Layout | None:
    """The layout that was chosen, or that another choice implies."""
    if options.layout or options.unit:
        return options.layout or ("transcript" if options.without_speakers else "prose")
    return "table" if options.separator or options.header_row or options.header_rows else None


def _detect(lines: Sequence[str]) -> Layout | None:
    if is_references(lines):
        return "references"
    if is_articles(lines):
        return "articles"
    return "transcript" if is_transcript(lines) else None


def _read_as(layout: Layout | None, lines: Iterable[str], options: ReadOptions) -> Table | None:
    """None if it is prose after all."""
    readers: dict[Layout | None, Callable[[Iterable[str]], Table | None]] = {
        "transcript": partial(read_transcript, unit=options.unit),
        "articles": read_articles,
        "references": read_references,
    }
    table = readers[layout](lines) if layout in readers else None
    if not table and options.layout in _NOT_FOUND:
        raise InputError(f"No {_NOT_FOUND[options.layout]} could be found in it. Read it as prose (--layout).")
    return table


def _main_table(tables: Sequence[Sequence[Row]]) -> list[Row]:
    """The tables of the width that holds the most text, as one: a long table is often set in parts."""
    by_width: dict[int, list[Row]] = {}
    for rows in tables:
        if (width := max(map(len, rows), default=0)) > 1:
            by_width.setdefault(width, []).extend(rows)
    return max(by_width.values(), key=lambda rows: sum(len(cell) for row in rows for cell in row), default=[])
