"""Two rounds of a project side by side, worked out once."""

from __future__ import annotations

from dataclasses import replace

from catelab.analysis.comparison import aligned_maps, compare
from catelab.analysis.maps.mapper import Mapper
from catelab.analysis.maps.projection import Frame
from catelab.project.project import Project
from catelab.project.storage.state import Round


def fair_baseline(project: Project, own: Round, model: str) -> Round | None:
    """The stored round of another model, if it had the text, categories and settings that `own` had."""
    other = project.state.comparison(own.set_name, model)
    wanted = own.text, own.draft.categories, replace(own.settings, model=model)
    return other if other and (other.text, other.draft.categories, other.settings) == wanted else None


class Pair:
    def __init__(self, project: Project, rounds: tuple[Round, Round], rankings: tuple[str, str], count: int) -> None:
        self._recall = project.memory.recall
        self._key = project.folder, rounds[0].model, rounds[1].model, rankings, count
        self._models = lambda: (project.rounds.model(rounds[0]), project.rounds.model(rounds[1]))
        self.comparison = self._recall(
            "comparisons", self._key, lambda: compare(*self._models(), rankings[0], count, rankings[1])
        )

    def maps(self, mapper: Mapper) -> tuple[Frame, Frame]:
        """By PCA while the mapper isn't ready."""
        ready = mapper if mapper.ready else None
        return self._recall(
            "aligned maps", (self._key, ready), lambda: aligned_maps(*self._models(), self.comparison, ready)
        )
