"""What a page shows of a round, and of an edit that has not been trained yet."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate

from catelab.analysis.snapshot import Snapshot
from catelab.analysis.terms.lists import TermList, term_lists
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.training.loop import begin
from catelab.training.model import Model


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

    def with_steady_maps(self) -> Results:
        """While a UMAP map is being drawn, the one before stands in, or the picture would jump to PCA and back."""

        def steady(before: Snapshot, snapshot: Snapshot) -> Snapshot:
            is_waiting = before.frame.method == "UMAP" != snapshot.frame.method and before.labels == snapshot.labels
            return replace(snapshot, frame=before.frame) if is_waiting else snapshot

        return replace(self, snapshots=tuple(accumulate(self.snapshots, steady)))


def stored_results(project: Project, round: Round) -> Results:
    return Results(round, tuple(project.rounds.snapshots(round)), lambda: project.rounds.model(round))


def preview(project: Project, results: Results, ranking: str | None = None, count: int = 10) -> list[TermList] | None:
    """The lists of the set's current categories in the vectors of these results, without training.

    None if nothing was edited since, or if only training can tell. Raises InputError for a seed that never occurs.
    """
    round, categories = results.round, project.sets.categories(results.round.set_name)
    if not categories or categories == round.draft.categories or round.text != project.texts.current:
        return None

    def edited() -> Model | None:
        warm, corpus = project.contents.warm_up(round.warm_up), project.contents.corpus(round.text)
        return begin(corpus, categories, round.plan, warm, after=results.model) if warm else None

    key = project.folder, round.started, results.snapshot.iteration, categories
    model = project.memory.recall("previews", key, edited)
    return term_lists(model, count, ranking) if model else None
