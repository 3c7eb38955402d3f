"""Which category set is due for training, so that results keep up with edits."""

from __future__ import annotations

from catelab.project.project import Project
from catelab.project.running.results import is_outdated, is_untaught, recipe


class Following:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._latest: str | None = None
        self._started: set[str] = set()
        self._dropped: dict[str, object] = {}  # by set, the recipe that failed or was stopped

    def note(self, set_name: str, start: bool) -> bool:
        """Follow this set from now on. Returns whether it has just moved on from what failed or was stopped."""
        self._latest = set_name
        if start:
            self._started.add(set_name)
        has_moved_on = set_name in self._dropped and (start or self._dropped[set_name] != self.recipe(set_name))
        if has_moved_on:
            del self._dropped[set_name]
        return has_moved_on

    def recipe(self, set_name: str) -> object:
        own = self._project.state.sets.get(set_name)
        return own and (recipe(self._project, set_name), own.corrections, own.verdicts)

    def drop(self, set_name: str, tried: object) -> None:
        """This recipe isn't tried again unasked."""
        self._dropped[set_name] = tried

    def due(self) -> str | None:
        """The followed set, if its results are behind. Its first round waits to be started."""
        state, name = self._project.state, self._latest or ""
        if name not in state.sets or not state.set(name).categories or self._dropped.get(name) == self.recipe(name):
            return None
        latest = state.latest(name)
        if latest is None:
            return name if name in self._started else None
        return name if is_outdated(self._project, latest) or is_untaught(self._project, latest) else None
