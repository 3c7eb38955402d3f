"""The earlier iterations of a round that went straight to its last one, or that nobody watched."""

from __future__ import annotations

from collections.abc import Iterator

from catelab.analysis.fitting import guided
from catelab.analysis.snapshot import take_snapshot
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.running.album import Watcher
from catelab.project.storage.state import Round
from catelab.training.loop import at_iteration, iterate
from catelab.training.model import Model
from catelab.training.vectors import Vectors

KEPT_BYTES = 400e6
"""A longer trail is not kept in memory, and its passes are repeated when they are wanted."""


def missing_iterations(round: Round) -> list[int]:
    """Those that `fill_in` would add."""
    return [each for each in range(1, round.iteration) if each not in round.snapshots] if _repeats(round) else []


def note_pass(project: Project, round: Round, model: Model) -> None:
    """Keep an iteration's vectors for the rounds that follow a seed edit."""
    size = model.trained.nbytes * round.plan.iterations
    if size <= KEPT_BYTES and not round.plan.passes_see_seeds and not model.finished:
        _trail(project, round)[model.iteration] = model.trained


def iterations(project: Project, round: Round, progress: Progress = silent) -> Iterator[Model]:
    """The round's model from iteration 0 on, or only at its last if the others can't be made again."""
    yield from map(guided, _earlier(project, round, progress))
    yield project.rounds.model(round)


def fill_in(project: Project, round: Round, progress: Progress = silent, watch: Watcher | None = None) -> None:
    """Store the missing snapshots, one by one. `progress` may raise to stop, and what is stored by then stays."""
    round = project.state.round(round.number)
    if missing := missing_iterations(round):
        last = project.rounds.snapshot(round)
        for model in _earlier(project, round, progress):
            if model.iteration in missing:
                snapshot = take_snapshot(shown := guided(model), last)
                project.contents.replace_snapshots(round.number, [snapshot])
                if watch:
                    watch(round, shown, snapshot)


def _earlier(project: Project, round: Round, progress: Progress) -> Iterator[Model]:
    if not _repeats(round) or (warm := project.contents.warm_up(round.warm_up)) is None:
        return
    trail, model = _trail(project, round), at_iteration(project.rounds.model(round), 0, warm.vectors)
    yield model
    for iteration in range(1, round.iteration):
        if iteration in trail:
            progress(f"Iteration {iteration}", iteration / round.iteration)
            model = at_iteration(model, iteration, trail[iteration])
        else:
            model = iterate(model, progress)
            note_pass(project, round, model)
        yield model


def _repeats(round: Round) -> bool:
    """A pass that saw the seeds is not repeated, as they may have changed on the way. In edition 1, all did."""
    return bool(round.model) and round.plan.edition > 1 and not round.plan.passes_see_seeds


def _trail(project: Project, round: Round) -> dict[int, Vectors]:
    return project.memory.recall("trails", (project.folder, round.warm_up), dict)
