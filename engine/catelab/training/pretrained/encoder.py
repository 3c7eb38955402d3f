"""A pretrained sentence encoder in ONNX form."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.training.pretrained.download import fetch, is_available, local_files
from catelab.training.vectors import unit

__all__ = ["Encoder", "fetch", "is_available", "load_encoder"]

# onnxruntime reads this as it is imported; its disable_telemetry_events() comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_BATCH_PIECES = 2048
_MOST_PIECES = 128


class Encoder:
    """Turns short texts into unit vectors by averaging the model's last layer."""

    def __init__(self, name: str) -> None:
        files = local_files(name)
        if files is None:
            raise InputError(f'The pretrained model "{name}" is not on this machine. Download it, or train without it.')
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads leave the cores alone
        try:
            self._tokenizer = Tokenizer.from_file(str(files[0])).compile()
            self._session = onnxruntime.InferenceSession(files[1], options, providers=["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(
                f'The pretrained model "{name}" is damaged. Delete {files[0].parent} and get it again.'
            ) from error

    def encode(
        self, texts: Sequence[str], progress: Progress = silent, stage: str = "Looking up words in the pretrained model"
    ) -> np.ndarray:
        distinct = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        pieces = [self._pieces(text) for text in distinct]
        lengths = np.array([len(each) for each in pieces])
        # Batches of one length need no padding, so a text's vector doesn't depend on its neighbours.
        order = np.argsort(lengths, kind="stable")
        vectors, done, total = [], 0, lengths.sum()
        for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
            for batch in np.array_split(group, 1 + lengths[group].sum() // _BATCH_PIECES):
                vectors.append(unit(self._run(np.array([pieces[at] for at in batch], np.int64))))
                done += lengths[batch].sum()
                progress(stage, done / total)
        return np.concatenate(vectors)[np.argsort(order)[[distinct[text] for text in texts]]]

    def _pieces(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(text)
        return [piece for piece, real in zip(encoding.ids, encoding.attention_mask, strict=True) if real][:_MOST_PIECES]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {each.name: offered[each.name] for each in self._session.get_inputs()})[0]
        return states.mean(axis=1) if states.ndim == 3 else states


@lru_cache(1)
def load_encoder(name: str) -> Encoder:
    """Kept in memory, since every edit of the categories has a few phrases to encode."""
    return Encoder(name)
