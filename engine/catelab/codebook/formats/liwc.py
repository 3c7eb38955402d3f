"""LIWC's .dic: numbered categories between two lines of %, then a term and its numbers on each line."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from catelab.codebook.categories import MAX_CATEGORIES, plain
from catelab.codebook.formats.tree import Code, Parsed, Path, left_out, nested, seeds_of
from catelab.codebook.formats.typed import indent_of, quote
from catelab.errors import InputError
from catelab.ingest.table import listing

# Entries that count only beside certain words: "kind <of>2/1", "like (02 134)125/464", "(53) like*".
_CONDITION = re.compile(r"<[^<>]*>\d|\([\d ]+\)\d|\d/\d")
_CONDITIONAL_TERM = re.compile(r"\(\w+\) \w|\w \(\w+\)")
_MISREAD_TERM = re.compile(r"\s\d|\(.+\)|<of>")  # "terminal 2" would be "terminal", in category 2


def is_liwc(text: str) -> bool:
    return text.split(maxsplit=1)[:1] == ["%"]


def read_liwc(text: str) -> Parsed:
    parts = re.split(r"(?m)^[ \t]*%[ \t]*$", "\n".join(text.splitlines()), maxsplit=2)
    if len(parts) != 3:
        raise InputError("A LIWC dictionary lists its categories between two lines of %. Add those lines.")
    codes, conditional, undefined = _categories(parts[1]), [], []
    for line in filter(None, map(str.strip, parts[2].splitlines())):
        term, *rest = line.split("\t") if "\t" in line else re.split(r" +(?=\d|<\w+>\d|\([\d ]+\)\d)", line)
        numbers = [number.lstrip("0") for number in " ".join(rest).replace(",", " ").split()]
        if _CONDITION.search(" ".join(rest)) or _CONDITIONAL_TERM.search(term):
            conditional.append(term)
            continue
        undefined += [f"{term} {number}".strip() for number in numbers or [""] if number not in codes]
        for number in codes.keys() & numbers:
            codes[number].terms.append(quote(term))
    if undefined and not any(code.terms for code in codes.values()):
        raise InputError(f'The line "{undefined[0][:60]}" needs a term and then category numbers from the top.')
    if len(codes) <= 2 * MAX_CATEGORIES and not any(code.path[1:] for code in codes.values()):
        _nest_by_terms(list(codes.values()))
    notes = left_out(undefined, "entry without a known category", "entries without a known category")
    return Parsed(list(codes.values()), notes + left_out(conditional, "conditional entry", "conditional entries"))


def liwc_notes(codes: Sequence[Code]) -> list[str]:
    """What `write_liwc` leaves out or changes."""
    terms = [term for code in codes for term in seeds_of(code) if _MISREAD_TERM.search(term)]
    labels = [_label(code.path) for code in codes if _label(code.path) != code.path[-1]]
    notes = left_out(terms, "term", "terms") + [f"labels got an underscore: {listing(labels)}."] * bool(labels)
    return [f"quanteda would misread their numbers or brackets, so {note} YAML keeps them." for note in notes]


def write_liwc(codes: Sequence[Code]) -> str:
    """A child is indented, and its terms count for its parents too."""
    numbers = {code.path: number for number, code in enumerate(codes, 1)}
    entries: dict[str, set[int]] = {}
    for code in codes:
        for term in filterfalse(_MISREAD_TERM.search, seeds_of(code)):
            entries.setdefault(term, set()).update(numbers[code.path[: at + 1]] for at in range(len(code.path)))
    labels = ["\t" * (len(path) - 1) + f"{number}\t{_label(path)}" for path, number in numbers.items()]
    terms = ("\t".join([term, *map(str, sorted(own))]) for term, own in entries.items())
    return "\n".join(["%", *labels, "%", *terms, ""])


def _label(path: Path) -> str:
    """quanteda starts a label after the last number that a space follows."""
    return re.sub(r"(?<=\d)\s+", "_", path[-1])


def _categories(header: str) -> dict[str, Code]:
    lines = {line: " ".join(line.split()).partition(" ") for line in header.splitlines() if line.strip()}
    paths = nested(((indent_of(line), (label,)) for line, (_, _, label) in lines.items()), step=3)  # less only aligns
    return {number.lstrip("0"): Code(path) for (number, _, _), path in zip(lines.values(), paths, strict=True)}


def _nest_by_terms(codes: list[Code]) -> None:
    """Older files show nesting only by listing a child's every term under its parent too."""
    terms = [set(map(plain, code.terms)) for code in codes]
    wider: list[int] = []
    for at in sorted(range(len(codes)), key=lambda at: -len(terms[at])):
        parent = next((other for other in reversed(wider) if terms[at] and terms[at] <= terms[other]), None)
        if parent is not None:
            codes[at].path = (*codes[parent].path, *codes[at].path)
        wider.append(at)
