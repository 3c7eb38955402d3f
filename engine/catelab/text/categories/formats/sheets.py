"""Tables: by their headings if they have any, and else by their shape."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from catelab.text.categories.codebook import label_key
from catelab.text.categories.formats.codes import Code, Layouts, Parsed
from catelab.text.categories.formats.headed import NUMBER, Grid, by_headings, is_header, is_numeric, levels_in, paths_in
from catelab.text.categories.formats.headings import Role, role_of
from catelab.text.categories.formats.lines import add_field
from catelab.text.categories.formats.outlines import without_numbering
from catelab.text.categories.formats.typed import in_quotes, is_prose, quote, split_path, split_terms

_TITLE_ROWS = 10
_NO = frozenset(("", "0", "0.0", "false", "no", "n", "-"))
_TICK = re.compile(r"x|✓|✔|true|yes|y|[1-9]\d*(?:\.0)?", re.IGNORECASE)


def read_grid(cells: Sequence[Sequence[str]]) -> Layouts:
    """A cell's leading spaces are its indent."""
    grid = _trimmed(cells)
    if not grid:
        return Layouts.only(Parsed([]))
    rows = [[cell.strip() for cell in row] for row in grid]
    start = next((at for at, row in enumerate(rows[:_TITLE_ROWS]) if is_header(row, at)), None)
    body = _without_numbers(rows if start is None else rows[start + 1 :])
    readers: dict[str, Callable[[], Parsed]] = {
        "seeds": partial(_by_rows, body, "terms"),
        "descriptions": partial(_by_rows, body, "description"),
        "columns": partial(_by_columns, _under_titles(rows)),
        "words": partial(_by_words, body),
        "outline": partial(_by_levels, body),
    }
    if _is_matrix(rows):
        return Layouts.preferring("matrix", readers | {"matrix": partial(_by_ticks, rows)}, is_sure=True)
    if start is None:
        return Layouts.preferring(_likeliest(body), readers, is_sure=len(rows[0]) == 1)
    readers["headings"] = partial(by_headings, rows[start], grid[start + 1 :])
    return Layouts.preferring("headings", readers, is_sure=all(role_of(cell) for cell in rows[start] if cell))


def table_of(codes: Sequence[Code]) -> Grid:
    """A term a row. The columns for parents, descriptions and examples are there only if any category has one."""
    rows = [["category", "term", "parent", "description", "example"]]
    parents = {code.path[:-1] for code in codes}
    is_nested = len(parents) > 1
    for code in codes:
        label, parent = (_literal(label) for label in (code.path[-1], "".join(code.path[-2:-1])))
        columns = [code.terms, [parent], [code.description], [_literal(example) for example in code.examples]]
        for at in range(max(map(len, columns))):
            rows.append([label, *("".join(column[at : at + 1]) for column in columns)])
    kept = [0, 1, *(at for at in (2, 3, 4) if any(row[at] for row in rows[1:]) or (at == 2 and is_nested))]
    return [[row[at] for at in kept] for row in rows]


def _literal(text: str) -> str:
    is_plain = split_path(text) == (text,) and without_numbering([text]) == [text]
    return text if not text or (is_plain and not re.search(r'^[•"“\d]| \| ', text)) else in_quotes(text)


def _trimmed(cells: Sequence[Sequence[str]]) -> Grid:
    width = max(map(len, cells), default=0)
    rows = [[*(cell.rstrip() for cell in row), *[""] * (width - len(row))] for row in cells if any(map(str.strip, row))]
    used = [at for at in range(width) if any(row[at] for row in rows)]
    return [[row[at] for at in used] for row in rows]


def _under_titles(rows: Grid) -> Grid:
    return next((rows[at:] for at, row in enumerate(rows[:_TITLE_ROWS]) if sum(map(bool, row)) > 1), rows)


def _without_numbers(rows: Grid) -> Grid:
    """Without a first column of code numbers, and without the rows of a word list that a last column of 0 denies."""
    if (
        len(rows) > 1
        and len(rows[0]) > 1
        and is_numeric([row[0] for row in rows])
        and not is_numeric([row[1] for row in rows])
    ):
        return [row[1:] for row in rows]
    if rows and len(rows[0]) == 3 and {row[2] for row in rows} == {"0", "1"}:
        return [row[:2] for row in rows if row[2] == "1"]
    return rows


def _likeliest(rows: Grid) -> str:
    first, *others = ([row[at] for row in rows] for at in range(len(rows[0])))
    if not others or len(rows) == 1:
        return "seeds"
    cells = [cell for column in others for cell in column if cell]
    if 2 * sum(map(is_prose, others[0])) >= sum(map(bool, others[0])) > 0:
        return "descriptions"
    if all(others[0]) and (len(others) == 1 or is_numeric(others[1])):
        labels, words = (len(set(map(label_key, column))) for column in (others[0], first))
        if labels < words and all(first) and not any(len(split_terms(cell)) > 1 for cell in others[0]):
            return "words"
    top, below = rows[0], [cell for row in rows[1:] for cell in row if cell]
    if not all(top) or any(len(split_terms(cell)) > 1 for cell in cells):
        return "outline" if all(sum(map(bool, row)) == 1 for row in rows) else "seeds"
    if all(cell[0].isupper() for cell in top) and 2 * sum(cell[0].islower() for cell in first[1:] if cell) > sum(
        map(bool, first[1:])
    ):
        return "columns"
    has_gap = any(not above and cell for column in (first, *others) for above, cell in pairwise(column))
    row_has_gap = any(not left and cell for row in rows for left, cell in pairwise(row))
    is_merged = len(others) == 1 and all(others[0]) and sum(cell[0].isupper() for cell in below) < sum(map(bool, first))
    return "columns" if row_has_gap and not has_gap and not is_merged and len(others) > 1 else "seeds"


def _by_rows(rows: Grid, role: Role) -> Parsed:
    codes: list[Code] = []
    for path, row in zip(paths_in([row[0] for row in rows]), rows, strict=True):
        codes.append(Code(path or (codes[-1].path if codes else ("",))))  # a merged cell has text in its first row only
        for at, cell in enumerate(row[1:]):
            is_list = role == "description" and at and not is_prose(cell)
            add_field(codes[-1], "terms" if is_list else role, cell)
    return Parsed(codes)


def _by_columns(rows: Grid) -> Parsed:
    columns = [list(column) for column in zip(*rows, strict=True)]
    codes = _by_rows(columns, "terms").codes
    if len(rows) > 1 and all(is_prose(cell) for cell in rows[1] if cell):
        codes = _by_rows(columns, "description").codes
    return Parsed(codes)


def _by_words(rows: Grid) -> Parsed:
    return Parsed([
        Code(split_path(label), [quote(row[0])])
        for row in rows
        for cell in row[1:]
        for label in split_terms(cell)
        if row[0] and not NUMBER.fullmatch(label)
    ])  # fmt: skip


def _by_levels(rows: Grid) -> Parsed:
    return Parsed([Code(path) for path in levels_in(rows) if path])


def _is_matrix(rows: Grid) -> bool:
    """A term a row and a category a column, with a tick where they meet, as LIWC-22 and many lexicons have it."""
    head, *body = rows
    if len(head) < 3 or len(body) < 2 or not all(head[1:]) or any(role_of(cell) for cell in head[1:]):
        return False
    marks = {cell.lower() for row in body for cell in row[1:]}
    return bool(marks & _NO) and bool(marks - _NO) and all(map(_TICK.fullmatch, marks - _NO))


def _by_ticks(rows: Grid) -> Parsed:
    head, *body = rows
    ticked = ([quote(row[0]) for row in body if row[at].lower() not in _NO] for at in range(1, len(head)))
    return Parsed([Code((label,), terms) for label, terms in zip(head[1:], ticked, strict=True) if terms])
