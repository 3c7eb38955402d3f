"""Measures Office files before a library loads them: they are ZIP archives, and a small one can fill all memory."""

import io
import zipfile
from abc import ABC, abstractmethod
from xml.parsers import expat

from catelab.text.reading import limits

Attributes = dict[str, str]


def open_package(content: bytes) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(content))
    limits.ARCHIVE_FILES.check(len(package.infolist()))
    limits.OFFICE_BYTES.check(sum(member.file_size for member in package.infolist()))
    return package


def check_workbook(content: bytes) -> None:
    """A sheet is loaded as a full rectangle with each repeated text copied, so both are measured first."""
    if not content.startswith(b"PK"):
        return  # the old .xls form has at most 65,536 rows of 256 cells
    with open_package(content) as package:
        names = package.namelist()
        if "content.xml" in names:
            _scan(package, "content.xml", _OpenDocumentSheets())
            return
        shared = _SharedStrings()
        for name in names:
            if name.lower().endswith("sharedstrings.xml"):
                _scan(package, name, shared)
        for name in names:
            if "sheet" in name.lower() and name.lower().endswith(".xml"):
                _scan(package, name, _ExcelSheet(shared.lengths))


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

    def _reach(self) -> None:
        self.width = max(self.width, self.column)
        limits.SHEET_CELLS.check(self.row * self.width)


class _SharedStrings(_Gauge):
    def __init__(self) -> None:
        self.lengths: list[int] = []

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "si":
            self.lengths.append(0)

    def text(self, text: str) -> None:
        if self.lengths:
            self.lengths[-1] += len(text)


class _ExcelSheet(_Gauge):
    def __init__(self, shared_lengths: list[int]) -> None:
        self.shared_lengths = shared_lengths
        self.is_shared = False

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "c":
            self.is_shared = attributes.get("t") == "s"
            self.column += 1
            if reference := attributes.get("r"):
                row, self.column = cell_place(reference)
                self.row = max(self.row, row)
        elif tag in ("v", "is"):  # cells that only carry formatting don't count
            self._reach()

    def text(self, text: str) -> None:
        if self.is_shared and text.isdigit() and int(text) < len(self.shared_lengths):
            self.size += self.shared_lengths[int(text)]
            limits.OFFICE_BYTES.check(self.size)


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
    parser.CharacterDataHandler = gauge.text
    with package.open(name) as part:
        parser.ParseFile(part)
