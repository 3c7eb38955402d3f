"""A project: text, category sets, settings and the history of rounds, saved at every change."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from catelab.project.memory import Memory
from catelab.project.parts.answers import Answers
from catelab.project.parts.codings import Codings
from catelab.project.parts.inputs import Inputs
from catelab.project.parts.rounds import Rounds
from catelab.project.parts.sets import Sets
from catelab.project.parts.texts import Texts
from catelab.project.storage.contents import Contents
from catelab.project.storage.state import State, checked_name
from catelab.project.storage.store import Store


class Project:
    """A handle on a folder. Every read sees what any tab or process last saved, and every change is atomic."""

    def __init__(self, folder: Path, memory: Memory | None = None) -> None:
        self.folder = folder.expanduser().resolve()
        self.memory = memory or Memory()
        self.store = Store(self.folder)
        self.contents = Contents(self.store, self.memory)
        self.texts = Texts(self.store, self.contents)
        self.sets = Sets(self.store, self.texts)
        self.inputs = Inputs(self.store, self.contents)
        self.rounds = Rounds(self.store, self.contents, self.texts)
        self.answers = Answers(self.store, self.contents)
        self.codings = Codings(self.store, self.contents, self.rounds, self.answers)

    @classmethod
    def open(cls, folder: Path) -> Project:
        project = cls(folder)
        project.store.read()
        return project

    @classmethod
    def create(cls, folder: Path, name: str | None = None) -> Project:
        """Start a project in a new or empty folder, or open the one that is there."""
        project = cls(folder)
        project.store.create(State(project.folder.name if name is None else checked_name(name)))
        return cls.open(folder)

    @property
    def state(self) -> State:
        return self.store.read()

    def rename(self, name: str) -> None:
        self.store.set(name=checked_name(name))

    def choose_for_profiles(self, **changes: Any) -> None:
        """Change some fields of the `Choices` that the profiles and the report follow."""
        self.store.update(lambda state: replace(state, profile_choices=replace(state.profile_choices, **changes)))

    def change_settings(self, **changes: Any) -> None:
        """Change some fields of the training `Settings`. They hold from the next round."""

        def change(state: State) -> State:
            settings = replace(state.settings, **changes)
            return (
                state if settings == state.settings else replace(state.changed_by_user("settings"), settings=settings)
            )

        self.store.update(change)
