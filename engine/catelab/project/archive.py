"""A project as one file: a zip of project.json and its items."""

from __future__ import annotations

import re
import shutil
import stat
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import IO

import numpy as np

from catelab.errors import InputError
from catelab.ingest.reading.limits import GB, MB, Limit
from catelab.project.project import Project
from catelab.project.storage.encoding import encode
from catelab.project.storage.items import ITEM_PATTERN
from catelab.project.storage.store import BACKUP, ITEMS, MANIFEST
from catelab.text.corpus import Corpus

SUFFIX = ".catelab"
_COPY_INSTEAD = "Copy the project's folder instead, and open it with `catelab app FOLDER`."
UNPACKED_BYTES = Limit("a project's unpacked size", 8 * GB, "bytes", _COPY_INSTEAD)
JSON_BYTES = Limit("the size of a project's records", 256 * MB, "bytes", _COPY_INSTEAD)
FILES = Limit("files in a project", 100_000, "files", _COPY_INSTEAD)

_MEMBER = re.compile(rf"{re.escape(MANIFEST)}|{ITEMS}/{ITEM_PATTERN}/[a-z_]+\.(np[yz]|arrow|json|json\.gz)")
_REMEDY = "Download the project again from catelab."


def pack(project: Project, target: Path | IO[bytes], earlier_texts: bool = False) -> None:
    """Earlier texts stay behind unless they are asked for: the current one may be their anonymised copy."""
    store = project.store
    with store.locked(), zipfile.ZipFile(target, "w", compresslevel=1, strict_timestamps=False) as archive:
        state = replace(project.state, inputs=None)
        if not earlier_texts and state.earlier_texts:
            state = state.without_texts(state.earlier_texts)
        archive.writestr(MANIFEST, encode(state), zipfile.ZIP_DEFLATED)
        for file in (file for item in sorted(state.items()) for file in sorted(store.path(item).glob("*"))):
            if _MEMBER.fullmatch(name := file.relative_to(store.folder).as_posix()):
                is_dense = file.suffix in (".npy", ".npz", ".gz")
                archive.write(file, name, zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED)


def unpack(source: Path | IO[bytes], folder: Path) -> None:
    """Fill a new folder, and check that what is in it opens."""
    try:
        with zipfile.ZipFile(source) as archive:
            _check_members(archive.infolist())
            archive.extractall(folder, [name for name in archive.namelist() if _MEMBER.fullmatch(name)])
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, UnicodeError) as error:
        raise InputError(f"This file is no catelab project, or is damaged. {_REMEDY}") from error
    project = Project.open(folder)
    needed = [item for item in project.state.items() if not item.startswith(("warmup", "passages", "codes"))]
    if not all(project.store.path(item).is_dir() for item in needed):
        raise InputError(f"Parts of this project are missing. {_REMEDY}")
    if text := project.state.text:
        _check_corpus(Corpus.load(project.store.path(text.corpus)))
    shutil.copyfile(folder / MANIFEST, folder / BACKUP)


def _check_members(members: list[zipfile.ZipInfo]) -> None:
    """Python's zipfile never unpacks more than a member declares, so the declared sizes can be trusted."""
    FILES.check(len(members))
    UNPACKED_BYTES.check(sum(member.file_size for member in members))
    JSON_BYTES.check(max((member.file_size for member in members if member.filename.endswith(".json")), default=0))
    if MANIFEST not in (member.filename for member in members):
        raise InputError(f"This file is no catelab project: it has no {MANIFEST}. {_REMEDY}")
    for member in members:
        path = PureWindowsPath(member.filename)  # which knows both separators, and drives
        if stat.S_ISLNK(member.external_attr >> 16) or path.anchor or ".." in path.parts:
            raise InputError(f'"{member.filename}" is a link or leads outside the project\'s folder. {_REMEDY}')


def _check_corpus(corpus: Corpus) -> None:
    """The kernels index with these numbers unchecked."""
    tokens, offsets = corpus.tokens, corpus.offsets
    in_order = len(offsets) > 1 and offsets[0] == 0 and offsets[-1] == len(tokens) and (np.diff(offsets) > 0).all()
    if not (in_order and 0 <= tokens.min() <= tokens.max() < len(corpus.terms) == len(corpus.counts)):
        raise InputError(f"The prepared text in this project is damaged. {_REMEDY}")
