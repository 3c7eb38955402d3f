"""Two rounds of a project side by side. Each part is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from catelab.analysis.coding.shares import count_shares
from catelab.analysis.comparison import Course, aligned_maps, course_of, shared_points
from catelab.analysis.maps.mapper import Mapper
from catelab.analysis.maps.projection import Frame, Layout, layouts
from catelab.analysis.separation import Separation
from catelab.analysis.terms.lists import TermList, term_lists
from catelab.coder.codes import Coding
from catelab.figures.side_by_side import Side, in_training, side_by_side
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.running import replay
from catelab.project.storage.state import Round
from catelab.project.views.maps import Maps
from catelab.project.views.results import Results
from catelab.training.model import Model

T = TypeVar("T")


def fair_baseline(project: Project, own: Round, model: str) -> Round | None:
    """The stored round of another model, if it had the text, categories and settings that `own` had."""
    other = project.state.comparison(own.set_name, model)
    wanted = own.text, own.draft.categories, replace(own.settings, model=model)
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
    """A round and its baseline, or the rounds of two category sets."""

    project: Project
    rounds: tuple[Round, Round]
    every_iteration: bool = True
    progress: Progress = silent

    @property
    def of_sets(self) -> bool:
        return self.rounds[0].set_name != self.rounds[1].set_name

    @property
    def names(self) -> list[str]:
        return [round.set_name if self.of_sets else round.plan.method.title for round in self.rounds]

    def shown(self, projection: str = "PCA", count: int = 10, mapper: Mapper | None = None) -> dict[str, Any]:
        """What comparison.js shows. Until the mapper is ready, PCA stands in for UMAP."""
        layout = layouts(mapper).get(projection)
        courses, films = self._courses(), self._films(projection if layout else "PCA", layout)
        lists = self._lists(count)
        codings, strictness = self._codings(), self.project.codes.strictness
        sides = [
            Side(
                self.names[at],
                round.draft.colours,
                lists[at],
                dict(zip(courses[at].iterations, films[at], strict=True)),
                dict(zip(courses[at].iterations, courses[at].separations, strict=True)),
                _shares(codings[at], strictness),
            )
            for at, round in enumerate(self.rounds)
        ]
        agreement = None if self.of_sets else _agreement(codings, strictness)
        return side_by_side(sides, self._difference(), self._fairness(), agreement)

    def _recall(self, kind: str, key: Hashable, make: Callable[[], T]) -> T:
        return self.project.memory.recall(kind, (self.project.folder, *(r.model for r in self.rounds), key), make)

    def _models(self) -> list[Model]:
        return [self.project.rounds.model(round) for round in self.rounds]

    def _lists(self, count: int) -> list[dict[str, list[TermList]]]:
        def of(model: Model) -> dict[str, list[TermList]]:
            return {"cosine": term_lists(model, count, "similarity"), "ranking": term_lists(model, count)}

        return self._recall("listed words", count, lambda: list(map(of, self._models())))

    def _difference(self) -> str:
        if self.of_sets:
            return "The same text, under two sets of category names."
        return " ".join(f"{round.plan.method.title} {round.plan.method.summary}." for round in self.rounds)

    def _courses(self) -> list[Course]:
        def follow() -> list[Course]:
            self.progress("Choosing the words for the maps", 0)
            sides = enumerate(shared_points(*self._models()))
            return [course_of(points, self._iterations(at), self._measured(at)) for at, points in sides]

        return self._recall("courses", self.every_iteration, follow)

    def _iterations(self, side: int) -> Iterator[Model]:
        round, done = self.rounds[side], 0

        def report(*_: object) -> None:
            """Also from within a pass that is repeated, so that Stop ends the work."""
            share = (side + done / (round.iteration + 1)) / 2
            self.progress(f"Following {self.names[side]} through its iterations", share)

        for model in replay.iterations(self.project, round, report) if self.every_iteration else [self._models()[side]]:
            done = model.iteration
            report()
            yield model

    def _measured(self, side: int) -> dict[int, Separation]:
        """What the snapshots hold, unless an earlier release measured it in another way than the other side's."""
        round = self.rounds[side]
        snapshots = self.project.rounds.snapshots(round) if not round.upgraded else []
        seeds = {category.label: category.seeds for category in round.draft.categories}
        return {each.iteration: each.separation for each in snapshots if each.seeds == seeds}

    def _films(self, projection: str, layout: Layout | None) -> list[list[Frame]]:
        return self._recall(
            "aligned maps",
            (self.every_iteration, projection),
            lambda: aligned_maps(self._courses(), projection, layout, self.progress),
        )

    def _codings(self) -> list[Coding]:
        return [self.project.codings.own(round, self.progress) for round in self.rounds]

    def _fairness(self) -> str:
        plans = "; ".join(
            f"{name}: {round.plan.warmup + round.iteration} passes, {round.plan.dimensions} dimensions, "
            f"{round.plan.negatives} negatives, subsampling {round.plan.subsample:g}, "
            f"learning rate {round.plan.learning_rate:g}, {'a' if round.plan.pretrained else 'no'} pretrained start"
            for name, round in zip(self.names, self.rounds, strict=True)
        )
        if self.of_sets:
            return f"The same text, projection and ranking. {plans}."
        alike = len({replace(round.plan, model="") for round in self.rounds}) == 1
        own = "" if alike else " Each model has defaults of its own for what you left open."
        return f"The same text, seeds, settings, projection and ranking.{own} {plans}."


def _shares(coding: Coding, strictness: float) -> dict[str, float]:
    overall = count_shares(coding, strictness)
    return dict(zip(overall.labels, np.nan_to_num(overall.shares[0]).tolist(), strict=True))


def _agreement(codings: list[Coding], strictness: float) -> float:
    """Among the rows with words to go by: blanks would agree for free."""
    first, second = (coding.categories(strictness)[codings[0].best >= 0] for coding in codings)
    return float(np.mean(first == second))
