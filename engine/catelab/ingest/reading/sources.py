"""Paths, uploads, folders and ZIP archives as a flat run of files. Nothing is unpacked to disk."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from catelab.errors import InputError
from catelab.ingest.reading import limits
from catelab.progress import Stopped

_SYSTEM_FILE = re.compile(r"(^|/)(\.(?!\.?/)|~\$|__MACOSX/|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)


@dataclass(frozen=True)
class Upload:
    """A file held in memory. Its name is for display and for its suffix only."""

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Source:
    """A file that can be opened any number of times, wherever it is."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def of(cls, given: Path | Upload, name: str | None = None) -> Source:
        if isinstance(given, Upload):
            with naming(given.name):
                limits.UPLOAD_BYTES.check(len(given.content))
            return cls(given.name, len(given.content), partial(io.BytesIO, given.content))
        if not given.is_file():
            raise InputError(f'There is no file "{given}". Check the name and the folder.')
        return cls(name or given.name, given.stat().st_size, lambda: given.open("rb"))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def read(self, size: int | None = None) -> bytes:
        # Always with a size, so that a ZIP member can't inflate past the one it declares.
        with self.open() as file:
            return file.read(self.size if size is None else size)

    def watched(self, report: Callable[[int], None]) -> Source:
        """The same file, which reports how far into it the reading is, in bytes."""

        class Watched(io.BufferedReader):
            def read(self, size: int | None = -1) -> bytes:
                report(self.tell())
                return super().read(size)

            read1 = read

        return replace(self, open=lambda: Watched(cast(io.RawIOBase, self.open())))


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn whatever goes wrong in reading a file into an InputError that starts with the file's name."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f'"{name}'):
            raise
        raise InputError(f'"{name}": {error}') from error
    except PermissionError as error:
        raise InputError(f'"{name}": It may not be opened. Close it elsewhere, or check its permissions.') from error
    except MemoryError as error:
        raise InputError(f'"{name}": There is not enough memory to read it. Use a part of it.') from error
    except (KeyboardInterrupt, SystemExit, ImportError, Stopped):
        raise
    except BaseException as error:  # parsers raise anything, and a Rust panic is no Exception
        if "requested encoding" in str(error):  # SPSS and Stata files may declare the wrong one
            raise InputError(f'"{name}": Its text is not in the encoding it names. Try cp1252 (--encoding).') from error
        is_verdict = type(error).__module__ not in ("builtins", "pyo3_runtime")
        unknown = f"catelab could not read it, though it may be sound ({type(error).__name__}: {str(error)[:80]})."
        cause = "It is damaged, locked with a password, or not what its name says." if is_verdict else unknown
        raise InputError(f'"{name}": {cause} Open it and save a new copy, as CSV or plain text if you can.') from error


@dataclass
class Unpacker:
    """Lists the files in folders and archives, with one allowance for all the archives of a reading."""

    open_archives: ExitStack
    _files: int = 0
    _bytes: int = 0

    def files(self, given: Path | Upload) -> Iterator[Source]:
        if isinstance(given, Upload) or not given.is_dir():
            yield from self._unpack(Source.of(given), depth=1)
            return
        paths = {path.relative_to(given).as_posix(): path for path in given.rglob("*") if path.is_file()}
        for name in sorted(paths, key=_natural_order):
            if not _SYSTEM_FILE.search(name):
                yield from self._unpack(Source.of(paths[name], name), depth=1)

    def _unpack(self, source: Source, depth: int) -> Iterator[Source]:
        if source.suffix != ".zip":
            yield source
            return
        with naming(source.name):
            limits.ARCHIVE_DEPTH.check(depth)
            # Seeking backwards in a compressed member would inflate it again each time.
            file = self.open_archives.enter_context(source.open() if depth == 1 else io.BytesIO(source.read()))
            archive = zipfile.ZipFile(file)
            members = [member for member in archive.infolist() if not member.filename.endswith("/")]
            self._files += len(members)
            self._bytes += sum(member.file_size for member in members)
            limits.ARCHIVE_FILES.check(self._files)
            limits.UNPACKED_BYTES.check(self._bytes)
        for member in sorted(members, key=lambda member: _natural_order(member.filename)):
            name = _member_name(member) if depth == 1 else f"{source.name}/{_member_name(member)}"
            if not _SYSTEM_FILE.search(name):
                yield from self._unpack(Source(name, member.file_size, partial(_open, archive, member)), depth + 1)


def _open(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others inflate without bound
        raise InputError("It is packed with an unusual method. Unpack the archive and zip it again.")
    return archive.open(member)


def _member_name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    try:
        return name.encode("cp437").decode("utf-8")  # macOS writes UTF-8 names without saying so
    except UnicodeError:
        return name


def _natural_order(name: str) -> str:
    """Puts 2.txt before 10.txt."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold())
