"""Tables whose headings say what each column holds, as people and coding tools write them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, pairwise

from catelab.codebook.categories import MAX_DEPTH, label_key
from catelab.codebook.formats.headings import Role, is_broad, is_telling, role_of
from catelab.codebook.formats.lines import add_field
from catelab.codebook.formats.outlines import without_numbering
from catelab.codebook.formats.tree import Code, Parsed, Path, left_out, nested
from catelab.codebook.formats.typed import indent_of, is_prose, quote, split_path, unquote
from catelab.errors import InputError
from catelab.ingest.table import listing

Grid = list[list[str]]

NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)*\.?%?")
_ROOTS = re.compile(r"(?:Nodes|Codes|Knoten)\\\\")  # NVivo starts each path with its folder
_TOTALS = ("code system", "codesystem")  # MAXQDA's row for the whole


def is_header(row: list[str], at: int) -> bool:
    filled = list(filter(None, row))
    roles = [role for cell in filled if (role := role_of(cell))]
    if not {"label", "child", "terms"} & set(roles):
        return False
    if len(row) == 1:
        return not at and roles == ["label"]
    if len(set(roles)) > 1 or roles == ["label"] * 2:
        return 2 * len(roles) >= len(filled) and (not at or "label" in roles)
    return not at and len(filled) <= 2 and is_telling(filled[0]) and (len(filled) == 2 or roles == ["label"])


def by_headings(header: list[str], grid: Grid, blanks: str | None = None) -> Parsed:
    """`blanks` is "filled" if a blank parent is the one above, and "unfilled" if it is none."""
    grid = [row for row in grid if label_key(row[0]) not in _TOTALS or label_key(header[0]) not in _TOTALS]
    rows = [[cell.strip() for cell in row] for row in grid]
    columns = [[row[at] for row in rows] for at in range(len(header))]
    roles = _roles(header, columns)
    levels = [at for level in ("label", "child") for at, role in enumerate(roles) if role == level]
    if not levels:
        raise InputError('No column names the categories. Head one "category".')
    is_level = len(levels) > 1 or "parent" not in roles
    top = levels[0] if is_level else roles.index("parent")
    fills, notes = _blank_parents(header[top], columns[top], columns[levels[-1]], is_level, blanks)
    paths = list(levels_in([[row[at] for at in levels] for row in rows], fills))
    if len(levels) == 1:
        paths = _indented(paths, [row[levels[0]] for row in grid])
    by_role = {role: columns[at] for at, role in reversed(list(enumerate(roles)))}
    if "parent id" in by_role and "id" in by_role:
        by_id = dict(zip(by_role["id"], paths, strict=True))
        paths = _under_parents(paths, [by_id.get(parent, ()) if parent else () for parent in by_role["parent id"]])
    elif "parent" in by_role:
        named = by_role["parent"]
        parents = levels_in([[each] for each in named]) if fills and not is_level else paths_in(named)
        paths = _under_parents(paths, list(parents))
    elif "id" in by_role and any("." in number.rstrip(".") for number in by_role["id"]):
        by_id = {number.rstrip("."): path for number, path in zip(by_role["id"], paths, strict=True)}
        paths = _under_parents(paths, [by_id.get(n.rstrip(".").rpartition(".")[0] or "?", ()) for n in by_role["id"]])

    codes, keys = [], list(map(label_key, header))
    for path, row in zip(paths, rows, strict=True):
        switches = dict(zip(keys, row, strict=True))
        if any(switches[key] == "0" for key in keys if key.endswith(" activated") or key == "association"):
            continue
        codes.append(Code(path or ("",)))
        for role, cell in zip(roles, row, strict=True):
            if role and cell:
                add_field(codes[-1], role, cell)
        if switches.get("whole word") == "0":  # MAXDictio's, where a term may start a word or lie inside one
            start = "" if switches.get("starting letters") == "1" else "*"
            codes[-1].terms = [quote(f"{start}{unquote(term)}*") for term in codes[-1].terms]
    unread = [name for name, role, column in zip(header, roles, columns, strict=True) if not role and any(column)]
    notes += left_out(unread, "column", "columns")
    return Parsed(_atlas_subcodes(codes) if "comment" in keys else codes, notes)


def _blank_parents(
    heading: str, parents: list[str], labels: list[str], is_level: bool, choice: str | None
) -> tuple[bool, list[str]]:
    """Whether a blank stands for the parent above, as under a merged cell, and a note if that is a guess."""
    rows = list(dict.fromkeys(zip(parents, labels, strict=True)))
    named = {name for parent, label in rows if parent for name in (parent, label)}
    blank = [label for parent, label in dropwhile(lambda row: not row[0], rows) if label and label not in named]
    repeats = any(one[0] == other[0] and all(one + other) for one, other in pairwise(rows))
    fills = choice == "filled" if choice else is_level and not repeats
    is_plain = any(parent and not label for parent, label in rows) if is_level else not set(parents).isdisjoint(labels)
    if choice or not blank or (is_plain and fills == is_level):  # parents with rows of their own leave no doubt
        return fills, []
    taken, other = ("the one above", "unfilled") if fills else ("none", "filled")
    remedy = f"If not, choose the other reading (--categories-layout {other})."
    return fills, [f'A blank under "{heading}" was taken to mean {taken}, for {listing(blank, 5)}. {remedy}']


def _roles(header: list[str], columns: Grid) -> list[Role | None]:
    roles = [role_of(name) for name in header]
    names = [at for at, role in enumerate(roles) if role == "label"]
    if len(names) > 1:
        for at in names:
            if is_numeric(columns[at]) or all(re.fullmatch(r"[A-Z\d_.-]*", cell) for cell in columns[at]):
                roles[at] = "id"  # "Code" beside "Label"
        names = [at for at in names if roles[at] == "label"] or names[-1:]
        roles[names[0]] = "label"
        broad = [at for at in names if is_broad(header[at])]
        whole = [at for at in names if any("\\" in cell for cell in columns[at])]
        kept = whole[:1] or (names if broad else names[:1])
        for at in names:
            roles[at] = "unused" if at not in kept else "label" if at in broad or len(kept) == 1 else "child"
    if "label" not in roles and "child" not in roles:
        free = (at for role in ("parent", None, "description") for at, own in enumerate(roles) if own == role)
        for at in [at for at in free if not is_numeric(columns[at])][:1]:
            roles[at] = "label"
    for at, column in enumerate(columns):
        cells = list(filter(None, column))
        if roles[at] is None and not header[at] and at:
            # A heading stands over the unheaded columns after it: more levels, or more terms.
            is_beside = any(map(all, zip(columns[at - 1], column, strict=True)))
            is_level = roles[at - 1] in ("label", "child") and not is_beside
            roles[at] = "child" if is_level and (any(header[at:]) or "terms" in roles) else "terms"
        elif roles[at] is None and len(header) == 2 and cells and not is_numeric(column):
            roles[at] = "description" if 2 * sum(map(is_prose, cells)) >= len(cells) else "terms"
    return roles


def _indented(paths: list[Path], cells: list[str]) -> list[Path]:
    """Nesting that is shown by indents, or by numbers such as 1.2."""
    dots = ("".join(re.findall(r"^\d+(?:\.\d+)*", cell)).count(".") for cell in cells)
    indents = (indent_of(cell) + 2 * depth if cell else None for cell, depth in zip(cells, dots, strict=True))
    return list(nested(zip(indents, paths, strict=True), step=2))


def _under_parents(paths: list[Path], parents: list[Path]) -> list[Path]:
    """A parent is named in any row of a category, and may have a row, and a parent, of its own."""
    pairs = list(zip(paths, parents, strict=True))
    parent_of = {label_key(path[0]): parent for path, parent in reversed(pairs) if path and parent}

    def whole(path: Path, parent: Path | None) -> Path:
        if not path or len(path) > MAX_DEPTH:
            return path
        parent = parent or parent_of.get(label_key(path[0]))
        return whole((*parent, *path), None) if parent and label_key(parent[-1]) != label_key(path[0]) else path

    return [whole(path, parent) if path else whole(parent, None) for path, parent in pairs]


def _atlas_subcodes(codes: list[Code]) -> list[Code]:
    """ATLAS.ti writes a subcode as "Category: subcode", and lists the category too."""
    paths = {code.path[-1]: code.path for code in codes}
    parts = [code.path[-1].partition(": ") for code in codes]
    return [
        replace(code, path=(*paths[parent], child)) if child and parent in paths else code
        for code, (parent, _, child) in zip(codes, parts, strict=True)
    ]


def is_numeric(column: Sequence[str]) -> bool:
    return any(column) and all(NUMBER.fullmatch(cell) for cell in column if cell)


def paths_in(labels: Sequence[str]) -> list[Path]:
    filled = iter(without_numbering([label for label in labels if label]))
    return [split_path(_ROOTS.sub("", next(filled))) if label else () for label in labels]


def levels_in(rows: Grid, fills: bool = True) -> Iterator[Path]:
    """Each column is a level. With `fills`, an empty cell before a full one stands for the cell above it."""
    above: list[Path] = []
    for row in zip(*map(paths_in, zip(*rows, strict=True)), strict=True):
        if filled := [at for at, path in enumerate(row) if path]:
            kept = above[: filled[0]] if fills else []
            above = [*kept, *[()] * (filled[0] - len(kept)), *row[filled[0] :]]
        yield tuple(label for path in above for label in path)
