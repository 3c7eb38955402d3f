"""Other people's models. All but MiniLM train on the very tokens that ours do, on one thread."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import glove
import numpy as np
from gensim.models import Doc2Vec, FastText, Word2Vec
from gensim.models.doc2vec import TaggedDocument
from gensim.models.word2vec import MAX_WORDS_IN_BATCH
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from catelab.text.corpus import Corpus
from catelab.training.choices import DEFAULT_ENCODER
from catelab.training.settings import Settings

GENSIM = {"vector_size": Settings.dimensions, "min_count": 1, "workers": 1, "negative": 5, "sample": 1e-4}
SKIP_GRAM = GENSIM | {"sg": 1, "alpha": 0.05}
"""With this subsampling and rate, gensim does better on corpora of this size than at its defaults."""

GLOVE_WINDOW, GLOVE_PASSES, GLOVE_CAP = 10, 25, 10
MOST_PIECES = 128


def cached(folder: Path | None, name: str, inputs: object, compute: Callable[[], np.ndarray]) -> np.ndarray:
    """`inputs` is whatever the result depends on."""
    if folder is None:
        return compute()
    path = folder / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.save(path, compute(), allow_pickle=False)  # noqa: TID251
    return np.load(path, allow_pickle=False)


@dataclass(frozen=True)
class Peers:
    """Word vectors come in the order of the corpus's terms, and document vectors in that of its documents."""

    corpus: Corpus
    window: int
    passes: int
    cache: Path | None

    def word2vec(self) -> np.ndarray:
        return self._words(Word2Vec)

    def fasttext(self) -> np.ndarray:
        return self._words(FastText)

    def glove(self) -> np.ndarray:
        def compute() -> np.ndarray:
            pairs = glove.Corpus(self.corpus.index)
            pairs.fit((words for _, words in self._pieces()), window=GLOVE_WINDOW)
            model = glove.Glove(Settings.dimensions, max_count=GLOVE_CAP, random_state=0)
            model.fit(pairs.matrix, epochs=GLOVE_PASSES, no_threads=1)
            return model.word_vectors.astype(np.float32)

        return self._cached("GloVe", (GLOVE_WINDOW, GLOVE_PASSES, GLOVE_CAP), compute)

    def doc2vec(self, *, memory: bool) -> np.ndarray:
        """PV-DM with `memory`, which is gensim's default, and else PV-DBOW."""
        settings = GENSIM | {"dm": int(memory), "window": self.window, "epochs": self.passes}

        def compute() -> np.ndarray:
            return Doc2Vec([TaggedDocument(words, [at]) for at, words in self._pieces()], **settings).dv.vectors

        return self._cached("Doc2Vec", settings, compute)

    def _words(self, kind: type[Word2Vec]) -> np.ndarray:
        settings = SKIP_GRAM | {"window": self.window, "epochs": self.passes}

        def compute() -> np.ndarray:
            found = kind([words for _, words in self._pieces()], **settings).wv
            # A word whose every use went into a seed has no tokens left.
            return np.array([found[term] if term in found else 0 * found[0] for term in self.corpus.terms])

        return self._cached(kind.__name__, settings, compute)

    def _pieces(self) -> Iterator[tuple[int, list[str]]]:
        """Documents in random order, as ours are trained, and cut where gensim would drop the rest."""
        words, spans = np.array(self.corpus.terms, object)[self.corpus.tokens], list(pairwise(self.corpus.offsets))
        for document in np.random.default_rng(0).permutation(len(spans)).tolist():
            start, end = spans[document]
            for at in range(start, end, MAX_WORDS_IN_BATCH):
                yield document, words[at : min(end, at + MAX_WORDS_IN_BATCH)].tolist()

    def _cached(self, name: str, settings: object, compute: Callable[[], np.ndarray]) -> np.ndarray:
        tokens = hashlib.sha256(self.corpus.tokens.tobytes() + self.corpus.offsets.tobytes()).hexdigest()
        return cached(self.cache, name, (tokens, self.corpus.terms, settings), compute)


def minilm(texts: list[str], cache: Path | None) -> np.ndarray:
    """The mean of the last layer over each text's first word pieces. Downloads the model if it isn't here."""

    def compute() -> np.ndarray:
        tokenizer = Tokenizer.from_file(hf_hub_download(DEFAULT_ENCODER, "tokenizer.json")).compile()
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(hf_hub_download(DEFAULT_ENCODER, "onnx/model.onnx"), options)

        def encode(text: str) -> np.ndarray:
            pieces = tokenizer.encode(text)
            ids = np.array([pieces.ids[: min(sum(pieces.attention_mask), MOST_PIECES)]], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            return session.run(None, inputs)[0][0].mean(axis=0)

        return np.array([encode(text) for text in texts])

    return cached(cache, "MiniLM", (texts, MOST_PIECES), compute)
