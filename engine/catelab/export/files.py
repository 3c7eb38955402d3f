"""Putting an export in its place: whole or not at all, on disk or as a download."""

from __future__ import annotations

import filecmp
import io
import os
import time
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import regex

from catelab.disk import patiently, scratch_folder, writing
from catelab.errors import InputError

_LONGEST_STEM = 50  # characters of up to four bytes, where a name may have 255
_WINDOWS_DEVICE = regex.compile(r"con|prn|aux|nul|(com|lpt)\d", regex.IGNORECASE)


class Download(NamedTuple):
    name: str
    content: bytes
    notes: list[str]


def file_name(title: str, ending: str) -> str:
    """A name that is safe on any system: `file_name("Q3 / survey", "-coded.csv")` is "Q3-survey-coded.csv"."""
    stem = "-".join(regex.findall(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*", title))[:_LONGEST_STEM].rstrip("-")
    return (f"catelab-{stem}" if _WINDOWS_DEVICE.fullmatch(stem) else stem or "catelab") + ending


def as_download(name: str, write: Callable[[Path], list[str]]) -> Download:
    """What a writer makes under this name, in memory. Several files come as one ZIP."""
    with writing("the temporary folder"), TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder) / Path(name).name
        notes = write(path)
        files = sorted(file for file in Path(folder).rglob("*") if file.is_file())
        if files == [path]:
            return Download(path.name, path.read_bytes(), notes)
        archive = io.BytesIO()
        pack(archive, files)
        return Download(f"{path.stem}.zip", archive.getvalue(), notes)


def pack(target: Path | io.BytesIO, files: Collection[Path]) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in files:
            archive.write(file, file.name)


def suffix_of(path: Path, allowed: Collection[str]) -> str:
    if path.suffix.lower() not in allowed:
        raise InputError(f'"{path.name}" names no format for this export. End the name in {" or ".join(allowed)}.')
    return path.suffix.lower()


def check_place(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in. Create it, or choose another.")


def changed_at(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A path of the same name in a scratch folder. If all goes well, every file in that folder moves beside `path`.

    The user has named `path` alone. The others get its time of change, by which the next such export knows them.
    """
    with writing(path):
        check_place(path)
        with scratch_folder(path.parent) as folder:
            draft = folder / path.name
            yield draft
            files = sorted(folder.iterdir(), key=lambda file: file != draft)
            for file in files[1:]:
                old = path.with_name(file.name)
                if changed_at(old) not in (None, changed_at(path)) and not filecmp.cmp(file, old, shallow=False):
                    raise InputError(
                        f"Writing {path.name} would also overwrite {old}, which did not come with it or has been "
                        "changed since. Move that file, or choose another name."
                    )
            now = time.time_ns()
            for file in files:
                os.utime(file, ns=(now, now))
                patiently(file.replace, path.parent / file.name)
