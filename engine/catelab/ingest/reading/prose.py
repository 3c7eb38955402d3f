"""What a file of running text turns out to be: prose, a transcript, articles, references, or a table."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from catelab.errors import InputError
from catelab.ingest.reading.articles import read_articles
from catelab.ingest.reading.columns import Row
from catelab.ingest.reading.decoding import open_text, read_text
from catelab.ingest.reading.delimited import looks_tabular, read_delimited
from catelab.ingest.reading.header import tabulate
from catelab.ingest.reading.plain import detect_unit, from_lines
from catelab.ingest.reading.references import read_references
from catelab.ingest.reading.sources import Source
from catelab.ingest.reading.subtitles import is_subtitles, read_subtitles
from catelab.ingest.reading.transcripts import is_transcript, read_transcript, starts_with_turn
from catelab.ingest.table import Layout, ReadOptions, Table, Unit

Tables = Sequence[Sequence[Row]]

_SAMPLE_CHARACTERS = 1 << 18
_REFERENCE_LINES = 30
_TABLE_SHARE = 0.6
_READERS: dict[Layout | None, tuple[Callable[[Iterable[str], Unit | None], Table | None], str]] = {
    "references": (lambda lines, _: read_references(lines), "references from RIS, Web of Science, PubMed or BibTeX"),
    "articles": (lambda lines, _: read_articles(lines), "articles from Nexis, Factiva or ProQuest"),
    "transcript": (read_transcript, "speakers or times"),
    "table": (lambda *_: None, "table"),
}


def read_plain(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    def lines() -> Iterator[str]:
        with open_text(source, options.encoding) as file:
            yield from file

    sample = read_text(source, options.encoding, _SAMPLE_CHARACTERS)
    if options.layout in (None, "transcript") and is_subtitles(sample):
        return read_subtitles(read_text(source, options.encoding), options.unit)
    head = sample.split("\n")
    layout = _asked(options) or ("table" if looks_tabular(sample) and not starts_with_turn(head) else _detect(head))
    layout = layout or ("references" if source.suffix in (".bib", ".ris") else None)  # below a long preamble
    if layout == "table":
        return read_delimited(source, options).with_options(layout=layout)
    return _read_as(layout, lines(), options) or from_lines(lines(), options.unit or usual_unit or detect_unit(sample))


def read_document(
    texts: Sequence[str], tables: Tables, options: ReadOptions, usual_unit: Unit | None, as_set: Sequence[str] = ()
) -> Table:
    """The paragraphs and tables of a Word, PDF, HTML or RTF file; and its lines, where the paragraphs are a guess."""
    paragraphs, rows = _as_lines(texts), _main_table(tables)
    lines, cells = as_set or paragraphs, [cell for row in rows for cell in row]
    in_table, in_all = (sum(map(str.isalpha, "".join(each))) for each in (cells, texts))
    is_tabular = len(rows) > 2 and in_table >= _TABLE_SHARE * in_all
    if is_tabular and starts_with_turn(_as_lines(cells)):
        lines, is_tabular = _as_lines(cells), False
    layout = _asked(options) or _detect(lines)
    if rows and (layout == "table" or (is_tabular and not (_asked(options) or usual_unit or layout == "articles"))):
        note = "Its table was read, and the text around it left out. To keep that, read it as prose (--layout)."
        return tabulate(rows, options).with_options(layout="table").with_notes(*[note] * (in_all > in_table))
    return _read_as(layout, lines, options) or from_lines(paragraphs, options.unit or usual_unit or "paragraph")


def _as_lines(paragraphs: Iterable[str]) -> list[str]:
    return [line for each in paragraphs if each.strip() for line in (*each.splitlines(), "")]


def _asked(options: ReadOptions) -> Layout | None:
    """The layout that was chosen, or that another choice implies."""
    if options.layout or options.unit:
        return options.layout or ("transcript" if options.without_speakers else "prose")
    return "table" if options.separator or options.header_row or options.header_rows else None


def _detect(lines: Sequence[str]) -> Layout | None:
    if read_references(lines[:_REFERENCE_LINES]) is not None:
        return "references"
    return "articles" if read_articles(lines) else "transcript" if is_transcript(lines) else None


def _read_as(layout: Layout | None, lines: Iterable[str], options: ReadOptions) -> Table | None:
    """None if it is prose after all."""
    table = _READERS[layout][0](lines, options.unit) if layout in _READERS else None
    if not table and options.layout in _READERS:
        raise InputError(f"No {_READERS[options.layout][1]} could be found in it. Read it as prose (--layout).")
    return table


def _main_table(tables: Tables) -> list[Row]:
    """The tables of the width that holds the most text, as one: a long table is often set in parts."""
    by_width: dict[int, list[Row]] = {}
    for rows in tables:
        if (width := max(map(len, rows), default=0)) > 1:
            by_width.setdefault(width, []).extend(rows)
    return max(by_width.values(), key=lambda rows: sum(len(cell) for row in rows for cell in row), default=[])
