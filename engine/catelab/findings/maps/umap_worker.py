"""The process behind `Mapper`. It answers requests for layouts until its pipe closes, as it does with the parent."""

from __future__ import annotations

import os
import signal
import sys
import threading
import warnings
from multiprocessing.connection import Connection
from queue import SimpleQueue
from types import ModuleType

import numpy as np
from tqdm import tqdm

from catelab.embedding.vectors import unit

NEIGHBOURS = 15


def layout(vectors: np.ndarray, start: np.ndarray, steady: bool) -> np.ndarray:
    # UMAP scales any start to one size, which shifts its clusters. A fresh layout gets that over with before it shows.
    return _umap(vectors, start if steady else _umap(vectors, start, steady=False), steady=True)


def _umap(vectors: np.ndarray, start: np.ndarray, steady: bool) -> np.ndarray:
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


def _listen(pipe: Connection, requests: SimpleQueue) -> None:
    """On a thread, so that the parent's end is noticed in the middle of an import or a fit."""
    try:
        while True:
            requests.put(pipe.recv())
    finally:
        os._exit(0)


def _leave_out_pynndescent() -> None:
    """Neighbours are given, so pynndescent is never called; importing it is most of UMAP's start and memory."""
    unused = ModuleType("pynndescent")
    vars(unused).update(NNDescent=type("NNDescent", (), {}), named_distances={}, sparse_named_distances={})
    sys.modules.update(dict.fromkeys(("pynndescent", "pynndescent.distances", "pynndescent.sparse"), unused))


def serve(pipe: Connection) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent
    warnings.simplefilter("ignore")  # UMAP's advice is not for the user's terminal
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which would be reported as leaked at the end
    requests: SimpleQueue = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    _leave_out_pynndescent()
    practice = np.random.default_rng(0).random((40, 8), np.float32)
    layout(practice, practice[:, :2], steady=False)  # compiles everything
    pipe.send(True)
    while True:
        pipe.send(layout(*requests.get()))
