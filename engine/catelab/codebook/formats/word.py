"""Word: a table of codes, or else paragraphs, whose headings, bullets and indents become those of typed text."""

import io
import re
from typing import Any

from catelab.codebook.formats.lines import read_lines
from catelab.codebook.formats.sheets import read_grid
from catelab.codebook.formats.tree import Layouts
from catelab.ingest.reading import limits

Paragraph = Any

_EMU_A_SPACE = 45_720  # a twentieth of an inch
_LEVEL_STYLE = re.compile(r"(Heading|List Bullet|List Number) ?(\d?)")


def read_word(content: bytes) -> Layouts:
    import docx

    document = docx.Document(io.BytesIO(content))
    body, styles = document.element.body, {style.style_id: style.name or "" for style in document.styles}
    limits.CATEGORY_LINES.check(body.xpath("count(.//w:p) + count(.//w:r) + sum(.//w:gridSpan/@w:val)"))
    wide = (table for table in document.tables if len(table.columns) > 1)
    tables = [[[_cell_text(cell.paragraphs) for cell in row.cells] for row in table.rows] for table in wide]
    if not tables:
        return read_lines("\n".join(_line(each, styles.get(each._p.style or "", "")) for each in document.paragraphs))
    # A codebook may be cut into a table for each theme, all with one header. Other tables are not part of it.
    longest = max(tables, key=len)
    alike = [rows for rows in tables if rows[0] == longest[0]]
    return read_grid([longest[0], *(row for rows in alike for row in rows[1:])])


def _cell_text(paragraphs: list[Paragraph]) -> str:
    return _indent(paragraphs[0]) + "\n".join(paragraph.text for paragraph in paragraphs) if paragraphs else ""


def _indent(paragraph: Paragraph) -> str:
    return " " * min((paragraph.paragraph_format.left_indent or 0) // _EMU_A_SPACE, 200)


def _line(paragraph: Paragraph, style: str) -> str:
    if style in ("Title", "Subtitle") or not paragraph.text.strip():
        return ""
    named = _LEVEL_STYLE.fullmatch(style)
    if named and named[1] == "Heading":
        return f"{'#' * min(int(named[2] or 1) + 1, 6)} {paragraph.text}"  # one # would start a comment
    levels = paragraph._p.xpath("./w:pPr/w:numPr/w:ilvl/@w:val")
    if not (named or levels):
        return _indent(paragraph) + paragraph.text
    level = int(levels[0]) if levels else int((named and named[2]) or 1) - 1
    return "    " * min(level, 8) + ("1. " if _is_numbered(paragraph, style, level) else "- ") + paragraph.text


def _is_numbered(paragraph: Paragraph, style: str, level: int) -> bool:
    lists = [number for number in paragraph._p.xpath("./w:pPr/w:numPr/w:numId/@w:val") if number.isdigit()]
    if not lists:
        return style.startswith("List Number")
    numbering = paragraph.part.numbering_part
    definition = f"//w:abstractNum[@w:abstractNumId=//w:num[@w:numId='{lists[0]}']/w:abstractNumId/@w:val]"
    forms = numbering.element.xpath(f"{definition}/w:lvl[@w:ilvl='{level}']/w:numFmt/@w:val")
    return bool(forms) and forms[0] != "bullet"
