"""Redraws maps with UMAP on a thread of its own, so that training never waits for one."""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock, Thread

from catelab.analysis.maps.mapper import Mapper
from catelab.analysis.maps.projection import Frame, umap_frame
from catelab.errors import InputError
from catelab.training.model import Model

WAITING_BYTES = 300e6
"""A waiting map holds its model. Past this, the oldest stay as PCA drew them."""

_POLL_SECONDS = 0.2


@dataclass(frozen=True, eq=False)
class Request:
    owner: object
    frame: Frame  # as PCA drew it
    model: Callable[[], Model]
    previous: Callable[[], Frame | None]
    deliver: Callable[[Frame], None]
    held_bytes: int = 0


class Maps:
    def __init__(self, mapper: Mapper) -> None:
        self.mapper = mapper
        self._lock = Lock()
        self._waiting: deque[Request] = deque()
        self._current: Request | None = None
        self._thread: Thread | None = None

    def request(self, request: Request) -> None:
        if not self.mapper.alive:
            return
        with self._lock:
            self._waiting.append(request)
            while len(self._waiting) > 1 and sum(each.held_bytes for each in self._waiting) > WAITING_BYTES:
                self._waiting.popleft()
            if self._thread is None:
                self._thread = Thread(target=self._serve, daemon=True)
                self._thread.start()

    def pending(self, owner: object) -> bool:
        with self._lock:
            return any(each and each.owner is owner for each in (self._current, *self._waiting))

    def _serve(self) -> None:
        while self.mapper.alive and not self.mapper.ready:
            time.sleep(_POLL_SECONDS)
        while request := self._next():
            try:
                drawn = umap_frame(request.model(), request.frame, request.previous(), self.mapper)
                if drawn is not request.frame:
                    request.deliver(drawn)
            except InputError:
                continue  # its round or project has gone meanwhile
            except Exception:  # the PCA map stays, and later requests are still served
                logging.getLogger(__name__).exception("A map could not be drawn")

    def _next(self) -> Request | None:
        with self._lock:
            self._current = self._waiting.popleft() if self._waiting else None
            if self._current is None:
                self._thread = None
            return self._current
