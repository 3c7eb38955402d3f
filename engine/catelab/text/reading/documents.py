"""HTML, Word, RTF and PDF files, as paragraphs and tables of plain text."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from catelab.errors import InputError
from catelab.text.reading import limits
from catelab.text.reading.columns import Row
from catelab.text.reading.decoding import read_text
from catelab.text.reading.office import open_package
from catelab.text.reading.plain import SENTENCE_END
from catelab.text.reading.prose import Document, read_document
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table, Unit

_HTML_BLOCKS = (
    *("p", "div", "li", "dt", "dd", "tr", "blockquote", "pre", "section", "article", "header", "footer"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "figcaption", "table", "ul", "ol", "hr"),
)
_PARAGRAPH_MARK = "\u2029"
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)[-\u00ad\u2010]\n([^\W\d]+)")
_MARGIN_LINES = 2
_PAGE_NUMBER = re.compile(r"(?:Page|Seite) \d+(?: (?:of|von) \d+)?(?: ©.*)?")
_WIDEST_CELL = 100


def read_html(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    page = etree.fromstring(read_text(source, options.encoding).encode(), parser)
    if page is None:
        return read_document(Document([]), options, usual_unit)
    etree.strip_elements(page, "head", "script", "style", "nav", "noscript", "template", with_tail=False)

    def paragraphs(element: Any) -> list[str]:
        text = "".join(_html_pieces(etree.iterwalk(element, events=("start", "end"))))
        return [" ".join(words) for block in text.split(_PARAGRAPH_MARK) if (words := block.split())]

    def cells(row: Any) -> Row:
        return _spread((paragraphs(cell), cell.get("colspan", "")) for cell in row.xpath("./td | ./th"))

    tables = [list(map(cells, table.iter("tr"))) for table in page.xpath("//table[not(.//table)]")]
    return read_document(Document(paragraphs(page), tables), options, usual_unit)


def _html_pieces(events: Iterable[tuple[str, Any]]) -> Iterator[str]:
    for event, element in events:
        yield _PARAGRAPH_MARK if element.tag in _HTML_BLOCKS else " " if element.tag in ("br", "td", "th") else ""
        yield (element.text if event == "start" else element.tail) or ""


def read_word(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    import docx

    content = source.read()
    with open_package(content) as package:
        limits.WORD_BYTES.check(sum(part.file_size for part in package.infolist() if part.filename.endswith(".xml")))
    body = docx.Document(io.BytesIO(content)).element.body

    def paragraphs(element: Any) -> list[str]:
        # Runs are gathered directly, because `Paragraph.text` leaves out tracked insertions and form fields.
        own_runs = "./w:r | ./*[not(self::w:del or self::w:moveFrom or self::w:r)]//w:r"
        blocks = element.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]")
        return ["".join(run.text for run in block.xpath(own_runs)) for block in blocks]

    def cells(row: Any) -> Row:
        return _spread((paragraphs(cell), str(cell.grid_span)) for cell in row.xpath("./w:tc | ./w:sdt/*/w:tc"))

    tables = [list(map(cells, table.xpath("./w:tr"))) for table in body.xpath(".//w:tbl[not(ancestor::w:tbl)]")]
    return read_document(Document(paragraphs(body), tables), options, usual_unit)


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
    return read_document(Document(lines, [rows]), options, usual_unit)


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
    table = read_document(Document(pdf_paragraphs(pages), lines=lines), options, usual_unit)
    if blank := [str(number) for number, page in enumerate(pages, 1) if not page]:
        note = f"Pages without text, which may be scans that need text recognition (OCR): {', '.join(blank)}."
        return table.with_warnings(note)
    return table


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
