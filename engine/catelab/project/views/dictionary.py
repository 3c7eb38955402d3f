"""A category set as a dictionary of the project's text."""

from __future__ import annotations

from pathlib import Path

from catelab.dictionary.counting import general_model
from catelab.dictionary.lookup import Lookup
from catelab.embedding.model import Model
from catelab.export.dictionary import FORMS, appendix_sheet, with_suggestions, write_dictionary
from catelab.export.sheets import Sheet
from catelab.ingest.table import Table
from catelab.project.project import Project
from catelab.project.storage.state import Round


def trained_round(project: Project, round: Round) -> Round | None:
    """The latest of its set, if that is of the same text."""
    latest = project.state.latest(round.set_name, finished=True)
    return latest if latest and latest.model and latest.text == round.text else None


def describing_model(project: Project, round: Round) -> Model:
    """Word vectors for subtopics, quotes and senses."""
    if (trained := trained_round(project, round)) and trained.plan.pretrained == round.plan.pretrained:
        return project.rounds.model(trained)
    corpus, key = project.contents.corpus(round.text), (project.folder, round.text, round.plan.pretrained)
    return project.memory.recall("general models", key, lambda: general_model(corpus, round.plan))


def appendix_of(project: Project, round: Round, other: Table | None = None) -> Sheet:
    """In the round's text, or in another, of which no answer speaks."""
    if other is not None:
        return appendix_sheet(Lookup.of(other), round.draft.categories, {})
    return appendix_sheet(
        project.codings.lookup(round.text), round.draft.categories, project.answers.told(round).answers
    )


def export_dictionary(
    path: Path, project: Project, round: Round, suggestions: int = 0, ranking: str | None = None
) -> list[str]:
    """With so many of each category's listed terms, which nobody has reviewed."""
    categories, notes = round.draft.categories, list[str]()
    if suggestions and (trained := trained_round(project, round)):
        dropped = project.state.set(round.set_name).dropped
        passed = {label: dropped.get(key, ()) for label, key in round.draft.keys.items()}
        categories, notes = with_suggestions(categories, project.rounds.model(trained), suggestions, ranking, passed)
    return notes + write_dictionary(path, categories, lambda: project.codings.lookup(round.text))


def export_codebook(path: Path, project: Project, round: Round) -> list[str]:
    notes = export_dictionary(path, project, round)
    says_more = any(each.description or each.examples or each.rejected for each in round.draft.categories)
    cut = "This format holds only seeds and nesting. For descriptions too, write .xlsx, .csv, .txt or .qdc."
    return [cut] * (says_more and FORMS[path.suffix.lower()] in ("yaml", "dic")) + notes
