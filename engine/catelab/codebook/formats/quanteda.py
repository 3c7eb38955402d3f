"""YAML and JSON: quanteda's dictionaries, and codebooks with a record for each category."""

from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from catelab.codebook.formats.headings import role_of
from catelab.codebook.formats.lines import add_field
from catelab.codebook.formats.tree import JOINER, Code, Parsed, Path, seeds_of
from catelab.codebook.formats.typed import is_prose, quote
from catelab.errors import InputError
from catelab.ingest.reading import limits

_OWN_TERMS = "__"  # quanteda's key for the terms of a category that has children too
_CHILDREN = ("children", "subcodes", "subcategories", "codes", "categories", "codebook", "themes")


def read_yaml(text: str) -> Parsed:
    try:
        depth = 0
        limits.CATEGORY_LINES.check(max(text.count("\n"), text.count(",")))
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            limits.JSON_DEPTH.check(depth)
            if isinstance(event, yaml.AliasEvent):
                raise InputError("A term starts with *, which YAML takes for an alias. Put it in quotes.")
        # Nodes, unlike loaded values, keep the seed `no` a word and a repeated label's first terms.
        root = yaml.compose(text, yaml.BaseLoader)
        reader = _Reader()
        codes = list(reader.codes(root, ())) if root else []
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f'The YAML is not valid{where}. Write each category as "Label: [seed, seed]".') from error
    return Parsed(codes, full_labels=not reader.saw_records)


def write_yaml(codes: Sequence[Code]) -> str:
    parents = {code.path[:-1] for code in codes}
    places: dict[Path, dict[str, Any]] = {(): {}}
    for code in codes:
        key = code.path[-1].removeprefix("".join(code.path[-2:-1]) + JOINER) if code.path[1:] else code.path[0]
        if code.path in parents:
            places[code.path] = {_OWN_TERMS: seeds_of(code)} if code.terms else {}
        places[code.path[:-1]][key] = places.get(code.path, seeds_of(code))
    return yaml.dump(places[()], Dumper=yaml.SafeDumper, default_style='"', allow_unicode=True, sort_keys=False)


class _Reader:
    saw_records = False

    def codes(self, node: yaml.Node, path: Path, is_listed: bool = False) -> Iterator[Code]:
        if isinstance(node, yaml.ScalarNode):
            code = Code(path or (node.value,))
            add_field(code, "description" if is_prose(node.value) else "terms", node.value if path else "")
            yield code
        elif isinstance(node, yaml.SequenceNode):
            if path:
                yield Code(path, [quote(each.value) for each in node.value if isinstance(each, yaml.ScalarNode)])
            for member in node.value:
                if not (path and isinstance(member, yaml.ScalarNode)):
                    yield from self.codes(member, path, is_listed=True)
        else:
            yield from self._mapped([(_text(key), value) for key, value in node.value], path, is_listed)

    def _mapped(self, pairs: list[tuple[str, yaml.Node]], path: Path, is_listed: bool) -> Iterator[Code]:
        texts, roles = _texts_by_role(pairs), {role_of(key) for key, _ in pairs}
        is_known = all(role_of(key) or key in _CHILDREN for key, _ in pairs)
        lists = [value for key, value in pairs if key in _CHILDREN and (len(pairs) == 1 or _holds_records(value))]
        if is_listed and texts.get("label") and (is_known or "description" in texts):
            yield from self._record(pairs, (*path, texts["label"]))
        elif path and ("description" in texts or (is_known and {"terms", "examples", "parent"} & roles)):
            yield from self._record(pairs, path)
        elif lists and not path:
            yield from self.codes(lists[0], ())
        else:
            for key, value in pairs:
                yield from self.codes(value, path if key == _OWN_TERMS and path else (*path, key))

    def _record(self, pairs: list[tuple[str, yaml.Node]], path: Path) -> Iterator[Code]:
        self.saw_records = True
        parent = _texts_by_role(pairs).get("parent", "")
        yield (code := Code(path if parent in ("", "null", "~") or path[1:] else (parent, *path)))
        for key, value in pairs:
            role = role_of(key)
            if key in _CHILDREN and isinstance(value, yaml.SequenceNode):
                for child in value.value:
                    is_name = isinstance(child, yaml.ScalarNode)
                    yield from [Code((*code.path, child.value))] if is_name else self.codes(child, code.path, True)
            elif key in _CHILDREN or (not role and not isinstance(value, yaml.ScalarNode)):
                yield from self.codes(value, code.path if key in _CHILDREN else (*code.path, key))
            elif role and isinstance(value, yaml.ScalarNode):
                add_field(code, role, value.value)
            elif role and isinstance(value, yaml.SequenceNode):
                for text in map(_text, value.value):
                    add_field(code, role, quote(text) if role in ("terms", "rejected") else text)


def _texts_by_role(pairs: list[tuple[str, yaml.Node]]) -> dict[str | None, str]:
    return {role_of(key): node.value for key, node in reversed(pairs) if isinstance(node, yaml.ScalarNode)}


def _holds_records(node: yaml.Node) -> bool:
    return isinstance(node, yaml.SequenceNode) and any(isinstance(each, yaml.MappingNode) for each in node.value)


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise InputError(f"The entry at line {node.start_mark.line + 1} is not text. Put it in quotes.")
    return node.value
