"""Two rounds of a project side by side. Each part is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from catelab.coder.lists.lists import term_lists
from catelab.embedding.methods import Method
from catelab.embedding.model import Model
from catelab.embedding.warmup import starts_general
from catelab.export.figures.side_by_side import Side, in_training, side_by_side
from catelab.findings.comparison import Course, aligned_maps, course_of, shared_points
from catelab.findings.maps.mapper import Mapper
from catelab.findings.maps.projection import layouts
from catelab.findings.separation import Separation
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.running import replay
from catelab.project.running.results import Results
from catelab.project.storage.state import Round
from catelab.project.views.maps import Maps

T = TypeVar("T")
_OF_SETS = "The same words of the same text gather in other groups, when other names guide them."
_FAIR = "The same text, settings and general word vectors. What you left open takes each method's own default."


def fair_baseline(project: Project, own: Round, method: Method) -> Round | None:
    """The stored round of another method, if it had the text, categories and settings that `own` had."""
    other = project.state.comparison(own.set_name, method)
    wanted = own.text, own.draft.categories, own.settings.of_method(method)
    return other if other and (other.text, other.draft.categories, other.settings) == wanted else None


def so_far(
    project: Project, sides: Mapping[str, Results | None], projection: str, count: int, mapper: Mapper
) -> dict[str, Any]:
    """What comparison.js shows of two sides, by name, from their latest snapshots alone."""
    shown = []
    for name, results in sides.items():
        if results is None:
            shown.append(Side(name, {}))
            continue
        maps, last = Maps(project, results, projection, mapper), results.snapshot
        maps.prepare(last)
        lists = {"cosine": last.lists("similarity", count), "ranking": last.lists(count=count)}
        frames = {last.iteration: maps.frame(last)}
        curve = {each.iteration: each.separation for each in results.snapshots}
        shown.append(Side(name, results.round.draft.colours, lists, frames, curve))
    planned = max((results.round.plan.iterations for results in sides.values() if results), default=0)
    key = count, *((side.name, *side.frames.values()) for side in shown)
    return project.memory.recall("comparisons so far", key, lambda: in_training(shown, planned))


@dataclass(frozen=True)
class Pair:
    """Two methods' rounds of one category set, or the rounds of two sets."""

    project: Project
    rounds: Sequence[Round]
    names: Sequence[str]
    words: tuple[str, ...] = ()  # of the user's choice, for the maps
    every_iteration: bool = True
    progress: Progress = silent

    def shown(self, projection: str = "PCA", count: int = 10, mapper: Mapper | None = None) -> dict[str, Any]:
        """What comparison.js shows. Until the mapper is ready, PCA stands in for UMAP."""
        layout = layouts(mapper).get(projection)
        method, courses = projection if layout else "PCA", self._recall("courses", None, self._courses)
        films = self._recall("aligned maps", method, lambda: aligned_maps(courses, method, layout, self.progress))
        sides = [
            Side(
                name,
                round.draft.colours,
                {"cosine": term_lists(model, count, "similarity"), "ranking": term_lists(model, count)},
                dict(zip(course.iterations, film, strict=True)),
                dict(zip(course.iterations, course.separations, strict=True)),
            )
            for name, round, model, course, film in zip(
                self.names, self.rounds, self._models(), courses, films, strict=True
            )
        ]
        of_sets = self.rounds[0].set_name != self.rounds[1].set_name
        difference = " ".join(f"{round.plan.method.title} {round.plan.method.summary}." for round in self.rounds)
        fairness = " ".join(map(self._training, self.names, self.rounds))
        return side_by_side(sides, of_sets, _OF_SETS if of_sets else difference, f"{_FAIR} {fairness}")

    def _recall(self, kind: str, key: Hashable, make: Callable[[], T]) -> T:
        about = self.project.folder, *(round.model for round in self.rounds), self.words, self.every_iteration
        return self.project.memory.recall(kind, (about, key), make)

    def _models(self) -> list[Model]:
        return [self.project.rounds.model(round) for round in self.rounds]

    def _courses(self) -> list[Course]:
        self.progress("Choosing the words for the maps", 0)
        sides = enumerate(shared_points(self._models(), self.words))
        return [course_of(points, self._iterations(at), self._measured(at)) for at, points in sides]

    def _iterations(self, side: int) -> Iterator[Model]:
        round = self.rounds[side]
        for model in replay.iterations(self.project, round) if self.every_iteration else [self._models()[side]]:
            share = (side + model.iteration / (round.iteration + 1)) / 2
            self.progress(f"Following {self.names[side]} through its iterations", share)
            yield model

    def _measured(self, side: int) -> dict[int, Separation]:
        """What the snapshots hold, unless an earlier release measured it in another way than the other side's."""
        round = self.rounds[side]
        snapshots = self.project.rounds.snapshots(round) if not round.upgraded else []
        seeds = {category.label: category.seeds for category in round.draft.categories}
        return {each.iteration: each.separation for each in snapshots if each.seeds == seeds}

    def _training(self, name: str, round: Round) -> str:
        plan, start = round.plan, "pretrained" if round.plan.pretrained else "random"
        start = "general" if starts_general(self.project.contents.corpus(round.text), plan) else start
        return (
            f"{name}: {plan.warmup + round.iteration} passes from {start} vectors, {plan.dimensions} dimensions, "
            f"{plan.negatives} negatives, subsampling {plan.subsample:g}, learning rate {plan.learning_rate:g}."
        )
