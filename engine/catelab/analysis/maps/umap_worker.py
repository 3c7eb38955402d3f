"""The process behind `Mapper`. It answers requests for layouts until its input closes, as it does with the parent."""

from __future__ import annotations

import os
import sys
import threading
from queue import SimpleQueue
from types import ModuleType
from typing import IO

import numpy as np

from catelab.analysis.maps.mapper import receive, send
from catelab.training.vectors import unit

NEIGHBOURS = 15


def layout(vectors: np.ndarray, start: np.ndarray, steady: np.ndarray | bool) -> np.ndarray:
    from umap import UMAP

    count = min(NEIGHBOURS, len(vectors) - 1)
    # A little noise parts points that start on one spot, which UMAP would otherwise never move apart.
    start = start + np.random.default_rng(0).normal(0, 1e-3, start.shape).astype(np.float32)
    return UMAP(
        n_neighbors=count,
        min_dist=0.7,  # loose clusters leave room for labels
        init=start,
        n_epochs=100 if steady else 300,
        learning_rate=0.1 if steady else 1.0,  # lower keeps showing clusters that are gone
        precomputed_knn=_neighbours(unit(vectors), count),
        force_approximation_algorithm=True,  # or small inputs ignore the neighbours
        compatibility_layout=True,  # the optimiser that these rates were chosen for
        random_state=0,
    ).fit_transform(vectors)


def _neighbours(vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Exact, with each point first among its own, and a block at a time to save memory."""
    indices, distances = [], []
    for first in range(0, len(vectors), 256):
        block = (1 - vectors[first : first + 256] @ vectors.T).clip(1e-6)
        np.fill_diagonal(block[:, first:], 0)
        indices.append(np.argsort(block, axis=1)[:, :count].astype(np.int32))
        distances.append(np.take_along_axis(block, indices[-1], axis=1))
    return np.vstack(indices), np.vstack(distances)


def _listen(pipe: IO[bytes], requests: SimpleQueue[list[np.ndarray]]) -> None:
    """On a thread, so that the parent's end is noticed in the middle of an import or a fit."""
    try:
        while True:
            requests.put(receive(pipe))
    finally:
        os._exit(0)


def _take_over(descriptor: int, mode: str) -> IO[bytes]:
    """A standard stream for us alone: a library's stray print must not land in a message."""
    pipe = os.fdopen(os.dup(descriptor), mode)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipe


def _leave_out_pynndescent() -> None:
    """Neighbours are given, so pynndescent is never called; importing it is most of UMAP's start and memory."""
    unused = ModuleType("pynndescent")
    vars(unused).update(NNDescent=type("NNDescent", (), {}), named_distances={}, sparse_named_distances={})
    sys.modules.update(dict.fromkeys(("pynndescent", "pynndescent.distances", "pynndescent.sparse"), unused))


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    requests: SimpleQueue[list[np.ndarray]] = SimpleQueue()
    threading.Thread(target=_listen, args=(_take_over(0, "rb"), requests), daemon=True).start()
    answers = _take_over(1, "wb")
    _leave_out_pynndescent()
    practice = np.random.default_rng(0).random((40, 8), np.float32)
    send(answers, layout(practice, practice[:, :2], steady=False))  # compiles everything, and says "ready"
    while True:
        send(answers, layout(*requests.get()))


if __name__ == "__main__":
    main()
