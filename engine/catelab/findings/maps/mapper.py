"""UMAP, kept in a process of its own: it takes up to a minute to import, and two fits at once can abort Python."""

from __future__ import annotations

import threading
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.process import BaseProcess

import numpy as np

from catelab.findings.maps.umap_worker import serve

FEWEST_POINTS = 12
"""Fewer have no neighbourhoods to speak of."""
PATIENCE = 60
"""Seconds after which a worker that hasn't answered is given up."""

_ENVIRONMENT = dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PYTHONSAFEPATH"), "1")


class Mapper:
    """One worker for all threads. Whatever goes wrong with it, callers just get no layout, and show PCA."""

    def __init__(self) -> None:
        self._worker: BaseProcess | None = None
        self._starting, self._talking = threading.Lock(), threading.Lock()
        self._warm = False

    def start(self) -> None:
        """Start the worker, unless it was started before. Returns at once."""
        from joblib.externals.loky.backend import get_context  # unlike multiprocessing, it doesn't run app.py again

        with self._starting, suppress(OSError):
            if self._worker is None:
                self._pipe, theirs = Pipe()
                with theirs:
                    worker = get_context("loky").Process(target=serve, args=(theirs,), env=_ENVIRONMENT, daemon=True)
                    worker.start()
                self._worker = worker
                threading.Thread(target=self._await_greeting, daemon=True).start()

    @property
    def alive(self) -> bool:
        """Ready, or on its way to be."""
        return self._worker is not None and self._worker.is_alive()

    @property
    def ready(self) -> bool:
        return self._warm and self.alive

    def layout(self, vectors: np.ndarray, start: np.ndarray, steady: bool = False) -> np.ndarray | None:
        """Two coordinates for each vector, moving on from `start`: only gently if `steady`."""
        if not self.ready or len(vectors) < FEWEST_POINTS:
            return None
        with self._talking, suppress(OSError, EOFError):
            self._pipe.send((vectors.astype(np.float32), start.astype(np.float32), steady))
            if self._pipe.poll(PATIENCE):
                positions = self._pipe.recv().astype(float)
                return positions if np.isfinite(positions).all() else None
        self.close()
        return None

    def close(self) -> None:
        if self._worker:
            self._worker.terminate()
            self._worker.join()

    def _await_greeting(self) -> None:
        with suppress(OSError, EOFError):
            self._warm = self._pipe.recv()
