"""A pretrained sentence encoder in ONNX form."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from catelab.embedding.pretrained.download import local_files, revision_of, usage_of
from catelab.embedding.pretrained.usage import POOLINGS, Usage
from catelab.embedding.vectors import unit
from catelab.errors import InputError
from catelab.progress import Progress, silent

# onnxruntime reads this as it is imported; its disable_telemetry_events() comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_BATCH_PIECES = 2048
_INPUTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "input_ids": np.asarray,
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.ones_like(ids).cumsum(axis=1) - 1,
}


class Encoder:
    """Turns texts into unit vectors. One that is too long for the model is read in parts, which are averaged."""

    def __init__(self, name: str, usage: Usage, revision: str | None = None) -> None:
        files = local_files(name)
        if files is None:
            raise InputError(f'The pretrained model "{name}" is not on this machine. Download it, or train without it.')
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads leave the cores alone
        try:
            tokenizer = Tokenizer.from_file(str(files[0]))
            tokenizer.truncation = tokenizer.padding = None
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(files[1], options, providers=["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise plain exceptions
            raise InputError(
                f'The pretrained model "{name}" can\'t be loaded. Delete {files[0].parent} and get it again.'
            ) from error
        outputs = {each.name: each for each in self._session.get_outputs()}
        self._output = outputs.get("sentence_embedding") or next(iter(outputs.values()))
        self._inputs = [each.name for each in self._session.get_inputs()]
        is_pooled = self._output.name == "sentence_embedding" or len(self._output.shape) == 2
        if not (usage.pooling or is_pooled) or not _INPUTS.keys() >= set(self._inputs):
            raise InputError(
                f'The pretrained model "{name}" needs a pooling, a layer or an input that catelab can\'t give it. '
                "Choose another, or export it to ONNX whole, with the output sentence_embedding."
            )
        self._usage, self.revision = usage, revision
        self._opening, self._closing = self._frame()

    def encode(
        self, texts: Sequence[str], progress: Progress = silent, stage: str = "Looking up words in the pretrained model"
    ) -> np.ndarray:
        distinct = {text: at for at, text in enumerate(dict.fromkeys(texts))}
        parts = [self._parts(text) for text in distinct]
        pieces, counts = [part for own in parts for part in own], np.array([len(own) for own in parts])
        lengths = np.array([len(each) for each in pieces])
        # Batches of one length need no padding, so a text's vector doesn't depend on its neighbours.
        order = np.argsort(lengths, kind="stable")
        vectors, done, total = [], 0, lengths.sum()
        for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
            for batch in np.array_split(group, 1 + lengths[group].sum() // _BATCH_PIECES):
                vectors.append(self._run(np.array([pieces[at] for at in batch], np.int64)))
                done += lengths[batch].sum()
                progress(stage, done / total)
        sums = np.add.reduceat(np.concatenate(vectors)[np.argsort(order)], np.cumsum(counts) - counts)
        return unit(sums)[[distinct[text] for text in texts]]

    def _pieces(self, text: str, *, framed: bool) -> list[int]:
        return self._tokenizer.encode(text.lower() if self._usage.lower_case else text, add_special_tokens=framed).ids

    def _frame(self) -> tuple[int, int]:
        """How many pieces stand before and after a text's own: special tokens, and the prompt."""
        bare, framed = self._pieces("a", framed=False), self._pieces("a", framed=True)
        before = next(at for at in range(len(framed)) if framed[at : at + len(bare)] == bare)
        return before + len(self._pieces(self._usage.prompt.rstrip(), framed=False)), len(framed) - len(bare) - before

    def _parts(self, text: str) -> list[list[int]]:
        """The text's pieces, in as few equal parts as fit the model, each opened and closed as a whole text is."""
        pieces = self._pieces(self._usage.prompt + text, framed=True)
        if len(pieces) <= self._usage.most_pieces:
            return [pieces]
        opening, own, closing = np.split(pieces, [self._opening, len(pieces) - self._closing])
        room = max(1, self._usage.most_pieces - len(opening) - len(closing))
        return [[*opening, *part, *closing] for part in np.array_split(own, -(-len(own) // room))]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        [states] = self._session.run([self._output.name], {name: _INPUTS[name](ids) for name in self._inputs})
        return POOLINGS[self._usage.pooling or "mean"](states) if states.ndim == 3 else states


def load_encoder(name: str) -> Encoder:
    return _loaded(name, usage_of(name) or Usage(), revision_of(name))


_loaded = lru_cache(1)(Encoder)  # kept in memory, since every edit of the categories has a few phrases to encode
