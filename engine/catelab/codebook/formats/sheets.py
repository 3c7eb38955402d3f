"""Tables: by their headings if they have any, and else by their shape."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, permutations

from catelab.codebook.categories import label_key
from catelab.codebook.formats.headed import NUMBER, Grid, by_headings, is_header, is_numeric, levels_in, paths_in
from catelab.codebook.formats.headings import Role, role_of
from catelab.codebook.formats.lines import add_field
from catelab.codebook.formats.outlines import without_numbering
from catelab.codebook.formats.tree import Code, Layouts, Parsed, refuse_far_too_many
from catelab.codebook.formats.typed import in_quotes, is_prose, quote, split_path, split_terms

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
    is_sure = start is not None and all(role_of(cell) for cell in rows[start] if cell)
    body, notes = _without_numbers(rows[start + 1 :] if is_sure and start is not None else rows), []
    if start is None and _has_unknown_header(body):
        body, notes = body[1:], [f'The first row, "{", ".join(body[0])}", was taken for headings.']
    readers: dict[str, Callable[..., Parsed]] = {
        "seeds": lambda: Parsed(_by_rows(body, "terms"), notes),
        "descriptions": lambda: Parsed(_by_rows(body, "description"), notes),
        "columns": lambda: Parsed(_by_columns(_under_titles(rows))),
        "words": lambda: Parsed(_by_words(body), notes),
        "outline": lambda: Parsed(_by_levels(body), notes),
    }
    if _is_matrix(rows):
        return Layouts.preferring("matrix", readers | {"matrix": partial(_by_ticks, rows)}, is_sure=True)
    if _is_scored(rows):
        return Layouts.only(_by_sign(rows))
    if start is None:
        return Layouts.preferring(_likeliest(body), readers, is_sure=len(rows[0]) == 1)
    readers["headings"] = partial(by_headings, rows[start], grid[start + 1 :])
    readers |= {layout: partial(readers["headings"], layout) for layout in ("filled", "unfilled")}
    return Layouts.preferring("headings", readers, is_sure=is_sure)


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
    columns = list(zip(*rows, strict=True))
    if len(rows) > 1 and len(columns) > 1 and is_numeric(columns[0]) and _is_mostly(columns[1], _is_capital):
        return [row[1:] for row in rows]
    if len(columns) == 3 and set(columns[2]) == {"0", "1"}:
        return [row[:2] for row in rows if row[2] == "1"]
    return rows


def _is_capital(cell: str) -> bool:
    """True of scripts without capitals too."""
    return cell[0].isalpha() and not cell[0].islower()


def _is_mostly(cells: Sequence[str], test: Callable[[str], bool]) -> bool:
    filled = list(filter(None, cells))
    return 2 * sum(map(test, filled)) > len(filled)


def _has_unknown_header(rows: Grid) -> bool:
    """Two cells with capitals, over a column of lower-case words and one of labels that repeat."""
    if len(rows) < 4 or len(rows[0]) != 2 or not all(cell and cell[0].isupper() for cell in rows[0]):
        return False
    return any(
        all(word.islower() for word in words[1:]) and labels[0] not in labels[1:] and len(set(labels)) < len(labels)
        for labels, words in permutations(zip(*rows, strict=True))
    )


def _likeliest(rows: Grid) -> str:
    top, (first, *others) = rows[0], zip(*rows, strict=True)
    has_capitals = all(cell[:1].isupper() for cell in top)
    if not others or len(rows) == 1:
        return "columns" if has_capitals and len(top) > 2 else "seeds"
    if _is_mostly(others[0], is_prose) or any(">>" in cell for cell in first):  # QualCoder: a path, and its memo
        return "descriptions"
    if not all(top):
        return "outline" if all(sum(map(bool, row)) == 1 for row in rows) else "seeds"
    if any(len(split_terms(cell)) > 1 for column in others for cell in column):
        return "seeds"
    is_pairs = all(first) and all(others[0]) and (len(others) == 1 or is_numeric(others[1]))
    if is_pairs and len(set(map(label_key, others[0]))) < len(set(map(label_key, first))):
        return "words"
    if has_capitals and _is_mostly(first[1:], lambda cell: cell[0].islower()):
        return "columns"
    return "columns" if len(others) > 1 and _has_gap(rows) and not _has_gap([first, *others]) else "seeds"


def _has_gap(lists: Sequence[Sequence[str]]) -> bool:
    return any(not before and cell for cells in lists for before, cell in pairwise(cells))


def _by_rows(rows: Grid, role: Role) -> list[Code]:
    refuse_far_too_many({row[0] for row in rows})
    codes: list[Code] = []
    for path, row in zip(paths_in([row[0] for row in rows]), rows, strict=True):
        codes.append(Code(path or (codes[-1].path if codes else ("",))))  # a merged cell has text in its first row only
        for at, cell in enumerate(row[1:]):
            is_list = role == "description" and at and not is_prose(cell)
            add_field(codes[-1], "terms" if is_list else role, cell)
    return codes


def _by_columns(rows: Grid) -> list[Code]:
    is_described = len(rows) > 1 and _is_mostly(rows[1], is_prose)
    return _by_rows([list(column) for column in zip(*rows, strict=True)], "description" if is_described else "terms")


def _by_words(rows: Grid) -> list[Code]:
    pairs = ((word, label) for word, *cells in rows for cell in cells for label in split_terms(cell))
    return [Code(split_path(label), [quote(word)]) for word, label in pairs if word and not NUMBER.fullmatch(label)]


def _by_levels(rows: Grid) -> list[Code]:
    refuse_far_too_many(set(map(tuple, rows)))
    return [Code(path) for path in levels_in(rows) if path]


def _is_scored(rows: Grid) -> bool:
    """A word and its score a row, as sentiment lexicons have it."""
    scores = [row[1] for row in rows[1:] if len(row) == 2]
    return is_numeric(scores) and any(score.startswith("-") for score in scores)


def _by_sign(rows: Grid) -> Parsed:
    scored = [(word, score) for word, score in rows if NUMBER.fullmatch(score) and score.strip("+-0.,")]
    codes = [Code(("negative" if score[0] == "-" else "positive",), [quote(word)]) for word, score in scored]
    return Parsed(codes, ["Its words are sorted into positive and negative by the sign of their scores."])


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
