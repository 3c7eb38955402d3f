"""The files that a project was made from, so that no export takes the place of one."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from catelab.disk import save_array
from catelab.errors import InputError
from catelab.ingest.reading import Upload, read_table
from catelab.ingest.reading.sources import Source
from catelab.project.storage.contents import Contents
from catelab.project.storage.store import Store, new_item

_MARKS = "marks.npy"
_HEAD = 1 << 20  # bytes


class Inputs:
    """A file is known by its place, which outlives an edit, and by its content, which outlives a move."""

    def __init__(self, store: Store, contents: Contents) -> None:
        self._store, self._contents = store, contents

    def add(self, given: Iterable[Path | Upload]) -> None:
        new = {mark for file in files_in(given) for mark in _marks(file)}
        with self._store.locked():
            if new - (old := self._stored()):
                marks = np.array(sorted(old | new), np.uint64)
                item = self._store.put(new_item("inputs"), lambda folder: save_array(folder / _MARKS, marks))
                self._store.set(inputs=item)

    def __contains__(self, file: Path) -> bool:
        return file.is_file() and (not self._stored().isdisjoint(_marks(file)) or self._looks_like_one(file))

    def _stored(self) -> set[int]:
        with suppress(OSError, ValueError, EOFError):
            if item := self._store.read().inputs:
                return set(np.load(self._store.path(item) / _MARKS).tolist())
        return set()

    def _looks_like_one(self, file: Path) -> bool:
        """By its name and columns: an upload has no place, and a project that was imported has no marks."""
        state = self._store.read()
        for text in filter(None, (state.text, *state.earlier_texts.values())):
            with suppress(InputError):
                table = self._contents.table(text)
                names = {*table.names, *(table.column("file") if "file" in table.columns else ())}
                if file.name in {Path(name).name for name in names}:
                    return set(read_table([file], table.options).columns) <= set(table.columns)
        return False


def files_in(given: Iterable[Path | Upload]) -> Iterator[Path | Upload]:
    for each in given:
        yield from filter(Path.is_file, (each, *each.rglob("*"))) if isinstance(each, Path) else [each]


def _marks(file: Path | Upload) -> list[int]:
    known_by = [os.fsencode(file.resolve())] if isinstance(file, Path) else []
    with suppress(OSError):
        if (source := Source.of(file)).size:
            known_by.append(b"%d %b" % (source.size, source.read(_HEAD)))
    return [int.from_bytes(hashlib.sha256(each).digest()[:8]) for each in known_by]
