"""A task of CatE's experiments, and a corpus of JoSE's, with every model that is compared on it."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from benchmarks.corpora import load_corpus, load_task
from benchmarks.papers import bert
from benchmarks.papers.common import fit, mean_vectors
from benchmarks.papers.peers import Peers
from catelab.codebook.categories import Categories
from catelab.codebook.seeds import seed_corpus
from catelab.embedding.model import Model
from catelab.embedding.settings import Settings
from catelab.text.building import build_corpus
from catelab.text.corpus import TextSettings

TASKS = ("places", "topics", "cuisines", "sentiment")
WARMUP, ITERATIONS = 4, 6
"""Fixed, where the product chooses by the size of the corpus, so that the peers' vectors outlive a change to that."""

DOCUMENT_WINDOW, DOCUMENT_PASSES = 10, 20
SIF_SMOOTHING = 1e-3


class CategoryStudy:
    """Embeddings see every text and no label. `documents` are the labelled ones, each text once."""

    def __init__(self, corpora: Path, name: str, cache: Path | None) -> None:
        task = load_task(corpora, name)
        self.names, self._unseeded = task.names, build_corpus(lambda: task.texts)
        self.corpus = seed_corpus(self._unseeded, Categories.of(task.names)).corpus
        self.peers = Peers(self.corpus, Settings.window, WARMUP + ITERATIONS, cache)
        rows = np.flatnonzero(task.labels.notna() & (self.corpus.row_document >= 0))
        self.documents, first = np.unique(self.corpus.row_document[rows], return_index=True)
        self.labels = pd.factorize(task.labels.iloc[rows[first]])[0]
        self.texts = [task.texts[row] for row in rows[first]]

    def ours(self, model: str = "cate", guidance: float = Settings.guidance) -> Model:
        return fit(self._unseeded, self.names, model=model, guidance=guidance, warmup=WARMUP, iterations=ITERATIONS)


class DocumentStudy:
    """A corpus as JoSE's authors took it: uncleaned, with any headers. Methods give a vector for each row."""

    def __init__(self, corpora: Path, name: str, cache: Path | None) -> None:
        self.table, self._cache = load_corpus(corpora, name), cache
        texts = self.table["header"] + "\n\n" + self.table["text"] if "header" in self.table else self.table["text"]
        self.corpus = build_corpus(texts.tolist, TextSettings(clean=False))
        self.peers = Peers(self.corpus, DOCUMENT_WINDOW, DOCUMENT_PASSES, cache)

    def jose(self) -> np.ndarray:
        return self._by_row(self._ours("jose").document_vectors)

    def doc2vec(self, *, memory: bool) -> np.ndarray:
        return self._by_row(self.peers.doc2vec(memory=memory))

    def mean_word2vec(self) -> np.ndarray:
        return self._by_row(mean_vectors(self.corpus, self._words))

    def sif(self) -> np.ndarray:
        """Smooth inverse frequency: a mean that discounts common words, less the first singular direction."""
        weights = SIF_SMOOTHING / (SIF_SMOOTHING + self.corpus.counts / self.corpus.n_tokens)
        means = mean_vectors(self.corpus, weights[:, None].astype(np.float32) * self._words)
        shared = randomized_svd(means, 1, random_state=0)[2]
        return self._by_row(means - means @ shared.T @ shared)

    def minilm(self) -> np.ndarray:
        """Without the header, which would use up most of the word pieces that it reads."""
        return bert.encode(bert.MINILM, self.table["text"].tolist(), self._cache)

    @cached_property
    def _words(self) -> np.ndarray:
        return self._ours("word2vec").vectors.word

    def _ours(self, model: str) -> Model:
        return fit(self.corpus, model=model, window=DOCUMENT_WINDOW, iterations=DOCUMENT_PASSES, warmup=0)

    def _by_row(self, vectors: np.ndarray) -> np.ndarray:
        """A duplicate shares its twin's vector, and a row without words gets zeros."""
        return np.vstack([vectors, np.zeros_like(vectors[0])])[self.corpus.row_document]
