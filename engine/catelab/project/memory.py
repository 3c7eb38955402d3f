"""What was loaded or worked out lately, so that a click never does it twice."""

from __future__ import annotations

import gc
import sys
from collections import OrderedDict
from collections.abc import Callable, Container, Hashable
from contextlib import suppress
from dataclasses import dataclass
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np

from catelab.errors import InputError
from catelab.progress import Progress, Stopped
from catelab.tasks import log_failure, task_for

T = TypeVar("T")

MOST_BYTES = 1 << 30
_SAMPLE = 50  # of a long collection's members, which stand for the rest


@dataclass
class _Entry:
    value: Any
    size: int = 0
    uses: int = 1
    weighed_at: int = 0  # in uses


class Memory:
    """A `Library` shares one among its projects and their threads. A project that is opened alone has its own.

    What was used longest ago makes room, but never the last of its kind: a model that is larger than the bound would
    otherwise be loaded at every click.
    """

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._most_bytes, self._lock = most_bytes, Lock()
        self._entries: OrderedDict[tuple[str, Hashable], _Entry] = OrderedDict()

    def recall(self, kind: str, key: Hashable, make: Callable[[], T]) -> T:
        """`make` runs outside the lock, so that slow work on one thread holds up no other."""
        with suppress(KeyError):
            return self._use(kind, key)
        return self.keep(kind, key, make())

    def peek(self, kind: str, key: Hashable) -> Any:
        """None if it isn't kept."""
        with suppress(KeyError):
            return self._use(kind, key)

    def keep(self, kind: str, key: Hashable, value: T) -> T:
        with self._lock:
            self._entries[kind, key] = _Entry(value)
            self._entries.move_to_end((kind, key))
            self._make_room()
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

        if is_missing := (kind, key) not in self._entries:
            task_for((self, kind), None, work)
        return is_missing

    def forget(self) -> None:
        with self._lock:
            self._entries.clear()

    def _use(self, kind: str, key: Hashable) -> Any:
        with self._lock:
            self._entries.move_to_end((kind, key))
            entry = self._entries[kind, key]
            entry.uses += 1
            return entry.value

    def _make_room(self) -> None:
        counted = {id(self), *(id(entry.value) for entry in self._entries.values())}
        for entry in self._entries.values():
            if entry.uses >= 2 * entry.weighed_at:  # a model grows as it is used, and most at first
                entry.size, entry.weighed_at = _size_of(entry.value, counted), entry.uses
        if (excess := sum(entry.size for entry in self._entries.values()) - self._most_bytes) > 0:
            latest = {name[0]: name for name in self._entries}
            for name in list(self._entries):
                if excess > 0 and name != latest[name[0]]:
                    excess -= self._entries.pop(name).size


def _size_of(value: object, counted: Container[int]) -> int:
    """Roughly, with all that it holds but what is `counted` elsewhere. An array that is mapped from disk is free."""
    size, seen, waiting = 0.0, set(), [(value, 1.0)]
    while waiting:
        each, stands_for = waiting.pop()
        size += stands_for * sys.getsizeof(each)
        parts = [each.base] if isinstance(each, np.ndarray) else gc.get_referents(each)
        step = 1 + len(parts) // _SAMPLE | 1  # odd, as a mapping's keys and values come by turns
        for part in parts[::step]:
            if not (id(part) in seen or id(part) in counted or isinstance(part, type | ModuleType | FunctionType)):
                seen.add(id(part))
                waiting.append((part, stands_for * step))
    return round(size)
