"""The snapshots of a watched run that are not saved yet. Each is taken while the next iteration trains."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from catelab.analysis.snapshot import Snapshot, take_snapshot
from catelab.project.storage.state import Round
from catelab.training.model import Model

Watcher = Callable[[Round, Model, Snapshot], None]


class Album:
    def __init__(self, watch: Watcher | None, previous: Snapshot | None, beside: ThreadPoolExecutor) -> None:
        self._watch, self._previous, self._beside = watch, previous, beside
        self._unsaved: list[Future[Snapshot]] = []

    def add(self, round: Round, model: Model) -> None:
        if self._watch:
            if self._unsaved:
                self._unsaved[-1].result()  # or quick passes would pile up models
            self._unsaved.append(self._beside.submit(self._show, self._watch, round, model))

    def hand_over(self) -> list[Snapshot]:
        taken, self._unsaved = self._unsaved, []
        return [each.result() for each in taken]

    def _show(self, watch: Watcher, round: Round, model: Model) -> Snapshot:
        self._previous = take_snapshot(model, self._previous)
        watch(round, model, self._previous)
        return self._previous
