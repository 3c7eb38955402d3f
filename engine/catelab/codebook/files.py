"""Codebooks and dictionaries as files: which format a file is, the ways to read it, and writing one."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from catelab.codebook.categories import MAX_CATEGORIES, Categories, Category
from catelab.codebook.formats import liwc, markup, quanteda, tabbed, word
from catelab.codebook.formats.headed import is_header
from catelab.codebook.formats.lines import read_lines, write_lines
from catelab.codebook.formats.sheets import read_grid, table_of
from catelab.codebook.formats.tree import Code, Layouts, Parsed, assemble, codes_of
from catelab.codebook.formats.typed import is_prose, quote, split_terms, unquote
from catelab.errors import InputError
from catelab.ingest.csv_safety import guard_cell, unguard_cell
from catelab.ingest.reading import Upload, decode_text, limits, read_table
from catelab.ingest.reading.damage import encoding_warnings
from catelab.ingest.reading.decoding import detect_encoding
from catelab.ingest.reading.office import check_workbook, open_package
from catelab.ingest.reading.sources import Source, naming
from catelab.ingest.table import ReadOptions, Table, listing

Form = Literal["txt", "csv", "xlsx", "qdc", "yaml", "dic"]

LAYOUTS = {
    "seeds": "each category followed by its seeds",
    "descriptions": "each category followed by its description",
    "mixed": "each category followed by its seeds or its description",
    "outline": "categories with subcategories",
    "names": "a category on every line",
    "headings": "what its column headings say",
    "filled": "what its column headings say, where a blank parent is the one above",
    "unfilled": "what its column headings say, where a blank parent is none",
    "columns": "a category a column, with its seeds below",
    "words": "each word followed by its category",
    "matrix": "a word a row, ticked under its categories",
    "sheets": "a category a sheet",
}
"""The ways in which text or a table can be read."""

_TABLES = {".csv", ".tsv", ".tab", ".dicx", ".xlsx", ".xlsm", ".xls", ".ods"}
_DOCUMENTS = {".pdf", ".html", ".htm", ".doc", ".rtf", ".odt"}
_UNNAMED_SHEET = re.compile(r"\D+\d+")
_SEEDS_SHOWN = 6


@dataclass(frozen=True)
class Reading:
    """What a file was taken to say."""

    categories: Categories
    layout: str
    notes: tuple[str, ...]

    def summary(self, most: int = 8) -> str:
        """The first categories, a line each."""
        outline = self.categories.outline()
        lines = []
        for depth, entry in outline[:most]:
            seeds = entry.seeds if isinstance(entry, Category) and entry.typed_seeds else ()
            listed = ", ".join([*seeds[:_SEEDS_SHOWN], *["…"] * (len(seeds) > _SEEDS_SHOWN)])
            described = entry.description if len(entry.description) <= 60 else f"{entry.description[:59]}…"
            rest = f": {listed}" * bool(seeds) + f" -- {described}" * bool(described)
            lines.append("  " * (depth + 1) + entry.label + rest)
        return "\n".join(lines + [f"  and {len(outline) - most} more"] * (len(outline) > most))


class CodebookFile:
    """A file of categories, which may be open to several readings."""

    def __init__(self, source: Path | Upload, encoding: str | None = None) -> None:
        self._source, self._encoding, self._file = source, encoding, Source.of(source)
        self._notes: list[str] = []
        self.guessed_encoding: str | None = None  # of text that is not Unicode
        with naming(self._file.name):
            limits.CATEGORY_FILE_BYTES.check(self._file.size)
            self._layouts = self._open()

    @property
    def likeliest(self) -> str:
        return next(iter(self._layouts.readers))

    @property
    def is_ambiguous(self) -> bool:
        """Whether the user should hear of the other readings, even without asking."""
        return not self._layouts.is_sure and any(layout != self.likeliest for layout in self.readings)

    @cached_property
    def readings(self) -> dict[str, Reading]:
        """Those that make sense and differ from each other, by layout, the likeliest first."""
        found: dict[str, Reading] = {}
        for layout in self._layouts.readers:
            with suppress(InputError):
                reading = self.read(layout)
                if all(reading.categories != other.categories for other in found.values()):
                    found[layout] = reading
        return found

    def read(self, layout: str | None = None) -> Reading:
        """In the given layout, or the likeliest."""
        known = self._layouts.readers
        with naming(self._file.name):
            if layout and layout not in known:
                choice = f"Choose one of: {', '.join(known)}." if len(known) > 1 else "Its format has one layout."
                raise InputError(f'It can\'t be read in the layout "{layout}". {choice}')
            reading = _reading(self._layouts, layout or self.likeliest)
            if not reading.categories:
                raise InputError('There are no categories in it. Write one a line, such as "Price: cost, expensive".')
        return replace(reading, notes=(*self._notes, *reading.notes))

    def _open(self) -> Layouts:
        suffix, content = self._file.suffix, self._file.read()
        if content.startswith(b"PK\x03\x04") and suffix in (*_TABLES, ".docx"):
            open_package(content, limits.CATEGORY_TEXT_BYTES).close()
            check_workbook(content, limits.CATEGORY_CELLS)
        if suffix in _TABLES:
            return self._open_table(content)
        if suffix == ".docx":
            return word.read_word(content)
        if suffix in _DOCUMENTS:
            return read_lines("\n".join(read_table([self._source], ReadOptions(unit="line")).iter_texts()))
        if content.startswith(b"PK\x03\x04") or suffix in (".qdc", ".xml", ".ykd", ".lcd") or b"<?xml" in content[:10]:
            return Layouts.only(markup.read_markup(content))
        return _open_text(decode_text(content, self._encoding_of(content)), suffix)

    def _encoding_of(self, content: bytes) -> str:
        if not (encoding := self._encoding):
            text = Table.from_texts([decode_text(content, encoding := detect_encoding(content))])
            self._notes += encoding_warnings(text, encoding, "--categories-encoding")
            self.guessed_encoding = encoding if self._notes else None
        return encoding

    def _open_table(self, content: bytes) -> Layouts:
        is_workbook = content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
        encoding = None if is_workbook or not content else self._encoding_of(content)
        options = ReadOptions(encoding=encoding, header_row=0, mend=False)  # rows of any length are usual here
        source = Upload(f"{self._file.name}.csv", content) if self._file.suffix == ".dicx" else self._source
        table = read_table([source], options)
        self._notes += [warning for warning in table.warnings if "text column" not in warning]
        layouts = _open_cells(_cells(table))
        if len(table.sheets) < 2:
            return layouts

        def by_sheets() -> Parsed:
            if len(table.sheets) > MAX_CATEGORIES:
                raise InputError(f"It has more sheets than the limit of {MAX_CATEGORIES} categories. Remove some.")
            sheets = {name: _cells(read_table([source], replace(options, sheet=name))) for name in table.sheets}
            return Parsed([Code((name,), [quote(row[0].strip()) for row in rows]) for name, rows in sheets.items()])

        is_word_lists = len(table.columns) == 1 and not any(map(_UNNAMED_SHEET.fullmatch, table.sheets))
        best = "sheets" if is_word_lists and not is_header(_cells(table)[0], 0) else next(iter(layouts.readers))
        self._notes += [f'Of its sheets, "{table.options.sheet}" was read.'] * (best != "sheets")
        is_sure = layouts.is_sure and best != "sheets"
        return Layouts.preferring(best, layouts.readers | {"sheets": by_sheets}, is_sure=is_sure)


def read_categories(source: Path | Upload) -> Categories:
    return CodebookFile(source).read().categories


def parse_lines(text: str) -> Reading:
    """One category a line: `name`, or `Parent > Label: seed, two word seed, -rejected term -- a description`."""
    layouts = read_lines(text)
    return _reading(layouts, next(iter(layouts.readers)))


def parse_seeds(text: str) -> list[str]:
    """Terms between commas or on lines of their own. One that holds a comma goes in quotes."""
    return [unquote(term) for term in split_terms(text)]


def format_seeds(seeds: Iterable[str]) -> str:
    return ", ".join(map(quote, seeds))


def write_categories(categories: Categories, form: Form) -> bytes:
    """yaml and dic hold only nesting and seeds: other tools read them, and would count anything else as a term."""
    return _write(codes_of(_each_entry_once(categories) if form == "txt" else categories), form)


def writing_notes(categories: Categories, form: Form) -> list[str]:
    """On the entries that this form can't hold as they are."""
    if form == "txt" and (shared := _shared_entries(categories)):
        return [f"Text gives a term to one category only: {listing(shared)}. Any other format keeps it in each."]
    return liwc.liwc_notes(codes_of(categories)) if form == "dic" else []


def _shared_entries(categories: Categories) -> list[str]:
    holders = Counter(entry for category in categories for entry in category.entries)
    return [entry for entry, count in holders.items() if count > 1]


def _each_entry_once(categories: Categories) -> Categories:
    taken = set(categories.seeds)
    for category in categories:
        if repeated := taken.intersection(category.spare).difference(category.seeds):
            categories = categories.remove_seeds(category.label, repeated)
        taken.update(category.spare)
    return categories


def _reading(layouts: Layouts, layout: str) -> Reading:
    categories, notes = assemble(layouts.readers[layout]())
    return Reading(categories, layout, tuple(notes))


def _open_text(text: str, suffix: str) -> Layouts:
    if suffix in (".yaml", ".yml", ".json"):
        return Layouts.only(quanteda.read_yaml(text.expandtabs(2) if suffix == ".json" else text))
    if suffix == ".dic" or liwc.is_liwc(text):
        return Layouts.only(liwc.read_liwc(text))
    if suffix == ".cat" or tabbed.is_wordstat(text):
        return Layouts.only(tabbed.read_wordstat(text))
    if suffix == ".lc3":
        return Layouts.only(tabbed.read_lexicoder(text))
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("# ")]
    if len(piped := [line.strip() for line in lines if re.fullmatch(r"\s*\|.*\|\s*", line)]) > 2:
        return read_grid([line[1:-1].replace("| ", "|").lstrip().split("|") for line in piped if line.strip("|-: ")])
    is_qualcoder = any(re.match(r"[^\t:]*\w>>\w", line) for line in lines) and not re.search(r"(?m)^[^\t\n]*:", text)
    if is_qualcoder or (len(lines) > 1 and all(re.match(r"[^\s:•*-][^\t:]*\t", line) for line in lines)):
        return read_grid([line.split("\t") for line in lines])
    if len(lines) > 1 and all(re.fullmatch(r"\w[^:：\t>→=(]*[,;|][^:：\t]*", line) for line in lines):
        rows = list(map(split_terms, lines))
        if not any(is_prose(line) or re.search(r" (?:and|or|&|-|–) ", line) for line in lines):
            return read_grid(rows)  # a table that was saved as text
    return read_lines(text)


def _cells(table: Table) -> list[list[str]]:
    limits.CATEGORY_CELLS.check(len(table) * len(table.columns))
    return [list(map(unguard_cell, row)) for row in zip(*map(table.column, table.columns), strict=True)]


def _open_cells(rows: list[list[str]]) -> Layouts:
    """Typed lines may have been pasted into a sheet, or saved as .csv."""
    if all(re.search(r"\w[:：] ?\w", row[0]) for row in rows if any(row)):
        return read_lines("\n".join(", ".join(filter(None, row)) for row in rows))
    is_bulleted = len(rows[0]) == 1 and len({bool(re.match(r"\s*[-•*] ", row[0])) for row in rows if row[0]}) > 1
    return read_lines("\n".join(row[0] for row in rows)) if is_bulleted else read_grid(rows)


def _write(codes: Sequence[Code], form: Form) -> bytes:
    texts = {"txt": write_lines, "dic": liwc.write_liwc, "yaml": quanteda.write_yaml}
    if form in texts:
        return texts[form](codes).encode()
    if form == "csv":
        csv.writer(out := io.StringIO()).writerows(map(partial(map, guard_cell), table_of(codes)))
        return out.getvalue().encode("utf-8-sig")
    return markup.write_refi(codes) if form == "qdc" else _workbook(table_of(codes))


def _workbook(rows: list[list[str]]) -> bytes:
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Codebook")
        sheet.set_column(0, len(rows[0]) - 1, 32)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        for number, at, cell in ((n, at, cell) for n, row in enumerate(rows) for at, cell in enumerate(row) if cell):
            sheet.write_string(number, at, cell if unguard_cell(cell) == cell else guard_cell(cell))
    return out.getvalue()
