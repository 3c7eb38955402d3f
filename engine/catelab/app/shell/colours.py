"""The colours of a round's categories, which are the same on every page."""

from __future__ import annotations

from catelab.app.shell.chart import is_dark
from catelab.export.figures.style import Look, look_of
from catelab.project.project import Project
from catelab.project.storage.state import Round


def look_for(project: Project, *rounds: Round) -> Look:
    """Labels that were renamed or deleted since these rounds of one set keep the colours that they had."""
    drafts = *(round.draft for round in rounds), project.state.set(rounds[0].set_name).draft
    return look_of({label: slot for draft in drafts for label, slot in draft.colours.items()}, is_dark())
