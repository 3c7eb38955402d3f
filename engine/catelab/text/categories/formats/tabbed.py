"""WordStat's .cat and Lexicoder's .lc3, which give a line to each category and each term."""

from __future__ import annotations

import re

from catelab.errors import InputError
from catelab.text.categories.formats.codes import Code, Parsed, left_out
from catelab.text.categories.formats.typed import quote

_WEIGHTED = re.compile(r"(.*\S)\s+\(-?[\d.,]+\)")
_RULE = re.compile(r"^@\S*\s*\[|\[.*\]|^/.+/$|\w#|##")  # rules, sets of letters, regular expressions, digits


def is_wordstat(text: str) -> bool:
    indented = [line.strip() for line in text.splitlines() if line.startswith("\t") and line.strip()]
    return 2 * sum(bool(_WEIGHTED.fullmatch(line)) for line in indented) > len(indented)


def read_wordstat(text: str) -> Parsed:
    """Tabs nest. A term has a weight after it, and underscores for spaces."""
    lines = [(len(line) - len(line.lstrip("\t ")), line.strip()) for line in text.splitlines() if line.strip()]
    codes, rules = [], []
    above: list[tuple[int, Code]] = []
    for (indent, line), (next_indent, _) in zip(lines, [*lines[1:], (0, "")], strict=False):
        above = [(level, code) for level, code in above if level < indent]
        weighted = _WEIGHTED.fullmatch(line)
        term = weighted[1] if weighted else line
        if not above or next_indent > indent:
            codes.append(Code((*(above[-1][1].path if above else ()), term)))
            above.append((indent, codes[-1]))
        elif _RULE.search(term):
            rules.append(term)
        else:
            above[-1][1].terms.append(quote(term.replace("_", " ")))
    return Parsed(codes, left_out(rules, "rule", "rules"))


def read_lexicoder(text: str) -> Parsed:
    """A line "+Category#colour", and then its terms."""
    codes: list[Code] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        if line.startswith("+"):
            codes.append(Code((line[1:].partition("#")[0],)))
        elif codes:
            codes[-1].terms.append(quote(line))
        elif not line.startswith("#"):
            raise InputError(f'The term "{line[:60]}" comes before any category. Start each category with a +.')
    return Parsed(codes)
