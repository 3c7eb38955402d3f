"""The cells of an .xlsx sheet that the workbook library gives as empty or rounded."""

import re
import zipfile
from posixpath import join, normpath

from catelab.text.reading.office import cell_place

_MAY_HAVE_LOST = re.compile(rb"""t=["']e["']|</(?:\w+:)?f>(?!<(?:\w+:)?v>[^<])|v>\d{16}""")
_REAL_FORMULA = re.compile(r"\w\(|[A-Z]\$?\d|#REF!")
_LONG_NUMBER = re.compile(r"\d{16,}")


def lost_cells(package: zipfile.ZipFile, sheet: str) -> tuple[dict[int, dict[int, str]], list[str]]:
    """Their text by row and column, counted from 0, and the names of those that were answers taken for formulas."""
    from lxml import etree

    cells: dict[int, dict[int, str]] = {}
    recovered: list[str] = []
    part = _part(package, sheet)
    if not part or not _MAY_HAVE_LOST.search(package.read(part)):
        return cells, recovered
    with package.open(part) as file:
        for _, cell in etree.iterparse(file, tag="{*}c", resolve_entities=False):
            name, kind = cell.get("r"), cell.get("t", "n")
            formula, value = cell.findtext("{*}f") or "", cell.findtext("{*}v") or ""
            cell.clear()
            # Excel takes an answer that starts with -, + or = for a formula, and shows #NAME?.
            is_answer = value in ("#NAME?", "") and any(map(str.isalpha, formula)) and not _REAL_FORMULA.search(formula)
            if name and (is_answer or kind == "e" or (kind == "n" and _LONG_NUMBER.fullmatch(value))):
                row, column = cell_place(name)
                cells.setdefault(row - 1, {})[column - 1] = formula.lstrip("-+= ") if is_answer else value
                recovered += [name] * is_answer
    return cells, recovered


def _part(package: zipfile.ZipFile, sheet: str) -> str | None:
    from lxml import etree

    names, parser = package.namelist(), etree.XMLParser(resolve_entities=False)
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(names):
        return None
    book, links = (
        etree.fromstring(package.read(f"xl/{name}"), parser) for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    ids = book.xpath("//*[local-name() = 'sheet'][@name = $name]/@*[local-name() = 'id']", name=sheet)
    parts = (normpath(join("/xl", link.get("Target", "")))[1:] for link in links if link.get("Id") in ids)
    return next((part for part in parts if part in names), None)
