"""Themes and the map of a project's documents, with or without categories."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.codebook.categories import Categories
from catelab.embedding.methods import method_of
from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.findings.maps.mapper import Mapper
from catelab.findings.topics.mean_vectors import mean_vectors
from catelab.findings.topics.themes import THEME_SEEDS, DocumentMap, Theme, find_themes, map_documents, more_like
from catelab.ingest.table import Table
from catelab.progress import Progress, silent
from catelab.project.project import Project
from catelab.project.storage.state import Round


@dataclass(frozen=True)
class Discovery:
    """A round of the current text and pretrained start, by whose vectors documents are compared."""

    project: Project
    round: Round

    @classmethod
    def of(cls, project: Project, set_name: str) -> Discovery | None:
        """JoSE's vectors if there are some, so that themes stay put while categories are made of them and trained."""
        state = project.state
        rounds = filter(None, (state.comparison(set_name, method_of("jose")), state.latest(set_name, finished=True)))
        wanted = state.text, state.settings.pretrained
        return next((cls(project, each) for each in rounds if (each.text, each.plan.pretrained) == wanted), None)

    @property
    def table(self) -> Table:
        return self.project.texts.table(self.round)

    @property
    def model(self) -> Model:
        return self.project.rounds.model(self.round)

    def themes(self, count: int, rows: np.ndarray | None = None, progress: Progress = silent) -> list[Theme]:
        key = self.project.folder, self.round.model, count, None if rows is None else hash(rows.tobytes())
        return self.project.memory.recall("themes", key, lambda: find_themes(self._read(progress), count, rows))

    def more_like(self, row: int, progress: Progress = silent) -> list[tuple[int, float]]:
        key = self.project.folder, self.round.model, "like", row
        return self.project.memory.recall("findings", key, lambda: more_like(self._read(progress), row))

    def map(self, mapper: Mapper | None, rows: np.ndarray | None = None) -> DocumentMap:
        mapper = mapper if mapper and mapper.ready else None
        key = self.project.folder, self.round.model, bool(mapper), None if rows is None else hash(rows.tobytes())
        return self.project.memory.recall("document maps", key, lambda: map_documents(self.model, mapper, rows))

    def _read(self, progress: Progress) -> Model:
        """The model, after the one pass over its documents."""
        self.model.derived(mean_vectors, progress=progress)
        return self.model


def category_of(theme: Theme, categories: Categories) -> str | None:
    """The label of the category that has most of a theme's leading terms as seeds, or that was made of it.

    The theme's own label and seeds don't tell, since they step aside for those that the last round had.
    """
    for category in categories:
        for terms in (theme.terms[:THEME_SEEDS], theme.seeds):
            if 2 * len(set(terms) & set(category.seeds)) > len(terms):
                return category.label
    return None


def with_theme(categories: Categories, theme: Theme) -> Categories:
    """Add a theme as a category, without the seeds that another has taken since the theme was found."""
    if not (seeds := [seed for seed in theme.seeds if seed not in categories.seeds]):
        raise InputError("This theme has no words that aren't seeds already. Add a category for it by name instead.")
    return categories.add(theme.label, seeds)


def theme_of_rows(themes: list[Theme], n_rows: int) -> np.ndarray:
    labels = np.full(n_rows, "", object)
    for theme in themes:
        labels[theme.rows] = theme.label
    return labels
