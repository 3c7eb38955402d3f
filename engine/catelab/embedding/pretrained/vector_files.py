"""Word vectors in word2vec's text and binary forms, and GloVe's."""

from __future__ import annotations

import gzip
import itertools
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from catelab.errors import InputError

_LONGEST_LINE = 1 << 20
_LONGEST_WORD = 10_000
_SAMPLE_BYTES = 4096
_NUMBER = re.compile(rb"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_REMEDY = "Give a whole word2vec (text or binary) or GloVe file."


def write_vectors(file: IO[bytes], terms: Sequence[str], vectors: np.ndarray, *, binary: bool = False) -> None:
    """The format has no place for spaces in a term, so they become underscores."""
    file.write(f"{len(terms)} {vectors.shape[1]}\n".encode())
    numbers = " ".join(["%.9g"] * vectors.shape[1])  # nine digits give back the very same float32
    for key, vector in zip(_keys(terms), vectors, strict=True):
        values = vector.astype("<f4").tobytes() if binary else (numbers % tuple(vector.tolist())).encode()
        file.write(key.encode(errors="replace") + b" " + values + b"\n")


def _keys(terms: Sequence[str]) -> Iterator[str]:
    """Readers drop a repeated key, so "a b" takes one more underscore if "a_b" is a term too."""
    taken = set(terms)
    for term in terms:
        key = "_".join(term.split())
        while key != term and key in taken:
            key += "_"
        taken.add(key)
        yield key


def read_vectors(path: Path, wanted: Collection[str]) -> dict[str, np.ndarray]:
    """The vectors of the wanted lower-case terms. Of several spellings, the first in the file counts."""
    found: dict[str, np.ndarray] = {}
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for word, vector in _entries(file):  # type: ignore[arg-type]
                spelling = word.decode(errors="replace").lower()
                term = spelling if spelling in wanted else spelling.replace("_", " ")
                if term in wanted and np.isfinite(vector).all():
                    found.setdefault(term, vector)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = error if isinstance(error, InputError) else "it is missing, locked, damaged or cut short"
        raise InputError(f"{path.name} can't be read as word vectors: {cause}. {_REMEDY}") from error
    return found


def _entries(file: IO[bytes]) -> Iterator[tuple[bytes, np.ndarray]]:
    first = file.readline(_LONGEST_LINE).removeprefix(b"\xef\xbb\xbf")
    fields = first.split()
    if len(fields) < 2:
        raise InputError("line 1 is neither a header nor a word with its numbers")
    lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
    if len(fields) > 2 or not all(field.isdigit() for field in fields):
        yield from _text_entries(itertools.chain([first], lines), len(fields) - 1, first_line=1)
        return
    promised, dimensions = map(int, fields)
    if not 0 < dimensions < _LONGEST_LINE // 16:
        raise InputError(f"line 1 gives {dimensions} dimensions")
    is_text = _is_text(file, dimensions)
    count = 0
    for entry in _text_entries(lines, dimensions, first_line=2) if is_text else _binary_entries(file, dimensions):
        count += 1
        yield entry
    if count < promised:
        raise InputError(f"it is cut short after line {count + 1:,}, with {count:,} of {promised:,} words")


def _is_text(file: IO[bytes], dimensions: int) -> bool:
    """Text with a bad second line must not pass for binary: any bytes make floats, and the fault would go unseen."""
    start = file.tell()
    sample = file.read(_LONGEST_LINE)
    file.seek(start)
    numbers = sample.partition(b"\n")[0].split()[1:]
    if len(numbers) == dimensions and all(map(_NUMBER.fullmatch, numbers)):
        return True
    opening = sample[:_SAMPLE_BYTES]
    return not _CONTROL.search(opening) and "\ufffd" not in opening.decode(errors="replace")[: _SAMPLE_BYTES // 8]


def _text_entries(lines: Iterator[bytes], dimensions: int, first_line: int) -> Iterator[tuple[bytes, np.ndarray]]:
    for number, line in enumerate(lines, first_line):
        if fields := line.rsplit(None, dimensions):
            try:
                # Some GloVe words hold spaces, but one that ends in a number means a line with too many of them.
                if b" " in fields[0].strip() and _NUMBER.fullmatch(fields[0].split()[-1]):
                    raise ValueError
                yield fields[0], np.array(fields[1:], np.float32).reshape(dimensions)
            except ValueError:
                raise InputError(f"line {number:,} is not a word and {dimensions} numbers") from None


def _binary_entries(file: IO[bytes], dimensions: int) -> Iterator[tuple[bytes, np.ndarray]]:
    while True:
        letters = itertools.takewhile(b" ".__ne__, iter(lambda: file.read(1), b""))
        word = b"".join(itertools.islice(letters, _LONGEST_WORD))
        values = file.read(4 * dimensions)
        if len(values) < 4 * dimensions or len(word) == _LONGEST_WORD:
            return
        yield word.strip(), np.frombuffer(values, "<f4")
