from dataclasses import replace

import numpy as np
import pytest
import samples
from scipy.optimize import minimize

from catelab.codebook.categories import Categories
from catelab.coder import learning
from catelab.coder.learning import guided, train
from catelab.embedding.bags import Bags
from catelab.embedding.guidance import Guidance
from catelab.embedding.settings import Settings
from catelab.embedding.vectors import unit
from catelab.project.storage.model_files import load_model, save_model
from catelab.text.building import build_corpus
from catelab.text.corpus import TextSettings


def own_lead(model):
    """By plain cosine, how much closer the topics' words are to their own name than to the next one."""
    leads = []
    for at, label in enumerate(model.labels):
        cosines = model.similarities[[model.corpus.index[word] for word in samples.WORDS[label][1:]]]
        leads += list(cosines[:, at] - np.delete(cosines, at, axis=1).max(axis=1))
    return np.mean(leads)


def test_guidance_minimises_its_loss_and_keeps_lengths():
    random = np.random.default_rng(0)
    axes, word, target = np.linalg.qr(random.normal(size=(6, 2)))[0].T, random.normal(size=6), np.array([3.0, -1])

    def loss(x):
        return np.sum((x - unit(word)) ** 2) + 0.4 * np.sum((axes @ x - target) ** 2)

    moved = Guidance(axes, target[None], 0.4).applied(word[None], target[None])[0]
    np.testing.assert_allclose(moved, unit(minimize(loss, word).x) * np.linalg.norm(word), atol=1e-4)


@pytest.fixture(scope="module")
def muddled():
    """Each text borrows a third of its words from any topic, and training is short."""
    random, everything = np.random.default_rng(0), [word for words in samples.WORDS.values() for word in words]
    topics = random.choice(list(samples.WORDS), 1200)
    texts = [
        " ".join(random.permutation([*random.choice(samples.WORDS[t], 8), *random.choice(everything, 4)]))
        for t in topics
    ]
    corpus = build_corpus(lambda: texts)
    plan = Settings(warmup=2, iterations=3).resolve(corpus.n_tokens)
    return train(corpus, Categories.of(samples.NAMES), plan), topics


def test_names_shape_the_space_where_the_text_alone_leaves_it_muddled(muddled):
    model, topics = muddled
    corpus = model.unseeded
    plain = train(corpus, model.categories, replace(model.plan, model="word2vec"))
    assert own_lead(model) > max(own_lead(plain), own_lead(replace(model, guidance=None))) + 0.2

    named = np.isin(topics, samples.NAMES)
    documents = unit(model.document_vectors[corpus.row_document[named]])
    cosines, truth = documents @ model.category_vectors.T, [model.labels.index(topic) for topic in topics[named]]
    assert np.mean(cosines.argmax(axis=1) == truth) > 0.95


def test_guidance_grows_with_the_iterations_and_the_setting(muddled):
    model = muddled[0]

    def at(iteration, guidance=1.0):
        return own_lead(
            guided(
                replace(
                    model,
                    guidance=None,
                    iteration=iteration,
                    plan=replace(model.plan, guidance=guidance),
                )
            )
        )

    assert at(0) < at(1) < at(2) < at(3) < at(3, guidance=2)
    assert at(4) == pytest.approx(at(3), abs=1e-3)


def test_a_rejected_word_is_no_longer_drawn_to_its_category(corpus, model):
    edited = train(corpus, model.categories.reject("food", ["pizza"]), model.plan)
    term, food = corpus.index["pizza"], model.labels.index("food")
    assert edited.similarities[term, food] < model.similarities[term, food] - 0.5


def test_held_out_documents_have_no_part_in_guidance(model, monkeypatch):
    monkeypatch.setattr(learning, "guide", lambda words, seeds, weights, *_: weights)
    seen, bags = guided(replace(model, guidance=None)).guidance, model.bags
    assert bags.held_out.any() and np.array_equal(seen.toarray(), bags.weights.toarray()[~bags.held_out])


def test_documents_are_held_out_by_their_content(sample):
    def held_out(texts):
        corpus = build_corpus(lambda: texts, TextSettings(phrases=False))
        return dict(zip(texts, Bags.of(corpus, []).held_out[corpus.row_document], strict=True))

    texts, topics = sample
    by_topic = [[text for text, own in zip(texts, topics, strict=True) if own == topic] for topic in samples.WORDS]
    interleaved = [text for four in zip(*by_topic, strict=False) for text in four]
    found = held_out(interleaved)
    assert found == held_out(sorted(interleaved))
    assert all(0.07 < np.mean([found[text] for text in interleaved[at::4]]) < 0.19 for at in range(4))


@pytest.mark.parametrize("names", [["food"], ["food", "rude waiter"]])
def test_guidance_is_stored(corpus, model, tmp_path, names):
    trained = train(corpus, Categories.of(names), model.plan)
    save_model(trained, tmp_path)
    loaded = load_model(tmp_path, corpus)
    assert not np.allclose(loaded.vectors.word, loaded.trained.word, atol=0.01)
    assert np.array_equal(loaded.vectors.word, trained.vectors.word)
    assert np.array_equal(loaded.document_vectors, trained.document_vectors)


def test_a_description_guides_too(muddled):
    model = muddled[0]
    described = model.categories.describe("price", " ".join(samples.WORDS["weather"]))
    edited = guided(replace(model, guidance=None, categories=described))
    weather, price = [model.corpus.index[word] for word in samples.WORDS["weather"]], model.labels.index("price")
    assert edited.guidance.targets[weather, price].mean() > model.guidance.targets[weather, price].mean() + 0.1
