"""Category sets and dictionaries as files: typed lines, a two-column table, YAML and LIWC .dic."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from catelab.errors import InputError
from catelab.text.categories.codebook import Categories, Category, plain
from catelab.text.csv_safety import guard_cell, unguard_cell
from catelab.text.reading import Upload, decode_text, limits, read_table
from catelab.text.reading.sources import Source, naming
from catelab.text.table import ReadOptions

Form = Literal["txt", "csv", "yaml", "dic"]
Entry = tuple[str, Sequence[str]]
"""A label and its terms as typed; a rejected term starts with a minus."""

_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"}
_LABEL_HEADING = re.compile(r"(category|categories|label|name|code|theme|topic)s?([ _](name|label))?")
_TERMS_HEADING = re.compile(r"(seed|term|word|keyword)s?([ _]?(words?|terms?|\d+))?")
_QUOTED = r'"(?:[^"]|"")*"'
_LINE = re.compile(rf"({_QUOTED}(?=\s*(?:[:：\t]|$))|[^:：\t]*)\s*[:：\t]?(.*)")
_SEPARATORS = ",;\t\n，、；،"
_TERM = re.compile(rf"\s*(-?{_QUOTED}(?= *(?:[{_SEPARATORS}]|$))|[^{_SEPARATORS}]+)")
_NEEDS_QUOTES = re.compile(rf'[{_SEPARATORS}:："]|^[-#%*•\ufeff]')
_BULLET = re.compile(r"^[-*•]\s+")


def parse_categories(text: str) -> Categories:
    """One category a line: `name`, or `Label: seed, two word seed, -rejected term`."""
    return _categories(_line_entries(text))


def parse_seeds(text: str) -> list[str]:
    """Terms between commas or on lines of their own. One that holds a comma goes in quotes."""
    return [_unquote(term) for term in _split_terms(text)]


def format_seeds(seeds: Iterable[str]) -> str:
    return ", ".join(map(_quote, seeds))


def read_categories(source: Path | Upload) -> Categories:
    file = Source.of(source)
    with naming(file.name):
        limits.CATEGORY_FILE_BYTES.check(file.size)
        categories = _categories(_table_entries(source) if file.suffix in _TABLE_SUFFIXES else _text_entries(file))
        if not categories:
            raise InputError('There are no categories in it. Write one a line, such as "Price: cost, expensive".')
    return categories


def write_categories(categories: Categories, form: Form) -> bytes:
    """Rejected terms are kept in txt and csv. Other tools read yaml and dic, and would count them as members."""
    if form in ("txt", "csv"):
        return _write(_typed_entries(categories), form)
    return write_dictionary({category.label: category.seeds for category in categories}, form)


def write_dictionary(terms: Mapping[str, Sequence[str]], form: Form) -> bytes:
    if form in ("txt", "csv"):
        terms = {label: [_quote(term) for term in members] for label, members in terms.items()}
    return _write(list(terms.items()), form)


def _categories(entries: Iterable[Entry]) -> Categories:
    """A label may come again, as in a table with a term a row."""
    merged: dict[str, tuple[str, list[str]]] = {}
    for label, terms in entries:
        merged.setdefault(plain(label), (label, []))[1].extend(terms)
    return Categories(
        tuple(
            Category(
                label,
                seeds=tuple(_unquote(term) for term in terms if not term.startswith("-")),
                rejected=tuple(_unquote(term[1:]) for term in terms if term.startswith("-")),
            )
            for label, terms in merged.values()
        )
    )


def _quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


def _split_terms(text: str) -> list[str]:
    return [term.strip() for term in _TERM.findall(text) if term.strip()]


def _text_entries(file: Source) -> Iterable[Entry]:
    text = decode_text(file.read())
    if file.suffix in (".yaml", ".yml", ".json"):
        return _yaml_entries(text)
    if file.suffix == ".dic" or text.split(maxsplit=1)[:1] == ["%"]:
        return _dic_entries(text)
    return _line_entries(text)


def _line_entries(text: str) -> Iterator[Entry]:
    for number, typed in enumerate(text.splitlines(), 1):
        line = _BULLET.sub("", typed.strip())
        if line and not line.startswith("# ") and (match := _LINE.match(line)):
            label, terms = match[1].strip(), _split_terms(match[2])
            if not label:
                raise InputError(f'Line {number} has no label before its colon. Write it as "Label: seed, seed".')
            if not terms and label == _unquote(label) and len(_split_terms(label)) > 1:
                raise InputError(
                    f'Line {number} is a list without a label: "{label[:60]}". Put each category on its own line, '
                    'or write "Label: seed, seed" if these are the seeds of one.'
                )
            yield _unquote(label), terms


def _table_entries(source: Path | Upload) -> Iterator[Entry]:
    table = read_table([source], ReadOptions(header_row=0))
    columns = [cells for cells in map(table.column, table.columns) if any(cells)]
    rows = [[unguard_cell(cell).strip() for cell in row] for row in zip(*columns, strict=True)]
    label_at, term_at = 0, list(range(1, len(columns)))
    for number, row in enumerate(rows[:10]):
        labels = [at for at, cell in enumerate(row) if _LABEL_HEADING.fullmatch(plain(cell))]
        terms = [at for at, cell in enumerate(row) if _TERMS_HEADING.fullmatch(plain(cell))]
        if labels and (terms or number == len(columns) - 1 == 0):
            label_at, rows = labels[0], rows[number + 1 :]
            term_at = terms + [at for at, cell in enumerate(row) if not cell]
            break
    label = ""
    for row in filter(any, rows):
        label = row[label_at] or label  # a merged cell holds its label in the first row only
        yield label, [term for at in term_at for term in _split_terms(row[at])]


def _yaml_entries(text: str) -> Iterator[Entry]:
    import yaml

    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text, yaml.BaseLoader)):
            raise InputError("A term starts with *, which YAML takes for an alias. Put it in quotes.")
        # Nodes, unlike loaded values, keep the seed `no` a word and a repeated label's first terms.
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f'The YAML is not valid{where}. Write each category as "Label: [seed, seed]".') from error

    def entries(node: yaml.Node, path: tuple[str, ...]) -> Iterator[Entry]:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    raise InputError(f"The label at line {key.start_mark.line + 1} is not text. Put it in quotes.")
                yield from entries(value, (*path, key.value))
        elif isinstance(node, yaml.ScalarNode):
            yield (" / ".join(path), _split_terms(node.value)) if path else (node.value, [])
        elif path and all(isinstance(term, yaml.ScalarNode) for term in node.value):
            yield " / ".join(path), [_quote(term.value) for term in node.value]
        else:
            for member in node.value:
                yield from entries(member, path)

    if root is not None:
        yield from entries(root, ())


def _dic_entries(text: str) -> Iterable[Entry]:
    parts = re.split(r"(?m)^[ \t]*%[ \t]*$", "\n".join(text.splitlines()), maxsplit=2)
    if len(parts) != 3:
        raise InputError("A LIWC dictionary lists its categories between two lines of %. Add those lines.")
    entries: dict[str, tuple[str, list[str]]] = {}
    for line in filter(str.strip, parts[1].splitlines()):
        number, _, label = " ".join(line.split()).partition(" ")
        entries[number.lstrip("0")] = (label, [])
    for line in filter(None, map(str.strip, parts[2].splitlines())):
        term, *rest = line.split("\t") if "\t" in line else re.split(r" (?=\d)", line)
        numbers = [number.lstrip("0") for number in " ".join(rest).split()]
        if not numbers or not all(number in entries for number in numbers):
            raise InputError(f'The line "{line[:60]}" needs a term and then category numbers from the top. Correct it.')
        for number in numbers:
            entries[number][1].append(_quote(term))
    return entries.values()


def _typed_entries(categories: Categories) -> list[Entry]:
    return [(c.label, [*map(_quote, c.seeds), *(f"-{_quote(term)}" for term in c.rejected)]) for c in categories]


def _write(entries: Sequence[Entry], form: Form) -> bytes:
    writer = {"txt": _as_lines, "csv": _as_csv, "yaml": _as_yaml, "dic": _as_dic}[form]
    return writer(entries).encode("utf-8-sig" if form == "csv" else "utf-8")


def _as_lines(entries: Sequence[Entry]) -> str:
    return "".join(
        f"{_quote(label)}\n" if list(terms) == [plain(label)] else f"{_quote(label)}: {', '.join(terms)}\n"
        for label, terms in entries
    )


def _as_csv(entries: Sequence[Entry]) -> str:
    rows = [(guard_cell(label), guard_cell(term)) for label, terms in entries for term in terms or [""]]
    out = io.StringIO()
    csv.writer(out).writerows([("category", "term"), *rows])
    return out.getvalue()


def _as_yaml(entries: Sequence[Entry]) -> str:
    import yaml

    terms = {label: list(members) for label, members in entries}
    return yaml.dump(terms, Dumper=yaml.SafeDumper, default_style='"', allow_unicode=True, sort_keys=False)


def _as_dic(entries: Sequence[Entry]) -> str:
    numbers: dict[str, list[str]] = {}
    for number, (_, terms) in enumerate(entries, 1):
        for term in terms:
            numbers.setdefault(term, []).append(str(number))
    labels = [f"{number}\t{label}" for number, (label, _) in enumerate(entries, 1)]
    return "\n".join(["%", *labels, "%", *("\t".join([term, *ids]) for term, ids in numbers.items()), ""])
