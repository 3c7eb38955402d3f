"""The earlier iterations of a round that went straight to its last one, or that nobody watched. No pass is repeated."""

from __future__ import annotations

from collections.abc import Iterator

from catelab.coder.learning import earlier_iterations
from catelab.embedding.model import Model
from catelab.findings.snapshot import take_snapshot
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.storage.state import Round


def missing_iterations(round: Round) -> list[int]:
    """Those that `fill_in` would add."""
    return [each for each in range(round.iteration) if each not in round.snapshots] if _can_replay(round) else []


def iterations(project: Project, round: Round, progress: Progress = silent) -> Iterator[Model]:
    """The round's model from iteration 0 on, or only at its last if the others can't be made again."""
    model = project.rounds.model(round)
    for earlier in earlier_iterations(model) if _can_replay(round) else ():
        progress(f"Iteration {earlier.iteration}", earlier.iteration / model.iteration)
        yield earlier
    yield model


def fill_in(project: Project, round: Round, progress: Progress = silent) -> None:
    """Store the missing snapshots, one by one. `progress` may raise to stop, and what is stored by then stays."""
    round = project.state.round(round.number)
    if missing := missing_iterations(round):
        last = project.rounds.snapshot(round)
        for model in iterations(project, round, progress):
            if model.iteration in missing:
                project.contents.add_snapshot(round.number, take_snapshot(model, last))
            if model.iteration == missing[-1]:
                break


def _can_replay(round: Round) -> bool:
    """Passes that saw the seeds are part of what was learned, and an earlier release learned in another way."""
    is_stored = round.model and round.draft.categories
    return bool(is_stored) and not round.upgraded and not round.plan.passes_see_seeds
