"""WordStat's .cat and Lexicoder's .lc3, which give a line to each category and each term."""

import re
from itertools import pairwise

from catelab.codebook.formats.tree import Code, Parsed, left_out, nested
from catelab.codebook.formats.typed import indent_of, quote
from catelab.errors import InputError

_WEIGHT = re.compile(r"(?<=\S)\s+\(-?[\d.,]+\)$")
_RULE = re.compile(r"^@\S*\s*\[|\[.*\]|^/.+/$|\w#|##")  # rules, sets of letters, regular expressions, digits


def is_wordstat(text: str) -> bool:
    indented = [line.strip() for line in text.splitlines() if line.startswith("\t") and line.strip()]
    return 2 * sum(bool(_WEIGHT.search(line)) for line in indented) > len(indented)


def read_wordstat(text: str) -> Parsed:
    """Tabs nest. A term has a weight after it, and underscores for spaces."""
    lines = [(indent_of(line), (_WEIGHT.sub("", line.strip()),)) for line in text.splitlines() if line.strip()]
    codes, rules = [], []
    for path, following in pairwise([*nested(lines, step=1), ()]):
        if len(path) == 1 or len(following) > len(path):
            codes.append(Code(path))
        elif _RULE.search(path[-1]):
            rules.append(path[-1])
        else:
            codes.append(Code(path[:-1], [quote(path[-1].replace("_", " "))]))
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
