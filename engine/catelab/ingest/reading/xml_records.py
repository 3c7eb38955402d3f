"""XML: the element that repeats is a row, and its attributes and children are the columns."""

from typing import Any

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.decoding import read_text
from catelab.ingest.reading.header import tabulate_sheet
from catelab.ingest.reading.records import from_records
from catelab.ingest.reading.sources import Source
from catelab.ingest.table import TEXT, ReadOptions, Table, Unit

Element = Any

_SPREADSHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_PARAGRAPHS = {"p", "para", "paragraph"}


def read_xml(source: Source, options: ReadOptions, usual_unit: Unit | None = None) -> Table:
    from lxml import etree

    limits.XML_BYTES.check(source.size)
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(read_text(source, options.encoding).lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"The XML is not valid at line {error.lineno:,}. Correct it, or export it again.") from error
    if root.tag == f"{_SPREADSHEET}Workbook":
        sheets = {each.getparent().get(f"{_SPREADSHEET}Name", ""): each for each in root.iter(f"{_SPREADSHEET}Table")}
        rows = {name: list(map(_cells, sheet.iterchildren("{*}Row"))) for name, sheet in sheets.items()}
        return tabulate_sheet(dict.fromkeys(rows, True), lambda name: (rows[name], len(rows[name])), options)
    if not (records := _records(root)) or ((options.unit or usual_unit) == "file" and not any(map(len, records))):
        return from_records([_value(root)])
    table = from_records(map(_value, records))
    around = ", and what is around them left out" * (sum(map(_size, records)) < _size(root))
    return table.with_notes(f'Each "{_name(records[0].tag)}" element was taken for a row{around}.')


def _records(root: Element) -> list[Element]:
    """The outermost elements of one name that repeat and hold most of the text."""
    whole, level = _size(root), [root]
    while level:
        groups: dict[str, list[Element]] = {}
        for child in (child for parent in level for child in parent.iterchildren("*")):
            groups.setdefault(child.tag, []).append(child)
        level = max(groups.values(), key=lambda group: sum(map(_size, group)), default=[])
        if len(level) > 1:
            return level if 2 * sum(map(_size, level)) >= whole else []
    return []


def _size(element: Element) -> int:
    attributes = sum(len(value) for each in element.iter("*") for value in each.values())
    return attributes + sum(len(text.strip()) for text in element.itertext())


def _value(element: Element, is_record: bool = True) -> Any:
    children = list(element.iterchildren("*"))
    fields: dict[str, Any] = {_name(name): value for name, value in element.items()}
    has_own_text = any((text or "").strip() for text in (element.text, *(child.tail for child in children)))
    if children and all(_name(child.tag) in _PARAGRAPHS for child in children) and not has_own_text:
        text = "\n\n".join("".join(child.itertext()).strip() for child in children)
    elif has_own_text or not (children or fields):
        text = "".join(element.itertext()).strip()
    else:
        members: dict[str, list[Any]] = {}
        for child in children:
            is_named = _name(child.tag) in ("field", "column")  # database dumps write <field name="comment">
            name = (is_named and child.get("name")) or _name(child.tag)
            members.setdefault(name, []).append(_value(child, is_record=False))
        return fields | {name: [*filter(None, [fields.get(name)]), *values] for name, values in members.items()}
    return fields | {TEXT: [*filter(None, [fields.get(TEXT)]), text]} if is_record else text


def _cells(row: Element) -> list[str]:
    """Excel's XML leaves out empty cells, and numbers the next."""
    cells: list[str] = []
    for cell in row.iterchildren(f"{_SPREADSHEET}Cell"):
        place = int(cell.get(f"{_SPREADSHEET}Index", 0))
        limits.COLUMNS.check(place)
        cells += [""] * (place - 1 - len(cells))
        cells.append("".join(text for data in cell.iterchildren("{*}Data") for text in data.itertext()))
    return cells


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]
