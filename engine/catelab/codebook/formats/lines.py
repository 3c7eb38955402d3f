"""Typed text: a category a line, with bullets, numbering, indents and descriptions as people write them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from catelab.codebook.categories import as_seed
from catelab.codebook.formats import typed
from catelab.codebook.formats.headings import Role, role_of
from catelab.codebook.formats.outlines import Line, is_title, outline_of
from catelab.codebook.formats.tree import Code, Layouts, Parsed, left_out, refuse_far_too_many
from catelab.codebook.formats.typed import in_quotes, is_prose, is_sentence, split_path, split_terms, unquote
from catelab.errors import InputError
from catelab.ingest.reading import limits

LONGEST_BULLETED_SEED = 3
"""In words. Longer bullets read as categories of their own."""

_CONJUNCTION = re.compile(r"\s(?:and|or|&|und|oder|et|ou|y|e)\s|\(.*,.*\)")


def read_lines(text: str) -> Layouts:
    limits.CATEGORY_LINES.check(text.count("\n"))
    wordy = (line for line in text.splitlines() if line[:1].isalpha() and line.count(" ") > 3)
    refuse_far_too_many({line.partition(":")[0] for line in wordy})
    title, lines = outline_of(text)
    items = [line for line in lines if not line.role]
    nested = [line for line in _leaves(items) if line.depth and not is_sentence(line.text)]
    are_short = 5 * sum(map(_is_short, nested)) >= 4 * len(nested)
    are_seeds = are_short and all(line.is_bare and not _is_numbered_name(line) for line in nested)
    prose = {is_prose(line.rest) for line in items if line.rest}
    read = partial(_parsed, lines)
    readers = {
        "seeds": partial(read, bullets_are_seeds=True, describes=False),
        "descriptions": partial(read, bullets_are_seeds=are_seeds, describes=True),
        "outline": partial(read, bullets_are_seeds=False, describes=None),
        "names": partial(_parsed, _flat(title + lines), bullets_are_seeds=False, describes=None, sentences=False),
    }
    if len(prose) > 1:
        readers["mixed"] = partial(read, bullets_are_seeds=are_seeds, describes=None)
    best = "outline" if not are_seeds else "mixed" if len(prose) > 1 else "descriptions" if any(prose) else "seeds"
    is_plain = not title and not any(prose) and not any(line.depth or is_sentence(line.label) for line in items)
    return Layouts.preferring(best, readers, is_sure=is_plain)


def write_lines(codes: Sequence[Code]) -> str:
    parents, lines = {code.path[:-1] for code in codes}, []
    for code in codes:
        labels = (in_quotes(each) if role_of(each) or is_title(each) else typed.quote_label(each) for each in code.path)
        path = " > ".join(labels)
        is_named = code.path not in parents and list(map(unquote, code.terms)) == [as_seed(code.path[-1])]
        terms = (_never_prose(term) for term in code.terms)
        lines.append(f"{path}: {', '.join(terms)}" if code.terms and not is_named else path)
        lines += [f"    Description: {code.description}"] * bool(code.description)
        lines += [f"    Example: {in_quotes(example)}" for example in code.examples]
    return "".join(f"{line}\n" for line in lines)


def add_field(code: Code, role: Role, text: str) -> None:
    """Give a category what a field or a cell says of it."""
    if role == "description":
        code.describe(text)
    elif role == "examples":
        code.examples += _examples(text)
    elif role == "terms":
        code.terms += split_terms(text)
    elif role == "rejected":
        code.terms += [f"-{term.lstrip('-')}" for term in split_terms(text)]


def _never_prose(term: str) -> str:
    minus = "-" * term.startswith("-")
    return minus + in_quotes(term[len(minus) :]) if is_prose(term) else term


def _examples(text: str) -> Iterator[str]:
    """One a line, or several in quotes."""
    one = rf"{typed.QUOTED}|“[^“”]+”"
    for line in (line.strip().lstrip("•").strip() for line in text.splitlines()):
        is_quoted = re.fullmatch(rf"(?:(?:{one})[\s,;/|.]*+)++", line)
        yield from map(unquote, re.findall(one, line)) if is_quoted else line.split(" | ")


def _flat(lines: Iterable[Line]) -> list[Line]:
    return [replace(line, depth=0) for line in lines if line.style != "#"]


def _leaves(items: Sequence[Line]) -> list[Line]:
    return [line for line, after in pairwise([*items, *items[-1:]]) if after.depth <= line.depth]


def _is_numbered_name(line: Line) -> bool:
    return "decimal" in line.style or (line.style in ("number", "letter", "capital") and line.text[0].isupper())


def _is_short(line: Line) -> bool:
    return all(len(term.split()) <= LONGEST_BULLETED_SEED for term in split_terms(line.text))


def _parsed(lines: list[Line], *, bullets_are_seeds: bool, describes: bool | None, sentences: bool = True) -> Parsed:
    """`describes` says whether what follows a colon is a description; with None, each line's wording decides."""
    items = [line for line in lines if not line.role]
    described = {before.number for before, line in pairwise(lines) if line.role}
    leaves = {line.number for line in _leaves(items)} - described
    codes: list[Code] = []
    owners: list[tuple[Line, Code]] = []
    unused: list[str] = []
    among_names = not all(map(_is_list, items))
    for line in lines:
        if line.role and owners:
            code = owners[-1][1]
            add_field(code, line.role, line.text[len(line.label) :].lstrip()[1:].strip())
            code.path = (*split_path(line.rest), code.path[-1]) if line.role == "parent" else code.path
            unused += [line.label] * (line.role == "unused")
            continue
        above = [owner for owner in owners if owner[0].depth < line.depth]
        is_leaf = line.is_bare and line.number in leaves
        if sentences and owners and line.is_bare and _describes(line, owners[-1][0]):
            add_field(owners[-1][1], "examples" if line.text[0] in '"“' else "description", line.text)
        elif above and is_leaf and (bullets_are_seeds or _is_list(line)):
            above[-1][1].terms += split_terms(line.text)
        elif owners and is_leaf and _is_list(line) and _heads_list(owners[-1][0], line):
            owners[-1][1].terms += split_terms(line.text)
        else:
            codes.append(_code(line, above[-1][1].path if above else (), describes, among_names=among_names))
            owners = [*above, (line, codes[-1])]
    return Parsed(codes, left_out(sorted(set(unused)), "kind of field", "kinds of field"), shares_terms=False)


def _describes(line: Line, owner: Line) -> bool:
    if line.text[0] in '"“':
        return line.depth > owner.depth and len(line.text.split()) > LONGEST_BULLETED_SEED
    is_placed = line.depth > owner.depth or not line.style
    is_described = is_sentence(line.text) or (not line.style and line.depth > owner.depth and is_prose(line.text))
    return is_placed and is_described and not is_sentence(owner.label) and len(split_path(line.text)) == 1


def _is_list(line: Line) -> bool:
    """Whether it is a list of seeds, rather than a name like "Comfort, space and seating"."""
    is_plain = '"' not in line.label and not _CONJUNCTION.search(line.label) and not is_sentence(line.label)
    return is_plain and len(split_terms(line.label)) > 1


def _heads_list(owner: Line, line: Line) -> bool:
    if owner.rest:
        return owner.rest.endswith(",")
    return line.number == owner.number + 1 and (owner.has_colon or owner.text[0].isupper() > line.text[0].isupper())


def _code(line: Line, parents: tuple[str, ...], describes: bool | None, *, among_names: bool) -> Code:
    if not line.label:
        raise InputError(f'Line {line.number} has no label before its colon. Write it as "Label: seed, seed".')
    if line.is_bare and _is_list(line) and not (among_names and line.label[0].isupper()):
        raise InputError(
            f'Line {line.number} is a list without a label: "{line.label[:60]}". Put each category on its own line, '
            'or write "Label: seed, seed" if these are the seeds of one. A name with commas goes in quotes.'
        )
    code = Code((*parents, *split_path(line.label)), description=line.aside)
    is_description = is_prose(line.rest) if describes is None else describes
    add_field(code, "description" if is_description else "terms", line.rest)
    return code
