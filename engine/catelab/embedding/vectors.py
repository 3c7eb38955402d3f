"""The learned numbers of a model, apart from whatever trained them."""

from __future__ import annotations

from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from catelab.disk import save_array
from catelab.errors import InputError

TermSets = list[list[int]]
TERM_ROWS = ("word", "context", "kappa")
"""The fields of `Vectors` that have a row for each term."""


def flatten(term_sets: TermSets) -> list[int]:
    return [term for terms in term_sets for term in terms]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length one; a row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-12))


def save_fields(record: Any, folder: Path, prefix: str = "") -> None:
    """A dataclass of arrays, as a file for each. A field that is such a dataclass itself adds to the prefix."""
    for field in fields(record):
        if is_dataclass(value := getattr(record, field.name)):
            save_fields(value, folder, f"{prefix}{field.name}_")
        else:
            save_array(folder / f"{prefix}{field.name}.npy", np.asarray(value))


def load_fields(kind: type, folder: Path, prefix: str = "") -> list[Any]:
    def load(name: str, own: Any) -> Any:
        if isinstance(own, type) and is_dataclass(own):
            return own(*load_fields(own, folder, f"{prefix}{name}_"))
        return np.load(folder / f"{prefix}{name}.npy", allow_pickle=False)

    kinds = get_type_hints(kind)
    return [load(field.name, kinds[field.name]) for field in fields(kind)]


@dataclass(frozen=True, eq=False)
class Vectors:
    """Float32 rows by term, document and category. A model without documents or categories has no such rows."""

    word: np.ndarray
    context: np.ndarray
    document: np.ndarray
    category: np.ndarray
    kappa: np.ndarray

    @property
    def nbytes(self) -> int:
        return sum(rows.nbytes for rows in vars(self).values())

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_fields(self, folder)

    @classmethod
    def load(cls, folder: Path) -> Vectors:
        try:
            return cls(*load_fields(cls, folder))
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"The vectors in {folder} are damaged. Train again.") from error
