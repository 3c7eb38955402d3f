"""Starting word vectors from a pretrained encoder or a file of vectors, for corpora too small to learn from."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from catelab.embedding.pretrained.download import check_usage
from catelab.embedding.pretrained.encoder import load_encoder
from catelab.embedding.pretrained.vector_files import read_vectors
from catelab.embedding.vectors import unit
from catelab.errors import InputError
from catelab.progress import Progress

STAND_INS = 3


def is_encoder(source: str | None) -> bool:
    """Whether a pretrained source is an encoder, which knows any word, and not a file of word vectors."""
    return source is not None and not Path(source).expanduser().is_file()


def look_up(source: str, terms: list[str], progress: Progress) -> np.ndarray:
    """A unit vector for each term in the source's own space; zeros for a term that it lacks."""
    if is_encoder(source):
        encoder = load_encoder(source)
        check_usage(source)
        return encoder.encode(terms, progress)
    progress("Reading the word vectors", 0)
    path = Path(source).expanduser()
    found = read_vectors(path, {*terms, *(word for term in terms for word in term.split())})
    if not found:
        raise InputError(f"{path.name} holds none of this text's words. Use vectors for the text's language.")
    nothing = np.zeros_like(next(iter(found.values())))
    rows = [found[term] if term in found else sum(found.get(word, nothing) for word in term.split()) for term in terms]
    return unit(np.array(rows))


def reduce(known: np.ndarray, dimensions: int) -> np.ndarray:
    """The principal components of the vectors, at length one, padded with zeros if there are too few."""
    centred = known - known.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimensions]
    return np.pad(unit(centred @ axes), ((0, 0), (0, dimensions - axes.shape[1])))


def stand_ins(source: str, seeds: list[str], known: np.ndarray, allowed: np.ndarray) -> dict[str, list[int]]:
    """For seeds that the text never uses, the allowed terms that the encoder finds closest. No term serves two."""
    centre = known.mean(axis=0)
    closeness = unit(load_encoder(source).encode(seeds) - centre) @ unit(known - centre).T
    closeness[:, ~allowed] = -np.inf
    chosen: dict[str, list[int]] = {seed: [] for seed in seeds}
    for _ in range(STAND_INS):
        for seed, row in zip(seeds, closeness, strict=True):
            if np.isfinite(row[best := int(row.argmax())]):
                chosen[seed].append(best)
                closeness[:, best] = -np.inf
    return chosen
