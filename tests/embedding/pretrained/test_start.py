import random

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.coding import code_rows
from catelab.coder.learning import train
from catelab.coder.lists.lists import term_lists
from catelab.embedding.loop import make_passes
from catelab.embedding.methods import MODELS
from catelab.embedding.pretrained.vector_files import write_vectors
from catelab.embedding.settings import Settings
from catelab.embedding.vectors import unit
from catelab.errors import InputError
from catelab.text.building import build_corpus


@pytest.fixture(scope="module")
def jumble():
    """Words in random order, from which nothing can be learned."""
    rng, words = random.Random(0), [word for topic in samples.WORDS.values() for word in topic]
    return build_corpus(lambda: [" ".join(rng.sample(words, 6)) for _ in range(150)])


def fit(corpus, categories, source, model="cate"):
    return make_passes(
        corpus, Categories.of(categories), Settings(model, pretrained=str(source)).resolve(corpus.n_tokens)
    )


@pytest.mark.parametrize("model", MODELS)
def test_an_encoder_brings_what_the_text_cannot_teach(jumble, default_encoder, model):
    for found in term_lists(fit(jumble, ["rain", "pasta"], default_encoder, model), 3, "similarity"):
        assert {term.text for term in found.terms} <= set(samples.WORDS["weather" if found.label == "rain" else "food"])


@pytest.mark.parametrize("model", ["cate", "jose"])
def test_documents_start_among_their_words(jumble, default_encoder, model):
    trained = fit(jumble, ["rain"], default_encoder, model)
    means = trained.bags.means(trained.corpus, trained.unit_words)
    assert (unit(trained.document_vectors) * unit(means)).sum(axis=1).mean() > 0.8


def test_with_an_encoder_a_name_need_not_occur(corpus, sample, default_encoder):
    names = Categories.of(["Cuisine & meals", "Pricing / affordability", "Meteorology"])
    model = train(corpus, names, Settings(pretrained=str(default_encoder)).resolve(corpus.n_tokens), sample[0])
    expected = {"food": "Cuisine & meals", "price": "Pricing / affordability", "weather": "Meteorology"}
    codes = code_rows(model).best_categories()
    assert np.mean([code == expected[t] for code, t in zip(codes, sample[1], strict=True) if t in expected]) > 0.95
    assert ["closest terms stand in" in warning for warning in model.warnings] == [False, True, True]
    assert model.warnings[0].endswith("stand for it: price.")


def test_a_file_of_vectors_starts_the_words_it_has(jumble, tmp_path):
    words = samples.WORDS["food"] + samples.WORDS["weather"]
    vectors = np.repeat(np.eye(2, 7), 15, axis=0) + np.random.default_rng(0).normal(0, 0.05, (30, 7))
    with (tmp_path / "v.txt").open("wb") as file:
        write_vectors(file, words, vectors.astype(np.float32))
    model = fit(jumble, ["food", "rain"], tmp_path / "v.txt")
    assert {term.text for term in term_lists(model, 10, "similarity")[0].terms} <= set(samples.WORDS["food"])
    assert "cover 50%" in model.warnings[0]
    with pytest.raises(InputError, match="does not occur"):
        fit(jumble, ["meteorology"], tmp_path / "v.txt")


def test_training_never_downloads(jumble, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: pytest.fail("It asked the network."))
    with pytest.raises(InputError, match="not on this machine"):
        fit(jumble, ["food"], "someone/some-model")
    with pytest.raises(InputError, match="holds no encoder"):
        fit(jumble, ["food"], tmp_path)
