"""The tone of a project's codes: reading it once, and the user's corrections."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace

from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.findings.profiles.opinions import Opinions
from catelab.findings.profiles.tone import ToneCorrections, checked_tone, opinions_of
from catelab.project.project import Project
from catelab.project.storage.state import Round, State
from catelab.project.storage.store import new_item


def opinions_for(project: Project, model: Model) -> Opinions:
    """With all that the project's models have read before."""
    opinions = opinions_of(model)

    def load() -> Opinions:
        if item := project.state.opinions.get(opinions.readers):
            opinions.load(project.store.path(item))
        return opinions

    return project.memory.recall("opinions", (project.folder, opinions.readers), load)


@contextmanager
def storing(project: Project, opinions: Opinions) -> Iterator[None]:
    """Keep what is read meanwhile, also if the work is stopped. A project of an earlier release stays as it is."""
    before = len(opinions)
    try:
        yield
    finally:
        if len(opinions) > before and not project.store.is_older_format:
            with suppress(InputError), project.store.locked():  # a project that is read-only still has a tone
                project.store.set(opinions={opinions.readers: project.store.put(new_item("opinions"), opinions.save)})


def tone_corrections(project: Project, round: Round) -> ToneCorrections:
    """They are stored by key, so they follow a category through renames and merges."""
    stored, draft = project.state.tones.get(round.text.table, {}), round.draft
    labels = draft.codes(dict(enumerate(stored)))
    told = sorted(((key in draft.merged, at, key) for at, key in enumerate(stored) if at in labels), reverse=True)
    return {(row, labels[at][0]): tone for _, at, key in told for row, tone in stored[key].items()}


def correct_tones(project: Project, round: Round, changes: Mapping[tuple[int, str], str | None]) -> None:
    """Set the tone of rows' codes, by row and label. None takes a correction back."""

    def change(state: State) -> State:
        stored = {key: dict(rows) for key, rows in state.tones.get(round.text.table, {}).items()}
        for (row, label), tone in changes.items():
            key = round.draft.key_of(label)
            for each in (key, *(old for old, into in round.draft.merged.items() if into == key)):
                stored.get(each, {}).pop(row, None)
            if tone is not None:
                stored.setdefault(key, {})[int(row)] = checked_tone(tone)
        return replace(state, tones=state.tones | {round.text.table: stored})

    project.store.update(change)
