"""Work that adds to a result, and that no edit should wait for."""

from __future__ import annotations

import logging
from collections.abc import Callable, Hashable
from threading import Lock, Thread
from typing import Generic, TypeVar

from cachetools import LRUCache

from catelab.errors import InputError
from catelab.progress import Stopped

T = TypeVar("T")
_KEPT = 16


class Errands(Generic[T]):
    """One at a time, on a thread, and once for each key. One that was stopped is done when it is asked for again."""

    def __init__(self) -> None:
        self.busy = False
        self._lock = Lock()
        self._done: LRUCache[Hashable, T | None] = LRUCache(_KEPT)

    def result(self, key: Hashable) -> T | None:
        with self._lock:
            return self._done.get(key)

    def ask(self, key: Hashable, work: Callable[[], T]) -> None:
        with self._lock:
            if key not in self._done and not self.busy:
                self.busy = True
                Thread(target=self._run, args=(key, work), daemon=True).start()

    def _run(self, key: Hashable, work: Callable[[], T]) -> None:
        done: dict[Hashable, T | None] = {key: None}
        try:
            done[key] = work()
        except Stopped:
            done.clear()
        except InputError:
            pass  # its round has gone, or the page that needs this result will say what is wrong
        except Exception:
            logging.getLogger(__name__).exception("An errand failed")
        with self._lock:
            self._done.update(done)
            self.busy = False
