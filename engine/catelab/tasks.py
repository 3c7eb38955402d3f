"""Long work on a thread of its own, which several callers can watch and any of them can stop."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from threading import Lock, Thread
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from catelab.progress import Progress, Stopped

T = TypeVar("T")


class Task(Generic[T]):
    def __init__(self, version: Hashable, work: Callable[[Progress], T]) -> None:
        self.version, self.stage, self.share, self.stopped = version, "", 0.0, False
        self._outcome: Future[T] = Future()
        Thread(target=self._run, args=(work,), daemon=True).start()

    def stop(self) -> None:
        """The work ends at its next report, and `result` then raises Stopped."""
        self.stopped = True

    def ends_within(self, seconds: float) -> bool:
        return bool(wait([self._outcome], seconds).done)

    def result(self) -> T:
        return self._outcome.result()

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self._outcome.set_result(work(self._report))
        except BaseException as error:
            self._outcome.set_exception(error)

    def _report(self, stage: str, share: float) -> None:
        if self.stopped:
            raise Stopped
        self.stage, self.share = stage, share


_latest: WeakValueDictionary[Hashable, Task[Any]] = WeakValueDictionary()
_lock = Lock()


def task_for(purpose: Hashable, version: Hashable, work: Callable[[Progress], T]) -> Task[T]:
    """The task that is doing this already, or else a new one. One that works on another version is stopped."""
    with _lock:
        if (task := _latest.get(purpose)) and not task.ends_within(0):
            if task.version == version and not task.stopped:
                return task
            task.stop()
        task = _latest[purpose] = Task(version, work)
        return task
