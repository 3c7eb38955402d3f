"""Two rounds of a project side by side, worked out once."""

from __future__ import annotations

from dataclasses import replace

from catelab.analysis.comparison import Comparison, aligned_maps, compare
from catelab.analysis.maps.mapper import Mapper
from catelab.analysis.maps.projection import Frame
from catelab.project.cache import Recent
from catelab.project.project import Project
from catelab.project.storage.state import Round

_comparisons: Recent[Comparison] = Recent(16)
_maps: Recent[tuple[Frame, Frame]] = Recent(16)


def fair_baseline(project: Project, own: Round, model: str) -> Round | None:
    """The stored round of another model, if it had the text, categories and settings that `own` had."""
    other = project.state.comparison(own.set_name, model)
    wanted = own.text, own.draft.categories, replace(own.settings, model=model)
    return other if other and (other.text, other.draft.categories, other.settings) == wanted else None


class Pair:
    def __init__(self, project: Project, rounds: tuple[Round, Round], rankings: tuple[str, str], count: int) -> None:
        self._key = project.folder, rounds[0].model, rounds[1].model, rankings, count
        self._models = lambda: (project.model(rounds[0]), project.model(rounds[1]))
        self.comparison = _comparisons.get(self._key, lambda: compare(*self._models(), rankings[0], count, rankings[1]))

    def maps(self, mapper: Mapper) -> tuple[Frame, Frame]:
        """By PCA while the mapper isn't ready."""
        ready = mapper if mapper.ready else None
        return _maps.get((self._key, ready), lambda: aligned_maps(*self._models(), self.comparison, ready))
