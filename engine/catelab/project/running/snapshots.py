"""The snapshots of a watched run that are not saved yet. Each is guided and taken while the next pass trains."""

from __future__ import annotations

from collections.abc import Callable

from catelab.coder.learning import guided
from catelab.coder.lists.specificity import specificities
from catelab.embedding.model import Model
from catelab.findings.snapshot import Snapshot, take_snapshot
from catelab.project.storage.state import Round
from catelab.tasks import Task

Watcher = Callable[[Round, Model, Snapshot], None]


class PendingSnapshots:
    def __init__(self, watch: Watcher | None, previous: Snapshot | None, start: Model) -> None:
        self._watch, self._previous = watch, previous
        self._unsaved: list[Task[Snapshot]] = []
        self._shown = start if watch else None

    def add(self, round: Round, model: Model) -> None:
        if watch := self._watch:
            self.wait()  # or quick passes would pile up models
            self._unsaved.append(Task(lambda _: self._show(watch, round, model)))

    def wait(self) -> None:
        if self._unsaved:
            self._unsaved[-1].result()

    def hand_over(self, model: Model) -> tuple[Model, list[Snapshot]]:
        """The latest model with what it has learned, and the snapshots up to its own."""
        taken, self._unsaved = [each.result() for each in self._unsaved], []
        if taken and self._shown:
            return self._shown, taken
        model = guided(model)
        return model, [take_snapshot(model, self._previous)]

    def _show(self, watch: Watcher, round: Round, model: Model) -> Snapshot:
        if model.plan.method.learns_kappa:
            Task(lambda _: model.derived(specificities))  # the snapshot will find them ready
        self._shown = shown = guided(model, self._shown)
        self._previous = take_snapshot(shown, self._previous)
        watch(round, shown, self._previous)
        return self._previous
