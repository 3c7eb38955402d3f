"""Measures Office files before a library loads them: they are ZIP archives, and a small one can fill all memory."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from catelab.ingest.reading import limits

Element = tuple[str, dict[str, str], list[str]]
Elements = Iterator[Element]
LostCells = dict[str, tuple[str, bool]]
"""Those that the workbook library gives as empty or rounded: the text, and whether Excel took it for a formula."""

_REAL_FORMULA = re.compile(r"\w\(|[A-Z]\$?\d|#REF!")


def open_package(content: bytes, text_limit: limits.Limit = limits.OFFICE_BYTES) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(content))
    members = package.infolist()
    limits.ARCHIVE_FILES.check(len(members))
    limits.OFFICE_BYTES.check(sum(member.file_size for member in members))
    text_limit.check(sum(each.file_size for each in members if not re.search("media/|embeddings/", each.filename)))
    return package


def check_workbook(content: bytes, cells: limits.Limit = limits.SHEET_CELLS) -> dict[str, LostCells]:
    """A sheet is loaded as a full rectangle with each repeated text copied, so both are measured first."""
    if not content.startswith(b"PK"):
        return {}  # the old .xls form has at most 65,536 rows of 256 cells
    package = open_package(content)

    def elements(pattern: str) -> Elements:
        for name in filter(re.compile(pattern, re.IGNORECASE).fullmatch, package.namelist()):
            yield from _elements(package, name)

    _check_open_document(elements(r"content\.xml"), cells)
    lengths: list[int] = []
    for tag, _, text in elements(r".*sharedstrings\.xml"):
        lengths[-1:] = [*lengths[-1:], 0] if tag == "si" else [size + sum(map(len, text)) for size in lengths[-1:]]
    parts = {own.get("Id"): own.get("Target", "").rpartition("/")[2] for _, own, _ in elements(r".*book\.xml\.rels")}
    sheets = (own for tag, own, _ in elements(r".*workbook\.xml") if tag == "sheet")
    part_of = {own.get("name", ""): parts.get(own[key], "") for own in sheets for key in own if key.endswith(":id")}
    return {name: _check_sheet(elements(f".*/{re.escape(part)}"), lengths, cells) for name, part in part_of.items()}


def cell_place(name: str) -> tuple[int, int]:
    """The row and the column of a cell such as "B3", counted from 1."""
    letters = name.upper().rstrip("0123456789")
    return int(name[len(letters) :]), sum((ord(each) - 64) * 26**at for at, each in enumerate(reversed(letters)))


def _check_sheet(elements: Elements, shared_lengths: list[int], cells: limits.Limit) -> LostCells:
    lost: LostCells = {}
    row = column = width = size = 0
    name = kind = formula = ""
    for tag, attributes, text in elements:
        if tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "c":
            name, kind, formula = attributes.get("r", ""), attributes.get("t", "n"), ""
            row, column = cell_place(name) if name else (row, column + 1)
        elif tag in ("f", "v", "is"):  # cells that only carry formatting don't count
            formula, value = ("".join(text).strip(), "") if tag == "f" else (formula, "".join(text).strip())
            width = max(width, column)
            size += sum(shared_lengths[int(value) : int(value) + 1]) if kind == "s" and value.isdigit() else 0
            cells.check(row * width)
            limits.OFFICE_BYTES.check(size)
            # Excel takes an answer that starts with -, + or = for a formula, and shows #NAME?.
            is_answer = value in ("#NAME?", "") and any(map(str.isalpha, formula)) and not _REAL_FORMULA.search(formula)
            lost.pop(name, None)
            if name and (is_answer or kind == "e" or (kind == "n" and len(value) > 15 and value.isdigit())):
                lost[name] = formula.lstrip("-+= ") if is_answer else value, is_answer
    return lost


def _check_open_document(elements: Elements, cells: limits.Limit) -> None:
    earlier = row = column = height = width = size = 0  # every sheet is loaded at once
    rows = copies = 1
    for tag, attributes, text in elements:
        if tag == "table":
            earlier, row, height, width = earlier + height * width, 0, 0, 0
        elif tag == "table-row":
            rows = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + rows, 0
        elif tag in ("table-cell", "covered-table-cell"):
            columns = int(attributes.get("table:number-columns-repeated", 1))
            column, copies = column + columns, columns * rows
            height, width = (row, max(width, column)) if "office:value-type" in attributes else (height, width)
        spaces = int(attributes.get("text:c", 1)) if tag == "s" else 0
        size += copies * (spaces + len("".join([*text, attributes.get("office:string-value", "")]).strip()))
        cells.check(earlier + height * width)
        limits.OFFICE_BYTES.check(size)


def _elements(package: zipfile.ZipFile, name: str) -> Elements:
    """Each element as it opens, with the text up to the next one. No tree is built."""
    found: list[Element] = []
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: found.append((tag.rpartition(":")[2], attributes, []))
    parser.CharacterDataHandler = lambda text: found[-1][2].extend([text])
    with package.open(name) as part:
        while block := part.read(limits.MB):
            parser.Parse(block)
            yield from found[:-1]
            del found[:-1]
    yield from found
