"""A project's folder. Items are written aside and moved in whole; replacing project.json is the only commit."""

from __future__ import annotations

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from catelab.errors import InputError
from catelab.project.storage.encoding import decode, encode, from_json
from catelab.project.storage.state import Item, State

MANIFEST = "project.json"
ITEMS = "items"
_SCRATCH, _PARTIAL, _EDIT_LOCK, _WORK_LOCK = "scratch", "project.json.partial", "edit.lock", "work.lock"
_EDIT_PATIENCE, _WORK_PATIENCE = 60, 1  # seconds


def new_item(kind: str) -> Item:
    return Item(f"{kind}-{uuid.uuid4().hex[:20]}")


@contextmanager
def writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Could not write to {place} ({error.strerror or error}). Free some disk space, or choose a place that "
            "you may write to. What was saved before is unharmed."
        ) from error


class Store:
    """The operating system holds both locks, so they end with the process however it ends."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._edit_lock = FileLock(folder / _EDIT_LOCK, timeout=_EDIT_PATIENCE)
        self._work_lock = FileLock(folder / _WORK_LOCK, timeout=_WORK_PATIENCE)
        self._last: tuple[bytes, State] | None = None

    def create(self, state: State) -> None:
        """Start a project, unless another process just has."""
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            present = {path.name for path in self.folder.iterdir()}
        if MANIFEST not in present and present - {_EDIT_LOCK, _PARTIAL, ".DS_Store"}:
            raise InputError(f"{self.folder} holds other files and is no catelab project. Name a new or empty folder.")
        with self.locked():
            if not (self.folder / MANIFEST).exists():
                self._commit(state)

    def read(self) -> State:
        try:
            data = (self.folder / MANIFEST).read_bytes()
        except OSError as error:
            raise InputError(
                f"There is no catelab project in {self.folder} ({error.strerror}). "
                "Name a folder that `catelab train` or the app made"
                + (", or unzip a downloaded project first." if self.folder.is_file() else ".")
            ) from error
        last = self._last
        if last is None or last[0] != data:
            last = self._last = data, decode(data, self.folder / MANIFEST)
        return last[1]

    def path(self, item: Item) -> Path:
        return self.folder / ITEMS / item

    def staged(self, item: Item) -> Path:
        return self.folder / _SCRATCH / item

    def stage(self, item: Item, save: Callable[[Path], object]) -> Item:
        """Write an item aside for `update` to take in. Call it while `working`."""
        with writing(self.folder):
            _write_item(self.staged(item), save)
        return item

    def put(self, item: Item, save: Callable[[Path], object]) -> Item:
        """Write a small item in its place. Call it while `locked`, and name it in an `update` before letting go."""
        _write_item(self.path(item), save)
        return item

    def update(self, change: Callable[[State], State]) -> State:
        """Read, change and write as one step. Staged items that the new state names move in, and unnamed ones go."""
        with self.locked():
            state = change(self.read())
            wanted = state.items()
            (self.folder / ITEMS).mkdir(exist_ok=True)
            for staged in (self.folder / _SCRATCH).glob("*"):
                if self._work_lock.is_locked and staged.name in wanted:
                    shutil.rmtree(self.path(Item(staged.name)), ignore_errors=True)  # a damaged one that was made again
                    staged.replace(self.path(Item(staged.name)))
            _sync_folder(self.folder / ITEMS)
            self._commit(state)
            for stored in (self.folder / ITEMS).iterdir():
                if stored.name not in wanted:
                    shutil.rmtree(stored, ignore_errors=True)  # Windows keeps a mapped file until a later sweep
        return state

    def set(self, **fields: Any) -> None:
        self.update(lambda state: replace(state, **fields))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep everyone else from changing the project, briefly."""
        with self._holding(self._edit_lock), writing(self.folder):
            yield

    @contextmanager
    def working(self) -> Iterator[None]:
        """Be the only one who trains or reads text into the project. Edits go on meanwhile."""
        with self._holding(self._work_lock):
            self._clear_scratch()
            try:
                yield
            finally:
                self._clear_scratch()

    def _clear_scratch(self) -> None:
        if self._work_lock.lock_counter == 1:
            shutil.rmtree(self.folder / _SCRATCH, ignore_errors=True)

    @contextmanager
    def _holding(self, lock: FileLock) -> Iterator[None]:
        with writing(self.folder):
            try:
                if not self.folder.is_dir():
                    raise InputError(f"The project in {self.folder} has been deleted. Open another.")
                lock.acquire()
            except Timeout:
                raise InputError(
                    "This project is busy in another tab or process. Wait for that work to end, or stop it."
                ) from None
        try:
            yield
        finally:
            lock.release()

    def _commit(self, state: State) -> None:
        data = encode(state)
        from_json(data, State)  # what can't be read back must never replace what can
        with (self.folder / _PARTIAL).open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file)
        _replace(self.folder / _PARTIAL, self.folder / MANIFEST)
        _sync_folder(self.folder)


def _replace(source: Path, target: Path) -> None:
    for pause in (0.01, 0.05, 0.25):
        with suppress(PermissionError):  # Windows refuses for as long as someone is reading the target
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _write_item(folder: Path, save: Callable[[Path], object]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save(folder)
    for file in folder.iterdir():
        with file.open("rb+") as opened:
            os.fsync(opened)
    _sync_folder(folder)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows can't open a folder, and doesn't need to
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
