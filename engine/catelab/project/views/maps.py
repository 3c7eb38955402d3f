"""A round's word maps in the projection that the user chose, laid out in the background."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from catelab.errors import InputError
from catelab.findings.maps.mapper import Mapper
from catelab.findings.maps.projection import Frame, laid_out, layouts, pca_frame, placed_like
from catelab.findings.snapshot import Snapshot
from catelab.progress import Progress
from catelab.project.project import Project
from catelab.project.running.results import Results


@dataclass(frozen=True)
class Maps:
    project: Project
    results: Results
    method: str
    mapper: Mapper

    def frame(self, snapshot: Snapshot) -> Frame:
        """Until its own layout is ready, its words stand where the last map had them, or else as PCA put them."""
        flat = self._flat(snapshot)
        if made := self.project.memory.peek(self._kind, flat):
            return made
        return placed_like(flat, latest) if (latest := self._latest()) else flat

    def prepare(self, snapshot: Snapshot) -> bool:
        """Have the snapshot's map laid out. Returns whether it is still to come."""
        if self.method not in layouts(self.mapper):
            return self.method == "UMAP" and self.mapper.alive
        return self.project.memory.prepare(self._kind, self._flat(snapshot), partial(self._lay_out, snapshot))

    def _flat(self, snapshot: Snapshot) -> Frame:
        """A snapshot of format 1 or 2 kept no vectors, but the model has those of the last one."""
        frame, results = snapshot.frame, self.results
        if not frame.sketch and frame.method != self.method and snapshot is results.snapshot:
            with suppress(InputError):  # it was pruned, or is damaged
                remake = partial(pca_frame, results.model, frame.points, frame)
                return self.project.memory.recall("flat maps", frame, remake)
        return frame

    def _lay_out(self, snapshot: Snapshot, _: Progress) -> Frame:
        later = (each for each in self.results.snapshots if each.iteration > snapshot.iteration)
        made = (self.project.memory.peek(self._kind, self._flat(each)) for each in later)
        frame = laid_out(self._flat(snapshot), self.method, next(filter(None, made), self._latest()), self.mapper)
        if snapshot is self.results.snapshot and frame.method == self.method:
            self.project.memory.keep("latest maps", self._series, frame)
        return frame

    def _latest(self) -> Frame | None:
        return self.project.memory.peek("latest maps", self._series)

    @property
    def _kind(self) -> str:
        """One of a kind is made at a time, and a baseline's maps must not wait behind the other side's."""
        return f"{self.method} maps of {self.results.round.plan.method.title}"

    @property
    def _series(self) -> tuple[object, ...]:
        return self.project.folder, self.results.round.set_name, self._kind
