import threading
from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.coder.lists.lists import term_lists
from catelab.embedding import passes
from catelab.embedding.kernels.merging import AHEAD, merge
from catelab.embedding.loop import begin, iterate
from catelab.embedding.settings import REPEATABLE_TOKENS, SHARDS, Settings
from catelab.embedding.warmup import warm_up
from catelab.text.building import build_corpus
from catelab.text.corpus import TextSettings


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


def test_a_merge_adds_changes_that_differ_and_tempers_those_that_agree():
    random = np.random.default_rng(0)
    before, changes = random.normal(size=(5, 32)).astype(np.float32), random.normal(size=(3, 5, 32))
    changes[:, 0], changes[:, 1], changes[1:, 2] = 0, changes[0, 1], 0  # by no shard, by all alike, and by one
    changes[:, 3] += 2 * changes[0, 3]
    matrix = before.copy()
    merge(matrix, (before + changes).astype(np.float32), 0, 4, np.full(32, np.nan, np.float32))
    joint = changes[:, 3].sum(axis=0)
    partly = joint * AHEAD * (changes[:, 3] ** 2).sum() / (joint**2).sum()
    expected = [np.zeros(32), AHEAD * changes[0, 1], changes[0, 2], partly, np.zeros(32)]
    np.testing.assert_allclose(matrix - before, expected, atol=1e-5)


@pytest.mark.parametrize("settings", [{}, {"preset": "paper", "warmup": 20}, {"model": "word2vec"}, {"model": "jose"}])
def test_shards_find_the_topics_with_the_same_bits_on_any_number_of_threads(corpus, settings, monkeypatch):
    monkeypatch.setattr(passes, "SLICE_TOKENS", corpus.n_tokens // 7)
    plan = replace(Settings(**settings).resolve(corpus.n_tokens), shards=SHARDS)
    one, three = (train(corpus, Categories.of(samples.NAMES), replace(plan, threads=n)) for n in (1, 3))
    for name, rows in vars(one.vectors).items():
        assert rows.tobytes() == getattr(three.vectors, name).tobytes(), name
    for found in term_lists(three, 8, "evidence" if plan.model == "jose" else "similarity"):
        assert {term.text for term in found.terms} <= set(samples.WORDS[found.label])
    if plan.model == "jose":
        np.testing.assert_allclose(np.linalg.norm(three.vectors.word, axis=1), 1, atol=1e-5)


def test_shards_train_a_text_with_fewer_pieces_than_shards():
    corpus = build_corpus(lambda: [" ".join(samples.WORDS["food"] * 20)], TextSettings(clean=False, phrases=False))
    plan = Settings("word2vec", warmup=2).resolve(corpus.n_tokens)
    alone, shared = (warm_up(corpus, replace(plan, shards=shards)).vectors.word for shards in (1, SHARDS))
    np.testing.assert_allclose(shared, alone, atol=1e-4)


@pytest.mark.parametrize(("n_tokens", "shards"), [(REPEATABLE_TOKENS, 1), (REPEATABLE_TOKENS + 1, SHARDS)])
def test_a_repeatable_runs_schedule_depends_on_the_text_alone(n_tokens, shards):
    plans = [Settings(repeatable=True, threads=threads).resolve(n_tokens) for threads in (None, 1, 2, 64)]
    assert all(plan.repeatable and plan.shards == shards for plan in plans)
    assert not Settings(threads=2).resolve(n_tokens).repeatable
