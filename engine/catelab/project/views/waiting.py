"""How long work will take, in words."""

from __future__ import annotations

from catelab.project.project import Project
from catelab.project.running.pacing import duration, estimate

LONG_SECONDS = 20
"""Work that should take longer than this is announced."""


def forecast(project: Project, set_name: str, reruns: int = 0) -> str:
    """What to know before starting a round, or so many reruns of it. Empty if there is nothing."""
    notes, expected = [], estimate(project, set_name, reruns)
    if expected.seconds > LONG_SECONDS:
        notes.append(
            f"Training takes roughly {duration(expected.seconds)} and {expected.bytes / 1e9:.1f} GB of memory."
        )
    plan = project.state.settings.resolve(project.texts.corpus().n_tokens)
    if not plan.repeatable:
        notes.append(f"Training uses {plan.threads} threads, so a run won't repeat exactly. One thread does repeat.")
    return " ".join(notes)
