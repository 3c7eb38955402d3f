"""UMAP, kept in a process of its own: it takes up to a minute to import, and two fits at once can abort Python."""

from __future__ import annotations

import io
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO

import numpy as np

FEWEST_POINTS = 12
"""Fewer have no neighbourhoods to speak of."""
PATIENCE = 60
"""Seconds after which a worker that hasn't answered is given up."""

_COMMAND = (sys.executable, "-P", "-m", "catelab.analysis.maps.umap_worker")
_ONE_THREAD = dict.fromkeys(("NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


class Mapper:
    """One worker for all threads. Whatever goes wrong with it, callers just get no layout, and show PCA."""

    def __init__(self) -> None:
        self._worker: subprocess.Popen[bytes] | None = None
        self._starting, self._talking = threading.Lock(), threading.Lock()
        self._warm = False

    def start(self) -> None:
        """Start the worker, unless it was started before. Returns at once."""
        with self._starting, suppress(OSError):
            if self._worker is None:
                self._worker = subprocess.Popen(
                    _COMMAND,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=os.environ | _ONE_THREAD,
                    creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
                )
                threading.Thread(target=self._await_greeting, daemon=True).start()

    @property
    def alive(self) -> bool:
        """Ready, or on its way to be."""
        return self._worker is not None and self._worker.poll() is None

    @property
    def ready(self) -> bool:
        return self._warm and self.alive

    def layout(self, vectors: np.ndarray, start: np.ndarray, steady: bool = False) -> np.ndarray | None:
        """Two coordinates for each vector, moving on from `start`: only gently if `steady`."""
        if not self.ready or len(vectors) < FEWEST_POINTS:
            return None
        with self._talking:
            watchdog = threading.Timer(PATIENCE, self._kill)
            watchdog.daemon = True
            watchdog.start()
            answer = self._exchange(vectors.astype(np.float32), start.astype(np.float32), np.array(steady))
            watchdog.cancel()
        return answer[0].astype(float) if answer and np.isfinite(answer[0]).all() else None

    def close(self) -> None:
        self._kill()
        with self._talking:
            for pipe in (self._worker.stdin, self._worker.stdout) if self._worker else ():
                with suppress(OSError):
                    if pipe:
                        pipe.close()

    def _await_greeting(self) -> None:
        with self._talking:
            self._warm = self._exchange() is not None

    def _exchange(self, *request: np.ndarray) -> list[np.ndarray] | None:
        assert self._worker and self._worker.stdin and self._worker.stdout
        try:
            if request:
                send(self._worker.stdin, *request)
            return receive(self._worker.stdout)
        except (OSError, EOFError, ValueError):
            self._kill()
            return None

    def _kill(self) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.wait()


def send(pipe: IO[bytes], *arrays: np.ndarray) -> None:
    """A message is its length, then an .npz file."""
    message = io.BytesIO()
    np.savez(message, *arrays, allow_pickle=False)
    pipe.write(message.tell().to_bytes(4) + message.getvalue())
    pipe.flush()


def receive(pipe: IO[bytes]) -> list[np.ndarray]:
    size = int.from_bytes(pipe.read(4))
    message = pipe.read(size)
    if not size or len(message) < size:
        raise EOFError("The other process has ended.")
    return list(np.load(io.BytesIO(message), allow_pickle=False).values())
