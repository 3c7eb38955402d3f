"""What was loaded or worked out lately, so that a click never does it twice."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

KEPT = {
    "tables": 2,
    "corpora": 2,
    "models": 3,
    "trails": 2,
    "passages": 1,
    "meanings": 2,
    "codings": 3,
    "atlases": 4,
    "themes": 8,
    "document maps": 8,
    "findings": 48,
    "snapshots": 100,
    "seed checks": 4800,
}
KEPT_OTHERWISE = 16
"""How many things of each kind are kept. The one that was used longest ago makes room."""


class Memory:
    """A `Library` shares one among its projects and their threads. A project that is opened alone has its own."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._kinds: dict[str, LRUCache[Hashable, Any]] = {}

    def recall(self, kind: str, key: Hashable, make: Callable[[], T]) -> T:
        """`make` runs outside the lock, so that slow work on one thread holds up no other."""
        with self._lock, suppress(KeyError):
            return self._kinds[kind][key]
        return self.keep(kind, key, make())

    def forget(self) -> None:
        with self._lock:
            self._kinds.clear()

    def keep(self, kind: str, key: Hashable, value: T) -> T:
        with self._lock:
            self._kinds.setdefault(kind, LRUCache(KEPT.get(kind, KEPT_OTHERWISE)))[key] = value
        return value
