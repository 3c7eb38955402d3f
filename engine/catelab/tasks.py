"""The one way to run work in the background: a task, which several callers can watch and any of them can stop."""

from __future__ import annotations

import logging
import os
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from catelab.progress import Progress, Stopped

T = TypeVar("T")

# Threads start as they are needed. There is room for so many because tasks wait for one another.
_executor = ThreadPoolExecutor(256, "catelab")
_quitting = threading.Event()
# Python joins an executor's threads before it runs `atexit`, so only this hook can end their work in time.
threading._register_atexit(_quitting.set)  # type: ignore[attr-defined]


def _after_fork() -> None:
    """A forked child has none of the threads that its executor counts on."""
    global _executor  # noqa: PLW0603
    _executor = ThreadPoolExecutor(256, "catelab")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)


def log_failure(what: str) -> None:
    """Call it while handling the error. Once Python is quitting, any work may fail for want of threads."""
    if not _quitting.is_set():
        logging.getLogger(__name__).exception("%s failed", what)


class Task(Generic[T]):
    """It starts at once. `version` says what it works on, for whoever wonders if it is still wanted."""

    def __init__(self, work: Callable[[Progress], T], version: Hashable = None) -> None:
        self.version, self.stage, self.share, self.stopped = version, "", 0.0, False
        try:
            self._future = _executor.submit(work, self._report)
        except RuntimeError:
            if not _quitting.is_set():
                raise
            self._future = Future()
            self._future.set_exception(Stopped())

    def stop(self) -> None:
        """The work ends at its next report, and `result` then raises Stopped."""
        self.stopped = True

    def ends_within(self, seconds: float | None) -> bool:
        return bool(wait([self._future], seconds).done)

    def result(self) -> T:
        return self._future.result()

    def _report(self, stage: str, share: float) -> None:
        if self.stopped or _quitting.is_set():
            raise Stopped
        self.stage, self.share = stage, share


_latest: WeakValueDictionary[Hashable, Task[Any]] = WeakValueDictionary()
_lock = threading.Lock()


def task_for(purpose: Hashable, version: Hashable, work: Callable[[Progress], T]) -> Task[T]:
    """The task that is doing this already, or else a new one. One that works on another version is stopped."""
    with _lock:
        if (task := _latest.get(purpose)) and not task.ends_within(0):
            if task.version == version and not task.stopped:
                return task
            task.stop()
        task = _latest[purpose] = Task(work, version)
        return task
