"""Writing files: what the system's refusals mean, and what Windows and NumPy need for a write to be sound."""

from __future__ import annotations

import errno
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

from catelab.errors import InputError

T = TypeVar("T")

UNHARMED = "What was saved before is unharmed."

_PAUSES = (0.01, 0.05, 0.25, 1.0)  # seconds
_ABANDONED_AFTER = 24 * 3600
_WINDOWS_LONGEST_PATH = 247  # of a folder; a file's may have 12 characters more
_DENIED = "Access is denied. Close it if another program has it open, or choose a place that you may use."
_CAUSES = {
    errno.ENOSPC: "No space left on the disk. Free some, and try again.",
    errno.EDQUOT: "No space left in your share of the disk. Free some, and try again.",
    errno.EFBIG: "The disk has no space for a file this large. Choose another disk.",
    errno.EROFS: "The disk is read-only. Choose another place.",
    errno.EACCES: _DENIED,
    errno.EPERM: _DENIED,
    errno.ENAMETOOLONG: "The path is too long. Choose a shorter name, or a folder nearer the top of the disk.",
    errno.ENOENT: "There is no such file or folder. Check the path.",
    errno.ENOTDIR: "Part of the path is a file, not a folder. Check the path.",
    errno.EEXIST: "A file of that name is in the way. Choose another name.",
    errno.EISDIR: "It is a folder. Give the name of a file.",
    errno.EINVAL: 'The disk does not accept the name. Leave out any of < > : " | ? *',
}


def cause_of(error: OSError) -> str:
    """Two sentences for the user: what is wrong, and the remedy."""
    # Windows reports a path that is too long as one that is missing.
    too_long = os.name == "nt" and error.errno == errno.ENOENT and len(str(error.filename)) > _WINDOWS_LONGEST_PATH
    number = errno.ENAMETOOLONG if too_long else error.errno or 0
    return _CAUSES.get(number, "The disk did not answer. Check that it is connected, and try again.")


@contextmanager
def writing(place: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Could not write to {place}. {cause_of(error)} {UNHARMED}") from error


def patiently(act: Callable[..., T], *arguments: object) -> T:
    """Windows refuses a file for as long as another reader, such as a virus scanner, has it open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return act(*arguments)
        time.sleep(pause)
    return act(*arguments)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """For files that will move into `parent`. Those of a `tempfile` folder stay their owner's alone on Windows."""
    for other in parent.glob(".catelab-" + "[0-9a-f]" * 8):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > _ABANDONED_AFTER:  # by a process that was killed
                shutil.rmtree(other)
    folder = parent / f".catelab-{uuid.uuid4().hex[:8]}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def save_array(path: Path, array: Any) -> None:
    """Given a real file, NumPy writes it in C, which doesn't say why a write failed and can miss that it did."""
    import numpy as np  # the command line imports this module before it knows that it needs NumPy

    with path.open("wb") as file:
        np.save(SimpleNamespace(write=file.write), array, allow_pickle=False)  # noqa: TID251
