import threading

import numpy as np
import samples

from catelab.text.building import build_corpus
from catelab.text.categories.codebook import Categories
from catelab.text.corpus import TextSettings
from catelab.training import passes
from catelab.training.loop import begin, iterate
from catelab.training.settings import Settings
from catelab.training.warmup import warm_up


def test_every_threads_steps_reach_the_categories(corpus, monkeypatch):
    plan = Settings(preset="paper", threads=4).resolve(corpus.n_tokens)
    start = begin(corpus, Categories.of(samples.NAMES), plan, warm_up(corpus, plan))
    sweep, all_begun, turn, changes = passes.sweep, threading.Barrier(4), threading.Lock(), []

    def overlapping(pieces, text, matrices, *rest):
        all_begun.wait(30)
        with turn:
            before = matrices.category.copy()
            sweep(pieces, text, matrices, *rest)
            changes.append((matrices.category - before)[:, : plan.dimensions])

    monkeypatch.setattr(passes, "sweep", overlapping)
    moved = iterate(start).vectors.category - start.vectors.category
    assert len(changes) == 4 and all(change.any() for change in changes)
    np.testing.assert_allclose(moved, sum(changes), atol=1e-5)


def test_a_text_that_repeats_itself_does_not_blow_up_the_other_words():
    random = np.random.default_rng(0)
    words = [f"w{number}" for number in range(2000)]
    chances = 1 / np.arange(1, 2001)
    prose = [" ".join(random.choice(words, 100, p=chances / chances.sum())) for _ in range(500)]
    encoded = [" ".join(np.repeat(random.choice(words, 50), 20)) for _ in range(10)]
    corpus = build_corpus(lambda: prose + encoded, TextSettings(clean=False, phrases=False))
    plan = Settings(warmup=6, learning_rate=0.1, subsample=0.001).resolve(corpus.n_tokens)
    vectors = warm_up(corpus, plan).vectors
    assert np.median(np.linalg.norm(vectors.word, axis=1)) < 10
    assert vectors.kappa.max() < 5
