"""The user's projects, in the platform's data folder. Folders are named by id, never by what a user typed."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from platformdirs import user_data_path

from catelab.disk import cause_of, patiently, scratch_folder, writing
from catelab.errors import InputError
from catelab.project import archive
from catelab.project.memory import Memory
from catelab.project.project import Project
from catelab.project.storage.store import BACKUP, MANIFEST, Recoverable, Store

HOME = "CATELAB_HOME"
OPENED_PROJECT = "CATELAB_PROJECT"
"""A folder elsewhere that `catelab app PROJECT` was asked to open."""

_ID_LENGTH = 12
_DAMAGED = "Its project.json is damaged or missing. Recover puts back the good copy that was kept."
_DELETED = "deleted"
"""Marks what is left of a deleted project, after a kill or because Windows keeps a file while it is mapped."""


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    changed: float  # seconds since 1970
    rounds: int = 0
    problem: str | None = None  # why it can't be opened
    recoverable: bool = False
    earlier_texts: int = 0


class Library:
    def __init__(self, home: Path | None = None) -> None:
        home = home or Path(os.environ.get(HOME) or user_data_path("catelab", appauthor=False))
        self.folder = home.expanduser().resolve() / "projects"
        self._opened = Path(path).resolve() if (path := os.environ.get(OPENED_PROJECT)) else None
        self._memory = Memory()
        self._projects: dict[Path, Project] = {}

    @property
    def opened_id(self) -> str | None:
        """The project that the command line asked for."""
        return self._id_of(self._opened) if self._opened else None

    def entries(self) -> list[Entry]:
        """Every project, the last changed first."""
        self._sweep()
        ids = {*filter(_is_id, (path.name for path in self.folder.glob("*"))), *filter(None, [self.opened_id])}
        return sorted(filter(None, map(self._entry, ids)), key=lambda entry: -entry.changed)

    def create(self, name: str) -> str:
        """Returns the new project's id."""
        self._make_folder()
        return Project.create(self.folder / _new_id(), name).folder.name

    def open(self, id: str) -> Project:
        folder = self._folder_of(id)
        project = self._projects.get(folder) or self._projects.setdefault(folder, Project(folder, self._memory))
        if project.store.changed() is None:
            raise _unknown()
        project.store.read()
        return project

    def delete(self, id: str) -> None:
        folder = self._folder_of(id)
        if folder.parent != self.folder:
            raise InputError(f"This project is outside the app's own folder. To delete it, remove {folder} yourself.")
        store = Store(folder)
        with store.working(), store.locked():
            for name in (BACKUP, MANIFEST):  # first, so that no half of a project is ever listed
                with suppress(FileNotFoundError):
                    patiently((folder / name).replace, folder / _DELETED)
        self._memory.forget()
        self._sweep()

    def recover(self, id: str) -> None:
        Store(self._folder_of(id)).recover()

    def download(self, id: str, target: Path | IO[bytes], earlier_texts: bool = False) -> None:
        archive.pack(self.open(id), target, earlier_texts)

    def import_(self, source: Path | IO[bytes]) -> str:
        """Add a downloaded project, under a new id."""
        id = _new_id()
        self._make_folder()
        with writing(self.folder), scratch_folder(self.folder) as scratch:
            archive.unpack(source, scratch / id)
            patiently((scratch / id).replace, self.folder / id)
        return id

    def _entry(self, id: str) -> Entry | None:
        store = Store(self._folder_of(id))
        if (changed := store.changed()) is None:  # it is just being made or deleted
            return None
        try:
            state = self.open(id).state
            return Entry(id, state.name, changed, len(state.history()), earlier_texts=len(state.earlier_texts))
        except InputError as error:
            if isinstance(error, Recoverable) and (copy := store.backup()):
                return Entry(id, copy.name, changed, len(copy.history()), _DAMAGED, recoverable=True)
            return Entry(id, "Unreadable project", changed, problem=str(error))

    def _sweep(self) -> None:
        for mark in list(self.folder.glob(f"*/{_DELETED}")):
            with suppress(OSError):
                for part in filter(Path.is_dir, mark.parent.iterdir()):
                    shutil.rmtree(part)
                shutil.rmtree(mark.parent)

    def _make_folder(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Projects can't be kept in {self.folder}. {cause_of(error)} To keep them elsewhere, set the "
                f"environment variable {HOME} to another folder, and start catelab again."
            ) from error

    def _id_of(self, folder: Path) -> str:
        if folder.parent == self.folder and _is_id(folder.name):
            return folder.name
        return hashlib.sha256(os.fsencode(folder)).hexdigest()[:_ID_LENGTH]

    def _folder_of(self, id: str) -> Path:
        if not _is_id(id):
            raise _unknown()
        return self._opened if self._opened and id == self.opened_id else self.folder / id


def _new_id() -> str:
    return uuid.uuid4().hex[:_ID_LENGTH]


def _is_id(text: str) -> bool:
    return bool(re.fullmatch(f"[0-9a-f]{{{_ID_LENGTH}}}", text))


def _unknown() -> InputError:
    return InputError("There is no such project. It may have been deleted; choose one from the list.")
