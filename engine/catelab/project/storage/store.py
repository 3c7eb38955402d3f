"""A project's folder. Items are written aside and moved in whole; replacing project.json is the only commit."""

from __future__ import annotations

import filecmp
import os
import shutil
import traceback
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from catelab.disk import cause_of, patiently, writing
from catelab.errors import InputError
from catelab.progress import Stopped
from catelab.project.storage.encoding import FORMAT, MALFORMED, Manifest, NewerFormat, decode, encode
from catelab.project.storage.items import Item
from catelab.project.storage.state import State

MANIFEST, BACKUP = "project.json", "project.backup.json"
ITEMS = "items"
_SCRATCH, _DAMAGED, _EDIT_LOCK, _WORK_LOCK = "scratch", "project.damaged.json", "edit.lock", "work.lock"
_PARTIALS = {MANIFEST: "project.json.partial", BACKUP: "project.backup.json.partial"}
_HARMLESS = {_EDIT_LOCK, _WORK_LOCK, *_PARTIALS.values(), ".DS_Store", "desktop.ini", "Thumbs.db"}
_EDIT_PATIENCE, _WORK_PATIENCE = 60, 1  # seconds


def new_item(kind: str) -> Item:
    return Item(f"{kind}-{uuid.uuid4().hex[:20]}")


class Recoverable(InputError):
    """project.json is damaged or missing, and `Store.recover` can put its good copy back."""


class Store:
    """The operating system holds both locks, so they end with the process however it ends."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._edit_lock = FileLock(folder / _EDIT_LOCK, timeout=_EDIT_PATIENCE)
        self._work_lock = FileLock(folder / _WORK_LOCK, timeout=_WORK_PATIENCE)
        self._last: tuple[bytes, Manifest] | None = None

    def create(self, state: State) -> None:
        """Start a project, unless there is one or another process has just made one."""
        with writing(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            present = {path.name for path in self.folder.iterdir()}
        if not present & {MANIFEST, BACKUP} and present - _HARMLESS:
            raise InputError(f"{self.folder} holds other files and is no catelab project. Name a new or empty folder.")
        with self.locked():
            if self.changed() is None:
                self._commit(state)

    def changed(self) -> float | None:
        """When the project was last saved, in seconds since 1970. None if there is no project."""
        for name in (MANIFEST, BACKUP):
            with suppress(OSError):
                return (self.folder / name).stat().st_mtime
        return None

    def read(self) -> State:
        return self._read().state

    @property
    def is_older_format(self) -> bool:
        """Whether the release that saved it can still open it, until the next change."""
        return self._read().format < FORMAT

    def backup(self) -> State | None:
        with suppress(OSError, *MALFORMED):
            return decode((self.folder / BACKUP).read_bytes(), self.folder / BACKUP).state
        return None

    def recover(self) -> bool:
        """Put the good copy in the place of a damaged project.json, which is set aside. False if it is sound."""
        if self.changed() is None:
            raise self._absent()
        with self.locked():
            with suppress(Recoverable):
                self.read()
                return False
            with suppress(FileNotFoundError):
                patiently((self.folder / MANIFEST).replace, self.folder / _DAMAGED)
            self._commit(decode((self.folder / BACKUP).read_bytes(), self.folder / BACKUP).state)
        return True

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
                    _move_item(staged, self.path(Item(staged.name)))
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
            except (InputError, Stopped) as error:
                traceback.clear_frames(error.__traceback__)  # they may map staged files, which Windows would keep
                raise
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

    def _read(self) -> Manifest:
        file, last = self.folder / MANIFEST, self._last
        try:
            data = patiently(file.read_bytes)
            if last is None or last[0] != data:
                last = self._last = data, decode(data, file)
            return last[1]
        except NewerFormat:
            raise
        except (FileNotFoundError, NotADirectoryError) as error:
            raise self._offer(f"{file} is missing.") or self._absent() from error
        except OSError as error:
            raise InputError(f"Could not read {file}. {cause_of(error)}") from error
        except MALFORMED as error:
            lost = InputError(f"{file} is damaged, and has no good copy. Use a backup, or start a new project.")
            raise self._offer(f"{file} is damaged.") or lost from error

    def _offer(self, problem: str) -> Recoverable | None:
        remedy = f'Press Recover on the app\'s Projects page, or run: catelab recover "{self.folder}"'
        return Recoverable(f"{problem} A good copy of it was kept. {remedy}") if self.backup() else None

    def _absent(self) -> InputError:
        return InputError(
            f"There is no catelab project in {self.folder}. Name a folder that `catelab train` or the app made"
            + (", or unzip a downloaded project first." if self.folder.is_file() else ".")
        )

    def _commit(self, state: State) -> None:
        """Both copies are written before either is replaced, so the backup never names an item that is swept away."""
        data = encode(state)
        self._last = data, decode(data, self.folder / MANIFEST)  # what can't be read back must never replace what can
        for partial in _PARTIALS.values():
            with (self.folder / partial).open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file)
        for name, partial in _PARTIALS.items():
            patiently((self.folder / partial).replace, self.folder / name)
        _sync_folder(self.folder)


def _move_item(source: Path, target: Path) -> None:
    """File by file, as the target may be there: damaged, or swept but for files that Windows keeps while mapped."""
    target.mkdir(exist_ok=True)
    for file in source.iterdir():
        twin = target / file.name
        if not (twin.exists() and filecmp.cmp(file, twin, shallow=False)):
            patiently(file.replace, twin)
    shutil.rmtree(source, ignore_errors=True)
    _sync_folder(target)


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
