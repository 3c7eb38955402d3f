"""Measures Office files before a library loads them: they are ZIP archives, and a small one can fill all memory."""

import io
import re
import zipfile
from abc import ABC, abstractmethod
from posixpath import join, normpath
from typing import NamedTuple
from xml.parsers import expat

from catelab.text.reading import limits

Attributes = dict[str, str]

_REAL_FORMULA = re.compile(r"\w\(|[A-Z]\$?\d|#REF!")


class LostCell(NamedTuple):
    """One that the workbook library gives as empty or rounded."""

    name: str
    text: str
    is_answer: bool  # which Excel took for a formula, as it does if one starts with -, + or =


def open_package(content: bytes, text_limit: limits.Limit = limits.OFFICE_BYTES) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(content))
    members = package.infolist()
    limits.ARCHIVE_FILES.check(len(members))
    limits.OFFICE_BYTES.check(sum(member.file_size for member in members))
    text_limit.check(sum(each.file_size for each in members if not re.search("media/|embeddings/", each.filename)))
    return package


def check_workbook(content: bytes) -> dict[str, list[LostCell]]:
    """A sheet is loaded as a full rectangle with each repeated text copied, so both are measured first.

    On the way, each sheet's lost cells are noted.
    """
    if not content.startswith(b"PK"):
        return {}  # the old .xls form has at most 65,536 rows of 256 cells
    with open_package(content) as package:
        names = package.namelist()
        if "content.xml" in names:
            _scan(package, "content.xml", _OpenDocumentSheets())
            return {}
        book = _Workbook()
        for name in names:
            if name.lower().endswith(("sharedstrings.xml", "workbook.xml", "workbook.xml.rels")):
                _scan(package, name, book)
        parts = {name: _ExcelSheet(book.lengths) for name in names if re.search(r"(?i)sheet.*\.xml$", name)}
        for name, sheet in parts.items():
            _scan(package, name, sheet)
    return {title: parts[part].lost for title, id in book.ids.items() if (part := book.parts.get(id, "")) in parts}


def cell_place(name: str) -> tuple[int, int]:
    """The row and the column of a cell such as "B3", counted from 1."""
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]), sum(
        (ord(each) - 64) * 26**at for at, each in enumerate(reversed(letters.upper()))
    )


class _Gauge(ABC):
    """Follows a part's XML, and refuses it as soon as it passes a limit."""

    row = column = width = size = 0

    @abstractmethod
    def start(self, tag: str, attributes: Attributes) -> None: ...

    @abstractmethod
    def text(self, text: str) -> None: ...

    def end(self, tag: str) -> None:
        return

    def _reach(self) -> None:
        self.width = max(self.width, self.column)
        limits.SHEET_CELLS.check(self.row * self.width)


class _Workbook(_Gauge):
    """The lengths of its shared texts, and which part holds each sheet."""

    def __init__(self) -> None:
        self.lengths: list[int] = []
        self.ids: dict[str, str] = {}
        self.parts: dict[str, str] = {}

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "si":
            self.lengths.append(0)
        elif tag == "sheet":
            self.ids |= {attributes.get("name", ""): id for name, id in attributes.items() if name.endswith(":id")}
        elif tag == "Relationship":
            self.parts[attributes.get("Id", "")] = normpath(join("/xl", attributes.get("Target", "")))[1:]

    def text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class _ExcelSheet(_Gauge):
    tag = name = kind = formula = value = ""

    def __init__(self, shared_lengths: list[int]) -> None:
        self.shared_lengths = shared_lengths
        self.lost: list[LostCell] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        self.tag = tag
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "c":
            self.name, self.kind, self.formula, self.value = attributes.get("r", ""), attributes.get("t", "n"), "", ""
            row, self.column = cell_place(self.name) if self.name else (0, self.column + 1)
            self.row = max(self.row, row)
        elif tag in ("v", "is"):  # cells that only carry formatting don't count
            self._reach()

    def text(self, text: str) -> None:
        if self.tag == "f":
            self.formula += text
        elif self.tag == "v":
            self.value += text.strip()

    def end(self, tag: str) -> None:
        if not tag.endswith("c") or not (self.value or self.formula):
            return
        formula, value, self.formula, self.value = self.formula, self.value, "", ""
        if self.kind == "s" and value.isdigit() and int(value) < len(self.shared_lengths):
            self.size += self.shared_lengths[int(value)]
            limits.OFFICE_BYTES.check(self.size)
        is_answer = value in ("#NAME?", "") and any(map(str.isalpha, formula)) and not _REAL_FORMULA.search(formula)
        if self.name and (is_answer or self.kind == "e" or (self.kind == "n" and len(value) > 15 and value.isdigit())):
            self.lost.append(LostCell(self.name, formula.lstrip("-+= ") if is_answer else value, is_answer))


class _OpenDocumentSheets(_Gauge):
    rows_repeated = copies = 1
    earlier_cells = 0  # every sheet is loaded at once
    height = 0

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table":
            self.earlier_cells += self.height * self.width
            limits.SHEET_CELLS.check(self.earlier_cells)
            self.row = self.width = self.height = 0
        elif tag == "table-row":
            self.rows_repeated = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = self.row + self.rows_repeated, 0
        elif tag in ("table-cell", "covered-table-cell"):
            repeated = int(attributes.get("table:number-columns-repeated", 1))
            self.column, self.copies = self.column + repeated, repeated * self.rows_repeated
            if "office:value-type" in attributes:
                self.height = self.row
                self._reach()
                self.text(attributes.get("office:string-value", ""))
        elif tag == "s":
            self._grow(int(attributes.get("text:c", 1)))

    def text(self, text: str) -> None:
        self._grow(len(text.strip()))

    def _grow(self, characters: int) -> None:
        self.size += characters * self.copies
        limits.OFFICE_BYTES.check(self.size)


def _scan(package: zipfile.ZipFile, name: str, gauge: _Gauge) -> None:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: gauge.start(tag.rpartition(":")[2], attributes)
    parser.CharacterDataHandler, parser.EndElementHandler = gauge.text, gauge.end
    with package.open(name) as part:
        parser.ParseFile(part)
