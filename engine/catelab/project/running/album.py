"""The snapshots of a watched run that are not saved yet. Each is guided and taken while the next iteration trains."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from catelab.analysis.fitting import guided_with_coder
from catelab.analysis.snapshot import Snapshot, take_snapshot
from catelab.project.storage.state import Round
from catelab.training.model import Model

Watcher = Callable[[Round, Model, Snapshot], None]


class Album:
    def __init__(self, watch: Watcher | None, previous: Snapshot | None, beside: ThreadPoolExecutor) -> None:
        self._watch, self._previous, self._beside = watch, previous, beside
        self._unsaved: list[Future[Snapshot]] = []
        self._shown: Model | None = None

    @property
    def is_watched(self) -> bool:
        return self._watch is not None

    def add(self, round: Round, model: Model) -> None:
        if self._watch:
            if self._unsaved:
                self._unsaved[-1].result()  # or quick passes would pile up models
            self._unsaved.append(self._beside.submit(self._show, self._watch, round, model))

    def hand_over(self, model: Model) -> tuple[Model, list[Snapshot]]:
        """The latest model with its pull, and the snapshots up to its own."""
        taken, self._unsaved = [each.result() for each in self._unsaved], []
        if taken and self._shown:
            model, self._shown = self._shown, None
            return model, taken
        model = guided_with_coder(model)
        return model, [take_snapshot(model)]

    def _show(self, watch: Watcher, round: Round, model: Model) -> Snapshot:
        self._shown = model = guided_with_coder(model)
        self._previous = take_snapshot(model, self._previous)
        watch(round, model, self._previous)
        return self._previous
