"""HTML, Word and PDF files, as paragraphs of plain text."""

import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from catelab.errors import InputError
from catelab.text.reading import limits
from catelab.text.reading.decoding import choose_encoding, open_text
from catelab.text.reading.office import open_package
from catelab.text.reading.plain import SENTENCE_END, from_lines
from catelab.text.reading.sources import Source
from catelab.text.table import ReadOptions, Table

_HTML_BLOCKS = (
    *("p", "div", "li", "dt", "dd", "tr", "blockquote", "pre", "section", "article", "header", "footer"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "figcaption", "table", "ul", "ol", "hr"),
)
_PARAGRAPH_MARK = "\u2029"
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)[-\u00ad\u2010]\n([^\W\d]+)")
_MARGIN_LINES = 2


def read_html(source: Source, options: ReadOptions) -> Table:
    from lxml import etree, html

    encoding, notes = choose_encoding(source, options.encoding)
    with open_text(source, encoding) as file:
        parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
        page = etree.fromstring(file.read().encode(), parser)
    text = ""
    if page is not None:
        etree.strip_elements(page, "head", "script", "style", "nav", "noscript", "template", with_tail=False)
        text = "".join(_html_pieces(etree.iterwalk(page, events=("start", "end"))))
    table = _from_paragraphs((" ".join(block.split()) for block in text.split(_PARAGRAPH_MARK)), options)
    return replace(table, options=replace(table.options, encoding=encoding), notes=notes)


def _html_pieces(events: Iterable[tuple[str, Any]]) -> Iterator[str]:
    for event, element in events:
        yield _PARAGRAPH_MARK if element.tag in _HTML_BLOCKS else " " if element.tag in ("br", "td", "th") else ""
        yield (element.text if event == "start" else element.tail) or ""


def read_word(source: Source, options: ReadOptions) -> Table:
    import docx

    content = source.read()
    with open_package(content) as package:
        limits.WORD_BYTES.check(sum(part.file_size for part in package.infolist() if part.filename.endswith(".xml")))
    body = docx.Document(io.BytesIO(content)).element.body
    # Runs are gathered directly, because `Paragraph.text` leaves out tracked insertions and form fields.
    own_runs = "./w:r | ./*[not(self::w:del or self::w:moveFrom or self::w:r)]//w:r"
    paragraphs = body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]")
    return _from_paragraphs(("".join(run.text for run in block.xpath(own_runs)) for block in paragraphs), options)


def read_pdf(source: Source, options: ReadOptions) -> Table:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports every flaw that it has repaired
    pages, size = [], 0
    for page in pypdf.PdfReader(io.BytesIO(source.read())).pages:
        pages.append(page.extract_text().translate(_LIGATURES).strip())
        size += len(pages[-1])
        limits.UNPACKED_BYTES.check(size)
    if not any(pages):
        raise InputError("None of its pages has text; it is probably a scan. Run text recognition (OCR) on it first.")
    table = _from_paragraphs(pdf_paragraphs(pages), options)
    if blank := [str(number) for number, page in enumerate(pages, 1) if not page]:
        note = f"Pages without text, which may be scans that need text recognition (OCR): {', '.join(blank)}."
        return replace(table, notes=(note,))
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


def _from_paragraphs(paragraphs: Iterable[str], options: ReadOptions) -> Table:
    lines = (line for paragraph in paragraphs if paragraph.strip() for line in (*paragraph.splitlines(), ""))
    return from_lines(lines, options.unit or "paragraph")
