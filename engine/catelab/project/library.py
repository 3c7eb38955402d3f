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
from tempfile import TemporaryDirectory
from typing import IO

from platformdirs import user_data_path

from catelab.errors import InputError
from catelab.project import archive
from catelab.project.memory import Memory
from catelab.project.project import Project
from catelab.project.storage.store import MANIFEST, writing

HOME = "CATELAB_HOME"
OPENED_PROJECT = "CATELAB_PROJECT"
"""A folder elsewhere that `catelab app PROJECT` was asked to open."""

_ID_LENGTH = 12


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    changed: float  # seconds since 1970
    rounds: int = 0
    problem: str | None = None  # why it can't be opened


class Library:
    def __init__(self, home: Path | None = None) -> None:
        home = home or Path(os.environ.get(HOME) or user_data_path("catelab", appauthor=False))
        self.folder = home.expanduser().resolve() / "projects"
        self._opened = Path(path).resolve() if (path := os.environ.get(OPENED_PROJECT)) else None
        self._memory = Memory()

    @property
    def opened_id(self) -> str | None:
        """The project that the command line asked for."""
        return self._id_of(self._opened) if self._opened else None

    def entries(self) -> list[Entry]:
        """Every project, the last changed first."""
        entries = []
        for id in {*filter(_is_id, (path.name for path in self.folder.glob("*"))), *filter(None, [self.opened_id])}:
            with suppress(OSError):  # it is just being made or deleted
                changed = (self._folder_of(id) / MANIFEST).stat().st_mtime
                try:
                    state = self.open(id).state
                    entries.append(Entry(id, state.name, changed, len(state.history())))
                except InputError as error:
                    entries.append(Entry(id, "Unreadable project", changed, problem=str(error)))
        return sorted(entries, key=lambda entry: -entry.changed)

    def create(self, name: str) -> str:
        """Returns the new project's id."""
        self._make_folder()
        return Project.create(self.folder / _new_id(), name).folder.name

    def open(self, id: str) -> Project:
        folder = self._folder_of(id)
        if not (folder / MANIFEST).is_file():
            raise _unknown()
        project = self._memory.recall("projects", folder, lambda: Project(folder, self._memory))
        project.store.read()
        return project

    def delete(self, id: str) -> None:
        folder = self._folder_of(id)
        if folder.parent != self.folder:
            raise InputError(f"This project is outside the app's own folder. To delete it, remove {folder} yourself.")
        store = Project(folder).store
        with store.working(), store.locked():
            (folder / MANIFEST).unlink(missing_ok=True)  # first, so that no half of a project is ever listed
        shutil.rmtree(folder, ignore_errors=True)

    def download(self, id: str, target: Path | IO[bytes]) -> None:
        archive.pack(self.open(id), target)

    def import_(self, source: Path | IO[bytes]) -> str:
        """Add a downloaded project, under a new id."""
        id = _new_id()
        self._make_folder()
        with writing(self.folder), TemporaryDirectory(prefix="importing-", dir=self.folder) as scratch:
            archive.unpack(source, Path(scratch, id))
            Path(scratch, id).replace(self.folder / id)
        return id

    def _make_folder(self) -> None:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(
                f"Projects can't be kept in {self.folder} ({error.strerror}). Set the environment variable {HOME} "
                "to a folder that you may write to, and start catelab again."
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
