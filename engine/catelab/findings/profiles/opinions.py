"""What the pretrained models make of passages. Reading one is slow, so each is read once and kept."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from catelab.disk import save_array
from catelab.embedding.pretrained.encoder import load_encoder
from catelab.embedding.pretrained.sentiment import load_sentiment_model
from catelab.progress import Progress

READING = "Reading the tone"
_AT_A_TIME = 128
_MOST_STORED = 300_000


class Opinions:
    def __init__(self, encoder: str, with_sentiment_model: bool) -> None:
        self.encoder, self.with_sentiment_model = encoder, with_sentiment_model
        self._known: dict[int, np.ndarray] = {}  # by fingerprint: the encoder's vector, then the log odds

    @property
    def readers(self) -> str:
        """Names the models. Readings by others can't be mixed with these."""
        return self.encoder + " with sentiment" * self.with_sentiment_model

    def __len__(self) -> int:
        return len(self._known)

    def read(self, passages: Sequence[str], progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        """The encoder's vectors, and the sentiment model's log odds or zeros. What a stopped call has read is kept."""
        keys = [_fingerprint(passage) for passage in passages]
        unread = {key: passage for key, passage in zip(keys, passages, strict=True) if key not in self._known}
        order = sorted(unread, key=lambda key: len(unread[key]))  # passages of one length are read together
        done = np.cumsum([len(unread[key]) + 1 for key in order])
        for start in range(0, len(order), _AT_A_TIME):
            progress(READING, float(done[start] / done[-1]))
            some = order[start : start + _AT_A_TIME]
            texts = [unread[key] for key in some]
            odds = load_sentiment_model().log_odds(texts) if self.with_sentiment_model else np.zeros(len(texts))
            readings = np.column_stack([load_encoder(self.encoder).encode(texts), odds]).astype(np.float16)
            self._known.update(zip(some, readings, strict=True))
        found = np.stack([self._known[key] for key in keys])
        return found[:, :-1], found[:, -1].astype(np.float32)

    def save(self, folder: Path) -> None:
        keys, readings = zip(*list(self._known.items())[-_MOST_STORED:], strict=True)
        save_array(folder / "keys.npy", np.array(keys, np.uint64))
        save_array(folder / "readings.npy", np.stack(readings))

    def load(self, folder: Path) -> None:
        """Take in what the same models saved. If it is damaged, the passages are just read again."""
        with suppress(OSError, ValueError, EOFError):
            keys, readings = np.load(folder / "keys.npy").tolist(), np.load(folder / "readings.npy")
            self._known.update(dict(zip(keys, readings, strict=True)))


def _fingerprint(passage: str) -> int:
    return int.from_bytes(hashlib.blake2b(passage.encode(errors="replace"), digest_size=8).digest())
