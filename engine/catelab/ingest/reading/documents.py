"""HTML, Word, RTF and PDF files, as paragraphs and tables of plain text."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.columns import Row
from catelab.ingest.reading.decoding import read_text
from catelab.ingest.reading.office import open_package
from catelab.ingest.reading.plain import SENTENCE_END
from catelab.ingest.reading.prose import read_document
from catelab.ingest.reading.sources import Source
from catelab.ingest.table import ReadOptions, Table, Unit

_HTML_BLOCK = re.compile(
    "p|div|li|d[td]|tr|blockquote|pre|section|article|header|footer|h[1-6r]|figcaption|table|[uo]l"
)
_HTML_HIDDEN = ("title", "script", "style", "xml", "nav", "noscript", "template")
_PARAGRAPH_MARK = "\u2029"
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)[-\u00ad\u2010]\n([^\W\d]+)")
_MARGIN_LINES = 2
_PAGE_NUMBER = re.compile(r"(?:Page|Seite) \d+(?: (?:of|von) \d+)?(?: ©.*)?")
_WIDEST_CELL = 100
_WORD_ASIDES = ("footnotes", "endnotes", "comments")


def read_html(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8", target=(page := _Page()), huge_tree=True)
    paragraphs = etree.fromstring(read_text(source, options.encoding).encode(), parser)
    table = read_document(paragraphs, page.tables, options, usual_unit)
    return table.with_notes("The page's navigation was left out.") if page.has_navigation else table


class _Page:
    """Follows the parser. Left to build a tree, it would stop without a word at 2,048 unclosed elements."""

    def __init__(self) -> None:
        self.tables: list[list[Row]] = []
        self.has_navigation = False
        self._pieces: list[str] = []
        self._hiding: list[str] = []
        self._rows: list[list[str]] | None = None  # of the open table, unless it has held another
        self._cell = (0, "")  # its first piece, and its span

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._hiding += [tag] * (tag in _HTML_HIDDEN)
        self._part(tag)
        if tag == "table":
            self._rows = []
        elif tag == "tr" and self._rows is not None:
            self._rows.append([])
        elif tag in ("td", "th"):
            self._cell = len(self._pieces), attributes.get("colspan", "")

    def end(self, tag: str) -> None:
        self._part(tag)
        if tag in _HTML_HIDDEN:
            del self._hiding[-1:]
        elif tag in ("td", "th") and self._rows:
            self._rows[-1] += _spread([(self.paragraphs(self._cell[0]), self._cell[1])])
        elif tag == "table" and self._rows is not None:
            self.tables.append(list(self._rows))
            self._rows = None

    def data(self, text: str) -> None:
        self._pieces.append("" if self._hiding else text)
        self.has_navigation |= self._hiding[-1:] == ["nav"] and not text.isspace()

    def paragraphs(self, first_piece: int = 0) -> list[str]:
        blocks = "".join(self._pieces[first_piece:]).split(_PARAGRAPH_MARK)
        return [" ".join(words) for block in blocks if (words := block.split())]

    close = paragraphs  # what the parser returns

    def _part(self, tag: str) -> None:
        self._pieces.append(_PARAGRAPH_MARK if _HTML_BLOCK.fullmatch(tag) else " " * (tag in ("br", "td", "th")))


def read_word(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    import docx

    content = source.read()
    with open_package(content, limits.WORD_BYTES) as package:
        asides = [name for name in _WORD_ASIDES if f"word/{name}.xml" in package.namelist()]
        asides = [name for name in asides if b"</w:t>" in package.read(f"word/{name}.xml")]
    body = docx.Document(io.BytesIO(content)).element.body

    def paragraphs(element: Any) -> list[str]:
        # Runs are gathered directly, because `Paragraph.text` leaves out tracked insertions and form fields.
        own_runs = "./w:r | ./*[not(self::w:del or self::w:moveFrom or self::w:r)]//w:r"
        blocks = element.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]")
        return ["".join(run.text for run in block.xpath(own_runs)) for block in blocks]

    def cells(row: Any) -> Row:
        return _spread((paragraphs(cell), str(cell.grid_span)) for cell in row.xpath("./w:tc | ./w:sdt/*/w:tc"))

    tables = [list(map(cells, table.xpath("./w:tr"))) for table in body.xpath(".//w:tbl[not(ancestor::w:tbl)]")]
    table = read_document(paragraphs(body), tables, options, usual_unit)
    return table.with_notes(f"Its {' and '.join(asides)} were left out.") if asides else table


def _spread(cells: Iterable[tuple[list[str], str]]) -> Row:
    """A cell that spans several columns stands in the first of them."""
    row: list[str] = []
    for paragraphs, span in cells:
        row += ["\n".join(paragraphs).strip(), *[""] * (min(int(span), _WIDEST_CELL) - 1 if span.isdecimal() else 0)]
    return row


def read_rtf(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    from striprtf.striprtf import rtf_to_text

    limits.WORD_BYTES.check(source.size)
    text = rtf_to_text(read_text(source, "latin-1"), errors="replace")  # RTF names its own encoding
    # The library ends each cell of a table with a bar.
    lines = [line.replace("|", " ") if line.endswith("|") else line for line in text.split("\n")]
    rows = [line.split("|")[:-1] for line in text.split("\n") if line.endswith("|")]
    return read_document(lines, [rows], options, usual_unit)


def read_pdf(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports every flaw that it has repaired
    pages, size = [], 0
    for page in pypdf.PdfReader(io.BytesIO(source.read())).pages:
        pages.append(page.extract_text().translate(_LIGATURES).strip())
        size += len(pages[-1])
        limits.UNPACKED_BYTES.check(size)
    if not any(pages):
        raise InputError("None of its pages has text; it is probably a scan. Run text recognition (OCR) on it first.")
    lines = [line for page in pages for line in page.splitlines() if not _PAGE_NUMBER.fullmatch(line.strip())]
    table = read_document(pdf_paragraphs(pages), (), options, usual_unit, lines)
    blank = ", ".join(str(number) for number, page in enumerate(pages, 1) if not page)
    warning = f"Pages without text, which may be scans that need text recognition (OCR): {blank}."
    return table.with_warnings(warning) if blank else table


def pdf_paragraphs(pages: list[str]) -> list[str]:
    """A paragraph ends where a sentence ends on a line that is not full."""
    lines = list(_without_running_heads([[line.strip() for line in page.splitlines()] for page in pages if page]))
    full = sorted(map(len, lines))[len(lines) * 4 // 5] if lines else 0
    text = "".join(line + ("\n\n" if SENTENCE_END.search(line) and len(line) < 0.9 * full else "\n") for line in lines)
    compounds = set(re.findall(r"\b\w+-\w+", text.lower()))

    def mend(broken: re.Match[str]) -> str:
        keeps_hyphen = f"{broken[1]}-{broken[2]}".lower() in compounds or broken[2].istitle()
        return broken[1] + "-" * keeps_hyphen + broken[2]

    return [" ".join(block.split()) for block in _BROKEN_WORD.sub(mend, text).split("\n\n")]


def _without_running_heads(pages: list[list[str]]) -> Iterator[str]:
    """Drop lines that come back at the top or bottom of many pages, whatever page number they hold."""

    def margins(page: list[str]) -> dict[int, str]:
        edges = (at for at in range(len(page)) if min(at, len(page) - 1 - at) < _MARGIN_LINES)
        return {at: re.sub(r"\d+", "0", page[at]) for at in edges if not SENTENCE_END.search(page[at])}

    counts = Counter(line for page in pages for line in set(margins(page).values()))
    for page in pages:
        heads = {at for at, line in margins(page).items() if counts[line] >= max(2, 0.4 * len(pages))}
        yield from (line for at, line in enumerate(page) if at not in heads)
