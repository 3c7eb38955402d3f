"""What every experiment needs: its arguments, one of our models, mean vectors and a printed table."""

from __future__ import annotations

import argparse
import hashlib
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.embedding.model import Model
from catelab.embedding.settings import Settings
from catelab.embedding.vectors import unit
from catelab.text.corpus import Corpus


def parser(description: str | None, optional: Collection[str] = ()) -> argparse.ArgumentParser:
    """`optional` names the tasks and methods that can be left out, since the peers take minutes each."""
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("corpora", type=Path, help="the folder of Parquet corpora and tasks.json")
    arguments.add_argument("--cache", type=Path, help="a folder that keeps the peers' vectors for the next run")
    if optional:
        arguments.add_argument("--without", nargs="+", default=[], choices=list(optional), help="what to leave out")
    return arguments


def cached(folder: Path | None, name: str, inputs: object, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """`inputs` is whatever the result depends on."""
    if folder is None:
        return compute()
    path = folder / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.save(path, compute(), allow_pickle=False)  # noqa: TID251
    return np.load(path, allow_pickle=False)


def fit(corpus: Corpus, names: Iterable[str] = (), **settings: Any) -> Model:
    """Train as `catelab train --threads 1` does, so that a figure repeats."""
    return train(corpus, Categories.of(names), Settings(threads=1, **settings).resolve(corpus.n_tokens))


def mean_vectors(corpus: Corpus, words: np.ndarray) -> np.ndarray:
    """Each document as the plain mean of its tokens' vectors."""
    ones = np.ones(corpus.n_tokens, np.float32)
    counts = sparse.csr_array((ones, corpus.tokens, corpus.offsets), (corpus.n_documents, len(words)))
    return counts @ words / np.diff(corpus.offsets)[:, None].astype(np.float32)


def cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (unit(first) * unit(second)).sum(axis=-1)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is ready."""
    print("\n|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(figure(cell) if isinstance(cell, float) else str(cell) for cell in row), "|", flush=True)


def figure(value: float) -> str:
    return f"{value:.3f}".removeprefix("0")
