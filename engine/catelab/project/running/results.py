"""What a page shows of a round, and whether it is still that of the stored categories."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from catelab.embedding.model import Model
from catelab.findings.snapshot import Snapshot
from catelab.project.project import Project
from catelab.project.storage.state import Round


@dataclass(frozen=True, eq=False)
class Results:
    round: Round
    snapshots: tuple[Snapshot, ...]  # never empty
    load_model: Callable[[], Model]

    @property
    def snapshot(self) -> Snapshot:
        return self.snapshots[-1]

    @property
    def model(self) -> Model:
        """Loaded on first use, and then kept among the recent ones."""
        return self.load_model()


def stored_results(project: Project, round: Round) -> Results:
    return Results(round, tuple(project.rounds.snapshots(round)), lambda: project.rounds.model(round))


def is_outdated(project: Project, round: Round) -> bool:
    return recipe(project, round.set_name) != (round.draft.categories, round.text, round.settings)


def is_untaught(project: Project, round: Round) -> bool:
    """Whether its lists and map are behind the analyst's answers. Its codes never are."""
    return round.finished and project.answers.told(round).digest != round.answers


def recipe(project: Project, set_name: str) -> tuple[object, ...]:
    """All that a round of the set would follow from now."""
    state = project.state
    return state.set(set_name).categories, state.text, state.settings
