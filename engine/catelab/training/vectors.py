"""The learned numbers of a model, apart from whatever trained them."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from catelab.disk import save_array
from catelab.errors import InputError

TermSets = list[list[int]]


def flatten(term_sets: TermSets) -> list[int]:
    return [term for terms in term_sets for term in terms]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length one; a row of zeros stays as it is."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-12))


@dataclass(frozen=True, eq=False)
class Vectors:
    """Float32 rows by term, document and category. A model without documents or categories has no such rows."""

    word: np.ndarray
    context: np.ndarray
    document: np.ndarray
    category: np.ndarray
    kappa: np.ndarray

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, array in vars(self).items():
            save_array(folder / f"{name}.npy", array)

    @classmethod
    def load(cls, folder: Path) -> Vectors:
        try:
            return cls(*(np.load(folder / f"{field.name}.npy", allow_pickle=False) for field in fields(cls)))
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"The vectors in {folder} are damaged. Train again.") from error
