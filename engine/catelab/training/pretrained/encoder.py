"""A pretrained sentence encoder in ONNX form, from Hugging Face or a folder."""

from __future__ import annotations

import errno
import importlib.util
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from catelab.disk import cause_of
from catelab.errors import InputError
from catelab.progress import Progress, silent

_GRAPHS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_BATCH = 256
_MOST_PIECES = 32


def is_available(name: str) -> bool:
    """Whether the encoder can be used without a download."""
    try:
        return _files(name, download=False) is not None
    except InputError:
        return False


def fetch(name: str, progress: Progress = silent) -> None:
    """Download the encoder unless it is already here. This is the package's only use of the network."""
    if _files(name, download=False) is None and _files(name, download=True, progress=progress) is None:
        raise InputError(
            f'The pretrained model "{name}" could not be downloaded. Either this machine is offline, or Hugging Face '
            f"has no model of that name with {_TOKENIZER} and {_GRAPHS[0]}. Check both, name a folder that holds "
            "the model, or train without a pretrained start."
        )


def _files(name: str, *, download: bool, progress: Progress = silent) -> tuple[Path, Path] | None:
    if not all(map(importlib.util.find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
        raise InputError(
            'A pretrained encoder needs more packages. In the catelab folder, run: pip install ".[pretrained]"'
        )
    folder = Path(name).expanduser()

    def find(file: str) -> Path | None:
        if folder.is_dir():
            return folder / file if (folder / file).is_file() else None
        return _from_hub(name, file, download, progress)

    tokenizer = find(_TOKENIZER)
    graph = tokenizer and next(filter(None, map(find, _GRAPHS)), None)
    if not graph and folder.is_dir():
        raise InputError(f"{folder} holds no encoder. It needs {_TOKENIZER} and {' or '.join(_GRAPHS)}.")
    return (tokenizer, graph) if tokenizer and graph else None


def _from_hub(name: str, file: str, download: bool, progress: Progress) -> Path | None:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):
        def display(self, *args: object, **kwargs: object) -> None:
            progress("Downloading the pretrained model", self.n / self.total if self.total else 0)

    try:
        return Path(hf_hub_download(name, file, local_files_only=not download, tqdm_class=Reporter))
    except Exception as error:  # the hub's client raises many unrelated types, and most mean "not to be had"
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise InputError(f'The pretrained model "{name}" could not be saved. {cause_of(error)}') from error
        return None


class Encoder:
    """Turns short texts into vectors by averaging the model's last layer."""

    def __init__(self, name: str) -> None:
        files = _files(name, download=False)
        if files is None:
            raise InputError(f'The pretrained model "{name}" is not on this machine. Download it, or train without it.')
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        try:
            self._tokenizer = Tokenizer.from_file(str(files[0])).compile()
            self._session = onnxruntime.InferenceSession(files[1], providers=["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(f'The pretrained model "{name}" is damaged. Get it again.') from error

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        pieces = [self._pieces(text) for text in texts]
        lengths = np.array([len(each) for each in pieces])
        # Batches of one length need no padding, so a text's vector doesn't depend on its neighbours.
        order = np.argsort(lengths, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1)
        batches = [group[at : at + _BATCH] for group in groups for at in range(0, len(group), _BATCH)]
        vectors = []
        for done, batch in enumerate(batches, 1):
            vectors.append(self._run(np.array([pieces[at] for at in batch], np.int64)))
            progress("Looking up words in the pretrained model", done / len(batches))
        return np.concatenate(vectors)[np.argsort(order)]

    def _pieces(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(text)
        return [piece for piece, real in zip(encoding.ids, encoding.attention_mask, strict=True) if real][:_MOST_PIECES]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {each.name: offered[each.name] for each in self._session.get_inputs()})[0]
        return states.mean(axis=1) if states.ndim == 3 else states
