"""XML: REFI-QDA codebooks and projects, and the dictionaries of Yoshikoder and Lexicoder 2."""

import re
from collections.abc import Iterator, Sequence
from uuid import NAMESPACE_OID, uuid5

from lxml import etree

from catelab.codebook.formats.headings import Role, role_of
from catelab.codebook.formats.lines import add_field
from catelab.codebook.formats.tree import Code, Parsed, Path
from catelab.codebook.formats.typed import in_quotes, quote
from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.ingest.reading.office import open_package

_REFI = "urn:QDA-XML:codebook:1.0"
_PACKED = re.compile(r"(?i)\.(?:qde|qdc|ykd)$")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_markup(content: bytes) -> Parsed:
    if content.startswith(b"PK"):  # a REFI-QDA project, or a packed Yoshikoder dictionary
        package = open_package(content)
        if not (members := [each for each in package.infolist() if _PACKED.search(each.filename)]):
            raise InputError("It is an archive without a codebook in it. Export the codebook as .qdc, or as a sheet.")
        limits.CATEGORY_FILE_BYTES.check(members[0].file_size)
        content = package.open(members[0]).read(members[0].file_size)
    try:
        root = etree.fromstring(content.lstrip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"The XML is damaged at line {error.lineno}. Export the codebook again.") from error
    if (codes := root.find(".//{*}Codes")) is not None:
        return Parsed(list(_refi_codes(codes, ())))
    if root.find("{*}cnode") is not None:
        # Yoshikoder has all categories under one node, which is named after the dictionary.
        [top, *others] = root.findall("{*}cnode")
        is_wrapper = not others and top.find("{*}cnode") is not None and top.find("{*}pnode") is None
        return Parsed(list(_dictionary_codes(top if is_wrapper else root, ())))
    raise InputError("It is XML, but not a REFI-QDA codebook or a known dictionary. Export it as .qdc, or as a sheet.")


def write_refi(codes: Sequence[Code]) -> bytes:
    """The standard has no place for seeds and examples, so they are lines of the description."""
    root = etree.Element(f"{{{_REFI}}}CodeBook", nsmap={None: _REFI}, origin="catelab")
    elements: dict[Path, etree._Element] = {(): etree.SubElement(root, f"{{{_REFI}}}Codes")}
    parents = {code.path[:-1] for code in codes}
    for code in codes:
        own = {"guid": str(uuid5(NAMESPACE_OID, repr(code.path))), "name": _NOT_IN_XML.sub("", code.path[-1])}
        own["isCodable"] = str(bool(code.terms)).lower()
        elements[code.path] = element = etree.SubElement(elements[code.path[:-1]], f"{{{_REFI}}}Code", own)
        is_named = code.path not in parents and code.terms == [quote(code.path[-1].lower())]
        lines = [
            "Description: " * bool(_field(code.description)) + code.description,
            *[f"Seeds: {', '.join(code.terms)}"] * bool(code.terms and not is_named),
            *(f"Example: {in_quotes(example)}" for example in code.examples),
        ]
        if text := "\n".join(filter(None, lines)):
            etree.SubElement(element, f"{{{_REFI}}}Description").text = _NOT_IN_XML.sub("", text)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _refi_codes(parent: etree._Element, above: Path) -> Iterator[Code]:
    for element in parent.iterfind("{*}Code"):
        code = Code((*above, element.get("name", "")))
        for line in element.findtext("{*}Description", "").splitlines():
            add_field(code, *(_field(line) or ("description", line.strip())))
        yield code
        yield from _refi_codes(element, code.path)


def _field(line: str) -> tuple[Role, str] | None:
    name, colon, text = line.partition(":")
    role = role_of(name) if colon else None
    return (role, text.strip()) if role and role in ("description", "terms", "examples") else None


def _dictionary_codes(parent: etree._Element, above: Path) -> Iterator[Code]:
    for element in parent.iterfind("{*}cnode"):
        terms = [quote(pattern.get("name", "").strip()) for pattern in element.iterfind("{*}pnode")]
        code = Code((*above, element.get("name", "")), terms, element.get("desc", ""))
        yield code
        yield from _dictionary_codes(element, code.path)
