"""Text that may be larger than memory: written to disk as it is made, and mapped from there."""

from __future__ import annotations

import ctypes
import gc
import mmap
import tempfile
import time
import weakref
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from catelab.disk import writing

SPOOL_BYTES = 64 << 20
RESIDENT_BYTES = 256 << 20
"""A mapped file up to this size may stay in memory as a whole."""

_RELEASE_SECONDS = 0.05


class Spool:
    """Written once, in order, and then read. Past SPOOL_BYTES it is a temporary file that goes with its last reader."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._file: IO[bytes] | None = None

    def write(self, data: Any) -> None:
        self._held += memoryview(data)
        if len(self._held) > SPOOL_BYTES:
            self._flush()

    def read(self) -> bytearray | mmap.mmap:
        if self._file is None:
            return self._held
        with self._flush() as file:
            return map_file(file)

    def array(self, dtype: type[np.generic]) -> NDArray[Any]:
        return np.frombuffer(self.read(), dtype)

    def _flush(self) -> IO[bytes]:
        with writing(f"the folder for temporary files, {tempfile.gettempdir()}"):
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)  # the work may be stopped before `read`
            while self._held:
                del self._held[: self._file.write(self._held)]
        return self._file


def map_file(file: IO[bytes]) -> mmap.mmap:
    """Read-only. It stays valid when the file is closed."""
    mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    _keep_small(mapping)
    return mapping


def map_array(path: Path) -> NDArray[Any]:
    array = np.load(path, mmap_mode="r")
    _keep_small(array.base)
    return np.asarray(array)


def _keep_small(mapping: mmap.mmap) -> None:
    """Whatever was read of a mapped file stays in the process, unless it is handed back to the system's file cache.

    A thread does that, so that no reader has to. A page that is read again comes back by itself.
    """
    if len(mapping) > RESIDENT_BYTES and hasattr(mmap, "MADV_DONTNEED"):  # Windows trims a process unasked
        Thread(target=_release_pages, args=[weakref.ref(mapping)], daemon=True).start()


def _release_pages(in_use: weakref.ref[mmap.mmap]) -> None:
    while (mapping := in_use()) is not None:
        mapping.madvise(mmap.MADV_DONTNEED)
        del mapping
        time.sleep(_RELEASE_SECONDS)


def release_freed_memory() -> None:
    """A model and its coder refer to each other, and glibc keeps each thread's freed arrays for that thread."""
    gc.collect()
    with suppress(OSError, AttributeError, TypeError):  # another C library
        ctypes.CDLL(None).malloc_trim(0)
