"""A pretrained sentiment model: DistilBERT, tuned on the Stanford Sentiment Treebank, run in NumPy."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from catelab.embedding.pretrained.download import DownloadFailed, cached_file, download_failure_cause, download_file
from catelab.errors import InputError
from catelab.progress import Progress, silent

SENTIMENT_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MEGABYTES = 270

_FILES = ("vocab.txt", "model.safetensors")
_LAYERS, _HEADS, _HEAD_SIZE = 6, 12, 64
_BATCH_PIECES, _MOST_PIECES = 1024, 128


def has_sentiment_model() -> bool:
    return bool(importlib.util.find_spec("huggingface_hub")) and all(
        cached_file(SENTIMENT_MODEL, file) for file in _FILES
    )


def fetch_sentiment_model(progress: Progress = silent) -> None:
    """Download it unless it is already here."""
    if not importlib.util.find_spec("huggingface_hub"):
        raise InputError('The sentiment model needs a package. In the catelab folder, run: pip install ".[pretrained]"')
    failed = f'The sentiment model "{SENTIMENT_MODEL}" could not be downloaded.'
    try:
        found = all(cached_file(SENTIMENT_MODEL, f) or download_file(SENTIMENT_MODEL, f, progress) for f in _FILES)
    except InputError as error:
        raise DownloadFailed(f"{failed} {download_failure_cause(error.__cause__ or error)}") from error
    if not found:
        raise DownloadFailed(f"{failed} Hugging Face, or a proxy on the way, lacks one of its files.")


class SentimentModel:
    def __init__(self) -> None:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

        vocabulary, weights = (cached_file(SENTIMENT_MODEL, file) for file in _FILES)
        if not (vocabulary and weights):
            raise InputError(f'The sentiment model "{SENTIMENT_MODEL}" is not on this machine. Download it first.')
        try:
            ids = {piece: at for at, piece in enumerate(vocabulary.read_text(encoding="utf-8").split("\n"))}
            self._first, self._last = ids["[CLS]"], ids["[SEP]"]
            self._weights = {name.removeprefix("distilbert."): array for name, array in load_file(weights).items()}
        except Exception as error:  # safetensors raises a type of its own
            raise InputError(f"The sentiment model is damaged. Delete {weights.parent} and get it again.") from error
        tokenizer = Tokenizer(models.WordPiece(ids))
        tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
        self._tokenizer = tokenizer.compile()

    def log_odds(self, texts: Sequence[str]) -> np.ndarray:
        """That each text is positive, and not negative."""
        pieces = [[self._first, *self._tokenizer.encode(text).ids[:_MOST_PIECES], self._last] for text in texts]
        lengths, odds = np.array([len(each) for each in pieces]), np.zeros(len(texts), np.float32)
        for length in np.unique(lengths):  # batches of one length need no padding
            group = np.flatnonzero(lengths == length)
            for batch in np.array_split(group, 1 + length * len(group) // _BATCH_PIECES):
                odds[batch] = self._run(np.array([pieces[at] for at in batch]))
        return odds

    def _run(self, ids: np.ndarray) -> np.ndarray:
        words, places = (self._weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position"))
        states = self._normalised(words[ids] + places[: ids.shape[1]], "embeddings.LayerNorm")
        for layer in range(_LAYERS):
            name = f"transformer.layer.{layer}"
            asking = states if layer < _LAYERS - 1 else states[:, :1]  # the classifier reads only the first piece
            states = self._normalised(asking + self._attention(asking, states, name), f"{name}.sa_layer_norm")
            fed = self._linear(_gelu(self._linear(states, f"{name}.ffn.lin1")), f"{name}.ffn.lin2")
            states = self._normalised(states + fed, f"{name}.output_layer_norm")
        negative, positive = self._linear(self._linear(states[:, 0], "pre_classifier").clip(0), "classifier").T
        return positive - negative

    def _attention(self, asking: np.ndarray, states: np.ndarray, layer: str) -> np.ndarray:
        def by_head(inputs: np.ndarray, kind: str) -> np.ndarray:
            projected = self._linear(inputs, f"{layer}.attention.{kind}_lin")
            return projected.reshape(len(inputs), -1, _HEADS, _HEAD_SIZE).swapaxes(1, 2)

        weights = softmax(by_head(asking, "q") @ by_head(states, "k").swapaxes(2, 3) / _HEAD_SIZE**0.5, axis=-1)
        attended = (weights @ by_head(states, "v")).swapaxes(1, 2).reshape(asking.shape)
        return self._linear(attended, f"{layer}.attention.out_lin")

    def _linear(self, inputs: np.ndarray, name: str) -> np.ndarray:
        flat = inputs.reshape(-1, inputs.shape[-1]) @ self._weights[f"{name}.weight"].T  # one product is fastest
        return (flat + self._weights[f"{name}.bias"]).reshape(*inputs.shape[:-1], -1)

    def _normalised(self, states: np.ndarray, name: str) -> np.ndarray:
        standard = (states - states.mean(axis=-1, keepdims=True)) / np.sqrt(states.var(axis=-1, keepdims=True) + 1e-12)
        return standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    """Hendrycks and Gimpel's approximation, which is several times faster than the error function."""
    return 0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x)))


@lru_cache(1)
def load_sentiment_model() -> SentimentModel:
    return SentimentModel()
