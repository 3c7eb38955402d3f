"""The shape of typed text: each line's bullet or number, its parts, and what it is under."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from catelab.codebook.categories import plain
from catelab.codebook.formats.headings import Role, role_of
from catelab.codebook.formats.typed import BULLETS, QUOTED, indent_of, is_prose, is_sentence, split_terms

_MARKERS = {
    "hash": re.compile(r"(#{1,6})\s+"),
    "bullet": re.compile(rf"([{re.escape(BULLETS)}])\s+|([•◦▪●])|(o)\t"),
    "hyphen": re.compile(r"-(?=[^\W\d])"),
    "decimal": re.compile(r"\d+((?:\.\d+)+)[.)]?\s+"),
    "number": re.compile(r"\(?\d{1,4}(?:[.)]\s+|[.)、](?=[^\W\d]))"),
    "letter": re.compile(r"\(?(?:[a-z]|[ivx]{2,4})[.)]\s+"),
    "capital": re.compile(r"\(?(?:[A-Z]|[IVX]{2,4})[.)]\s+"),
    "code": re.compile(r"(\d{1,4})(?:\s*[=–—-]\s+|\s*=|:\s+(?=[A-Z][^,]*$)|\s+)(?=\D)"),
}
_LINE = re.compile(rf"((?:(?:^|(?<=>\s)){QUOTED}(?=\s*(?:[:：\t>]|$))|[^:：\t])*+)([:：\t]?)(.*)")
_ASIDE = re.compile(rf"((?:{QUOTED}|[^\"])*?)\s--\s(.*)")
_DASHED = re.compile(r"([^\"]+?)\s(?:[-–—→]|[-=]>|(=))\s(.+)")
_EMPHASIS = re.compile(r"^(\*\*|__)(?=\w)(.+?)(?<=\S)\1")
_RULE = re.compile(r"[-=_*]{3,}|")  # or an empty line
_TITLE = re.compile(r".*\b(?:code ?book|cod(?:e|ing) (?:frame|scheme|list))\b.*|categories")
_LIST_NAME = re.compile(r"(?:\w+ )?(?:categories|codes|themes|topics)")
_FIELDS = ("description", "examples", "terms", "rejected", "parent", "unused")


@dataclass(frozen=True)
class Line:
    number: int
    indent: int
    style: str  # of its bullet or number; empty without one
    text: str
    label: str
    rest: str  # after the colon
    aside: str  # after two hyphens
    has_colon: bool
    depth: int = 0
    role: Role | None = None  # of a line like "Definition: …", which is about the category above it

    @property
    def is_bare(self) -> bool:
        return not (self.rest or self.aside or self.has_colon)


def outline_of(text: str) -> tuple[list[Line], list[Line]]:
    """The title, if the first line is one, and the other lines."""
    lines = _with_depths(_with_roles(_lines(text)))
    return (lines[:1], _with_depths(lines[1:])) if lines and _has_title(lines) else ([], lines)


def is_title(label: str) -> bool:
    return not label.startswith('"') and bool(_TITLE.fullmatch(plain(label)))


def without_numbering(labels: Sequence[str]) -> list[str]:
    """Labels without their bullets or numbers, if all have one."""
    marked = _marked(labels)
    return [text for _, text in marked] if all(style for style, _ in marked) else list(labels)


def _marked(texts: Sequence[str]) -> list[tuple[str, str]]:
    """Each text's style of marker, and what follows it. "E. coli" and "24 hour service" have none among other lines."""
    found = [next(((name, m) for name in _MARKERS if (m := _MARKERS[name].match(text))), None) for text in texts]
    uses = Counter(each[0] for each in found if each)
    believed = {"hash", "bullet", "number"} | {name for name in uses if uses[name] > 1 and name != "code"}
    if uses["number"] or uses["code"]:
        believed |= {"decimal", "letter"}
    if _are_code_numbers([each[1] for each in found if each and each[0] == "code"]):
        believed.add("code")
    marked = []
    for text, each in zip(texts, found, strict=True):
        if not each or each[0] not in believed or not text[each[1].end() :]:
            marked.append(("", text))
            continue
        name, marker = each
        kind = {"hash": marker[0].strip(), "bullet": marker[0].strip(), "hyphen": "-", "code": "number"}.get(name, name)
        style = "." * (marker[1].count(".") - 1) + kind if name == "decimal" else kind
        marked.append((style, without_numbering([text[marker.end() :]])[0] if name == "hash" else text[marker.end() :]))
    return marked


def _are_code_numbers(markers: Sequence[re.Match[str]]) -> bool:
    """As in "1 Price, 2 Staff, 99 Other" or "10 Price, 20 Staff", but not "1 star, 2 stars"."""
    numbers = [int(marker[1]) for marker in markers]
    names = {marker.string[marker.end() :].lower().rstrip("s") for marker in markers}
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return bool(steps & {1, 10, 100}) and numbers[0] % 10 < 2 and 2 * len(names) > len(markers) + 1


def _lines(text: str) -> list[Line]:
    typed = [(number, line) for number, line in enumerate(text.splitlines(), 1) if not _RULE.fullmatch(line.strip())]
    lines = []
    for (number, raw), (style, marked) in zip(typed, _marked([line.strip() for _, line in typed]), strict=True):
        content = _EMPHASIS.sub(r"\2", marked)
        main, aside = found.groups() if " -- " in content and (found := _ASIDE.fullmatch(content)) else (content, "")
        label, colon, rest = _LINE.findall(main)[0]
        dashed = None if colon else _DASHED.fullmatch(label)
        if dashed and (dashed[2] or is_prose(dashed[3]) or len(split_terms(dashed[3])) > 1):
            label, rest = dashed[1], dashed[3]
        indent = indent_of(raw)
        lines.append(Line(number, indent, style, content, label.strip(), rest.strip(), aside.strip(), bool(colon)))
    return _with_blocks(_without_comments(lines))


def _without_comments(lines: list[Line]) -> list[Line]:
    """A line after "# " is a comment, unless several head lists of bare bullets, as in Markdown."""
    heads = [after.style[:1] in tuple(BULLETS) and after.is_bare for one, after in pairwise(lines) if one.style == "#"]
    return lines if len(heads) > 1 and all(heads) else [line for line in lines if line.style != "#"]


def _with_blocks(lines: list[Line]) -> list[Line]:
    """Indent what is evidently under a line: what follows its colon, or the lower-case rest of its paragraph."""
    blocks = [[line for _, line in run] for _, run in groupby(enumerate(lines), lambda pair: pair[1].number - pair[0])]

    heads = [at for at, line in enumerate(lines) if line.has_colon and not line.rest]
    if len(heads) > 1 and heads[0] == 0:
        blocks = [lines[start:end] for start, end in pairwise([*heads, len(lines)])]

    def is_headed(head: Line, *body: Line) -> bool:
        is_flush = all(not line.style and line.indent == head.indent and line.is_bare for line in body)
        is_lower = head.text[0].isupper() and not any(line.text[0].isupper() for line in body)
        return bool(body) and is_flush and not head.rest and (head.has_colon or is_lower)

    if len(blocks) < 2 or not all(is_headed(*block) for block in blocks):
        return lines
    return [replace(line, indent=line.indent + 4 * bool(at)) for block in blocks for at, line in enumerate(block)]


def _with_roles(lines: list[Line]) -> list[Line]:
    """A category may be called "Description", so such a line is a field only if it is indented, or one of several."""
    roles = [role_of(line.label) if line.has_colon and line.rest else None for line in lines]
    uses = Counter(plain(line.label) for line, role in zip(lines, roles, strict=True) if role)
    has_fields = any(role in _FIELDS for role in roles)
    result: list[Line] = []
    owner = None
    for line, role in zip(lines, roles, strict=True):
        repeats = uses[plain(line.label)] > 1
        is_under = owner and (line.indent >= owner.indent + 2 or (line.style and line.style != owner.style))
        is_field = role in _FIELDS and (is_under or (role != "unused" and (repeats or is_sentence(line.rest))))
        goes_on = role in _FIELDS and result and result[-1].role and line.indent == result[-1].indent
        if owner and (is_field or goes_on):
            result.append(replace(line, role=role))
        else:
            is_named = role == "label" and repeats and has_fields  # "Code: Price"
            owner = replace(line, text=line.rest, label=line.rest, rest="", has_colon=False) if is_named else line
            result.append(owner)
    return result


def _with_depths(lines: list[Line]) -> list[Line]:
    open_lines: list[Line] = []
    result = []
    for line in lines:
        if not line.role:
            same = (at for at, above in enumerate(open_lines) if _is_level_with(line, above))
            del open_lines[next(same, len(open_lines)) :]
            while open_lines and not _is_under(line, open_lines[-1]):
                open_lines.pop()
            open_lines.append(line)
        result.append(replace(line, depth=len(open_lines) - 1))
    return result


def _is_level_with(line: Line, above: Line) -> bool:
    return line.style == above.style and abs(line.indent - above.indent) < 2


def _is_under(line: Line, above: Line) -> bool:
    if above.style.startswith("#"):
        return not line.style.startswith("#") or len(line.style) > len(above.style)
    if abs(line.indent - above.indent) >= 2:
        return line.indent > above.indent
    if not line.style:
        return bool(above.style) and is_sentence(line.text) and line.is_bare
    return not line.style.startswith("#") and (line.is_bare or not above.rest or "decimal" in line.style)


def _has_title(lines: list[Line]) -> bool:
    first, *rest = lines
    if not rest or first.rest or first.style.strip("#") or rest[0].role:
        return False
    is_over_all = all(line.depth for line in rest)
    if _LIST_NAME.fullmatch(plain(first.label)) and is_over_all:
        return True
    return is_title(first.label) and (is_over_all or not rest[0].depth)
