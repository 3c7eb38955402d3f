"""The larger things on a screen. The browser is sent only those that it doesn't hold."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import Any

Parts = dict[str, tuple[Hashable, Callable[[], object]]]
"""By name: what it follows from, and how to make it."""


def changed_parts(parts: Parts, held: Mapping[str, int]) -> dict[str, Any]:
    versions = {name: hash(key) % 2**48 for name, (key, _) in parts.items()}  # JavaScript's numbers are short
    made = {name: make() for name, (_, make) in parts.items() if held.get(name) != versions[name]}
    return {"versions": versions, "parts": made}
