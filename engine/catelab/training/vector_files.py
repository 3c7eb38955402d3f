"""Word vectors in word2vec's text and binary forms, and GloVe's."""

from __future__ import annotations

import gzip
import itertools
import zlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from catelab.errors import InputError

_LONGEST_LINE = 1 << 20
_REMEDY = "Give a whole word2vec (text or binary) or GloVe file."


def write_vectors(file: IO[bytes], terms: Sequence[str], vectors: np.ndarray, *, binary: bool = False) -> None:
    """The format has no place for spaces in a term, so they become underscores."""
    file.write(f"{len(terms)} {vectors.shape[1]}\n".encode())
    numbers = " ".join(["%.7g"] * vectors.shape[1])
    for term, vector in zip(terms, vectors, strict=True):
        values = vector.astype("<f4").tobytes() if binary else (numbers % tuple(vector.tolist())).encode()
        file.write("_".join(term.split()).encode() + b" " + values + b"\n")


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, np.ndarray]:
    """The vectors of the wanted lower-case terms. Of several spellings, the first in the file counts."""
    found: dict[str, np.ndarray] = {}
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            for word, vector in _entries(file):  # type: ignore[arg-type]
                term = word.decode(errors="replace").lower().replace("_", " ")
                if term in wanted and np.isfinite(vector).all():
                    found.setdefault(term, vector)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{path.name} can't be read as word vectors: {error}. {_REMEDY}") from error
    return found


def _entries(file: IO[bytes]) -> Iterator[tuple[bytes, np.ndarray]]:
    first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    if len(fields) < 2:
        raise ValueError("line 1 is neither a header nor a word with its numbers")
    lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
    if len(fields) > 2 or not all(field.isdigit() for field in fields):
        yield from _text_entries(itertools.chain([first], lines), len(fields) - 1, first_line=1)
        return
    promised, dimensions = map(int, fields)
    if not 0 < dimensions < _LONGEST_LINE // 16:
        raise ValueError(f"line 1 gives {dimensions} dimensions")
    start = file.tell()
    is_text = file.readline(_LONGEST_LINE).partition(b" ")[2].strip(b"0123456789+-.eE \t\r\n") == b"" and (
        file.tell() - start > 2 * dimensions
    )
    file.seek(start)
    count = 0
    for entry in _text_entries(lines, dimensions, first_line=2) if is_text else _binary_entries(file, dimensions):
        count += 1
        yield entry
    if count < promised:
        raise ValueError(f"it is cut short after line {count + 1:,}, with {count:,} of {promised:,} words")


def _text_entries(lines: Iterator[bytes], dimensions: int, first_line: int) -> Iterator[tuple[bytes, np.ndarray]]:
    for number, line in enumerate(lines, first_line):
        if fields := line.rsplit(None, dimensions):
            try:
                yield fields[0], np.array(fields[1:], np.float32).reshape(dimensions)
            except ValueError:
                raise ValueError(f"line {number:,} is not a word and {dimensions} numbers") from None


def _binary_entries(file: IO[bytes], dimensions: int) -> Iterator[tuple[bytes, np.ndarray]]:
    while True:
        word = b"".join(itertools.takewhile(b" ".__ne__, iter(lambda: file.read(1), b"")))
        values = file.read(4 * dimensions)
        if len(values) < 4 * dimensions:
            return
        yield word.strip(), np.frombuffer(values, "<f4")
