"""Other people's models. All but BERT train on the very tokens that ours do, on one thread."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import glove
import numpy as np
from gensim.models import Doc2Vec, FastText, Word2Vec
from gensim.models.doc2vec import TaggedDocument
from gensim.models.word2vec import MAX_WORDS_IN_BATCH
from scipy import sparse

from benchmarks.papers import bert, poincare
from benchmarks.papers.common import cached
from catelab.embedding.settings import Settings
from catelab.text.corpus import Corpus

GENSIM = {"vector_size": Settings.dimensions, "min_count": 1, "workers": 1, "negative": 5, "sample": 1e-4}
SKIP_GRAM = GENSIM | {"sg": 1, "alpha": 0.05}
"""With this subsampling and rate, gensim does better on corpora of this size than at its defaults."""

GLOVE_WINDOW, GLOVE_PASSES, GLOVE_CAP = 10, 25, 10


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
            model = glove.Glove(Settings.dimensions, max_count=GLOVE_CAP, random_state=0)
            model.fit(self._pairs(), epochs=GLOVE_PASSES, no_threads=1)
            return model.word_vectors.astype(np.float32)

        return self._cached("GloVe", (GLOVE_WINDOW, GLOVE_PASSES, GLOVE_CAP), compute)

    def poincare_glove(self) -> np.ndarray:
        """Points in the ball."""
        settings = GLOVE_WINDOW, GLOVE_PASSES, GLOVE_CAP, poincare.RATE, poincare.BIAS_RATE
        return self._cached(
            "Poincare", settings, lambda: poincare.fit(self._pairs(), Settings.dimensions, GLOVE_PASSES, GLOVE_CAP)
        )

    def bert(self) -> np.ndarray:
        """Each term as a text of its own."""
        return bert.encode(bert.BERT, self.corpus.terms, self.cache)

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

    def _pairs(self) -> sparse.coo_matrix:
        pairs = glove.Corpus(self.corpus.index)
        pairs.fit((words for _, words in self._pieces()), window=GLOVE_WINDOW)
        return pairs.matrix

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
