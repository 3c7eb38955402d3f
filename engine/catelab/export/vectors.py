"""Word, category and document vectors, for other tools."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from catelab.coder.coding import STRICTNESS, Coding
from catelab.coder.lists.specificity import specificities
from catelab.disk import save_array, writing
from catelab.embedding.model import Model
from catelab.embedding.pretrained.vector_files import write_vectors
from catelab.errors import InputError
from catelab.export.files import drafting, pack, suffix_of
from catelab.export.lists import check_has_categories
from catelab.findings.shares.tally import check_rows
from catelab.ingest.csv_safety import guard_cell
from catelab.ingest.table import Table

PROJECTOR_FILES = ("vectors.tsv", "metadata.tsv")

_SUFFIXES = (".txt", ".vec", ".bin", ".npy")
_LONGEST_LABEL = 200

Metadata = dict[str, Iterable[object]]


def write_word_vectors(path: Path, model: Model) -> list[str]:
    """Write word2vec text (.txt, .vec) or binary (.bin), or .npy with the terms in a file beside it."""
    return _write(path, model.corpus.terms, model.vectors.word, ".terms.txt")


def write_category_vectors(path: Path, model: Model) -> list[str]:
    """As for words. These are the vectors that the terms' similarities are measured against."""
    return _write(path, model.categories.labels, _by_category(model), ".labels.txt")


def write_document_vectors(path: Path, model: Model) -> list[str]:
    """A vector for each input row, in order: a duplicate has its twin's, and a row without words has zeros."""
    vectors = _by_row(model)
    return _write(path, [f"row_{row + 1}" for row in range(len(vectors))], vectors, None)


def write_projector(
    path: Path,
    model: Model,
    what: Literal["words", "categories", "documents"] = "words",
    table: Table | None = None,
    coding: Coding | None = None,
    strictness: float = STRICTNESS,
) -> list[str]:
    """Write the Embedding Projector's vectors.tsv and metadata.tsv into a .zip, or a folder of any other name.

    `table` and `coding`, of the training text, give documents their text and category.
    """
    if what == "documents":
        vectors, metadata = _by_row(model), _about_rows(model, table, coding, strictness)
    elif what == "categories":
        vectors, metadata = _by_category(model), {"category": model.categories.labels}
    else:
        vectors, metadata = model.vectors.word, _about_words(model)
    zipped = path.suffix.lower() == ".zip"
    with writing(path):
        if path.suffix and not zipped and not path.is_dir():
            raise InputError(f'"{path.name}" names no format for this export. Give a folder, or a name ending in .zip.')
        if not zipped:
            path.mkdir(exist_ok=True)
    with drafting(path if zipped else path / PROJECTOR_FILES[0]) as draft:
        files = list(map(draft.with_name, PROJECTOR_FILES))
        with files[0].open("wb") as file:
            np.savetxt(file, vectors, "%.7g", "\t")
        header = [tuple(metadata)] if len(metadata) > 1 else []  # the Projector reads a lone column's header as a point
        rows = (row for part in (header, zip(*metadata.values(), strict=True)) for row in part)
        _write_lines(files[1], ("\t".join(map(_label, row)) for row in rows))
        if zipped:
            pack(draft, files)
            for packed in files:
                packed.unlink()
    return []


def _write(path: Path, keys: Sequence[str], vectors: np.ndarray, keys_suffix: str | None) -> list[str]:
    suffix = suffix_of(path, _SUFFIXES)
    with drafting(path) as draft:
        if suffix != ".npy":
            with draft.open("wb") as file:
                write_vectors(file, keys, vectors, binary=suffix == ".bin")
            return []
        save_array(draft, vectors.astype(np.float32, copy=False))
        if not keys_suffix:
            return []
        _write_lines(draft.with_suffix(keys_suffix), keys)
        return [f"{draft.with_suffix(keys_suffix).name} names the rows of {path.name}, one a line."]


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def _label(value: object) -> str:
    """On one line, never empty (the Projector skips empty cells' lines), and safe in a spreadsheet."""
    return guard_cell(" ".join(str(value)[:_LONGEST_LABEL].split())) or "(none)"


def _by_category(model: Model) -> np.ndarray:
    check_has_categories(model)
    return model.category_vectors[model.shown_order]


def _by_row(model: Model) -> np.ndarray:
    vectors = model.document_vectors[model.corpus.row_document]
    vectors[model.corpus.row_document < 0] = 0
    return vectors


def _about_words(model: Model) -> Metadata:
    metadata: Metadata = {"term": model.corpus.terms, "count": model.corpus.counts}
    if model.labels:
        metadata["nearest_category"] = [model.labels[at] for at in model.similarities.argmax(axis=1)]
    if model.plan.method.learns_kappa:
        metadata["kappa"] = [f"{kappa:.4f}" for kappa in model.vectors.kappa]
        metadata["specificity"] = [f"{value:.4f}" for value in model.derived(specificities)]
    return metadata


def _about_rows(model: Model, table: Table | None, coding: Coding | None, strictness: float) -> Metadata:
    n_rows = len(model.corpus.row_document)
    metadata: Metadata = {}
    if table is not None:
        if len(table) != n_rows:
            raise InputError("Only the training text has document vectors. Give that text, or none.")
        metadata["text"] = table.iter_texts()
        if coding:
            check_rows(table, coding)
            metadata["category"] = coding.categories(strictness)
    return metadata | {"row": range(1, n_rows + 1)}
