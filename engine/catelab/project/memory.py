"""What was loaded or worked out lately, so that a click never does it twice."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from catelab.errors import InputError
from catelab.progress import Progress, Stopped
from catelab.tasks import log_failure, task_for

T = TypeVar("T")

_MISSING = object()
_MOST_SMALL = 64
_MOST_LARGE = 2  # the two sides of a comparison
_LARGE = {
    *("tables", "corpora", "lookups", "seed books", "passages", "opinions"),
    *("models", "taught models", "general models", "advisers", "studies", "courses", "comparisons"),
    *("codings", "exact codings"),
}
"""The kinds that grow with the text, or hold something that does."""


class Memory:
    """A `Library` shares one among its projects and their threads. A project that is opened alone has its own.

    Of each kind it keeps those that were used last.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._kinds: dict[str, LRUCache[Hashable, Any]] = {}

    def recall(self, kind: str, key: Hashable, make: Callable[[], T]) -> T:
        """`make` runs outside the lock, so that slow work on one thread holds up no other."""
        found = self.peek(kind, key, _MISSING)
        return self.keep(kind, key, make()) if found is _MISSING else found

    def peek(self, kind: str, key: Hashable, default: object = None) -> Any:
        with self._lock:
            return self._kinds[kind].get(key, default) if kind in self._kinds else default

    def keep(self, kind: str, key: Hashable, value: T) -> T:
        with self._lock:
            self._kinds.setdefault(kind, LRUCache(_MOST_LARGE if kind in _LARGE else _MOST_SMALL))[key] = value
        return value

    def prepare(self, kind: str, key: Hashable, make: Callable[[Progress], object]) -> bool:
        """Have it made in the background, one of a kind at a time. Returns whether to ask again.

        A failure is kept as None, so that a page which polls doesn't repeat it. Stopped work is tried again.
        """

        def work(progress: Progress) -> None:
            try:
                self.recall(kind, key, lambda: make(progress))
            except Stopped:
                pass
            except Exception as error:
                self.keep(kind, key, None)
                if not isinstance(error, InputError):  # its round has gone, or another page will say what is wrong
                    log_failure(f"Making {kind}")

        if is_missing := self.peek(kind, key, _MISSING) is _MISSING:
            task_for((self, kind), None, work)
        return is_missing

    def drop(self, kind: str, key: Hashable) -> None:
        with self._lock:
            if kind in self._kinds:
                self._kinds[kind].pop(key, None)

    def forget(self) -> None:
        with self._lock:
            self._kinds.clear()
