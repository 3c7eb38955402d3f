from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.coding import code_rows
from catelab.coder.learning import guided, train
from catelab.coder.lists.lists import term_lists
from catelab.embedding.kernels.sweep import PIECE
from catelab.embedding.loop import begin, iterate
from catelab.embedding.passes import cut_pieces
from catelab.embedding.settings import REPEATABLE_TOKENS, Settings
from catelab.embedding.warmup import warm_up
from catelab.errors import InputError
from catelab.progress import Stopped
from catelab.project.storage.model_files import load_model, save_model
from catelab.text.building import build_corpus
from catelab.text.corpus import TextSettings

NAMES = Categories.of(samples.NAMES)


def fit(corpus, categories=NAMES, **settings):
    return train(corpus, categories, Settings(**settings).resolve(corpus.n_tokens))


def same_vectors(first, second):
    return all(map(np.array_equal, vars(first.vectors).values(), vars(second.vectors).values()))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"model": "word2vec"},
        {"model": "jose"},
        {"preset": "paper", "warmup": 20},
        {"threads": 2},
        {"dimensions": 23, "negatives": 13},
        {"negatives": 1, "window": 12},
    ],
    ids=str,
)
def test_every_model_finds_the_topics(corpus, settings):
    # Eighty words meet JoSE's margin long before they are in order, so it needs the documents' help.
    ranking = "evidence" if settings.get("model") == "jose" else "similarity"
    for found in term_lists(fit(corpus, **settings), 8, ranking):
        assert {term.text for term in found.terms} <= set(samples.WORDS[found.label])


def test_order_and_labels_of_the_categories_change_nothing(corpus, model):
    other = fit(corpus, Categories.of({"Z": "price", "staff": "staff", "A": "food"}))
    assert same_vectors(model, other)
    assert [found.terms[0].text for found in term_lists(other)] == [t.terms[0].text for t in term_lists(model)][::-1]
    assert np.array_equal(code_rows(other).scores, code_rows(model).scores[:, ::-1])


def test_another_random_seed_gives_other_vectors(corpus, model):
    assert not same_vectors(model, fit(corpus, seed=1))


def test_a_run_that_is_stopped_saved_and_continued_ends_the_same(corpus, model, tmp_path):
    def stop(stage, share):
        raise Stopped

    resumed = iterate(begin(corpus, NAMES, model.plan, warm_up(corpus, model.plan)))
    with pytest.raises(Stopped):
        iterate(resumed, stop)
    save_model(resumed, tmp_path)
    resumed = load_model(tmp_path, corpus)
    while not resumed.finished:
        resumed = iterate(resumed)
    assert same_vectors(guided(resumed), model)
    assert iterate(resumed).iteration == model.plan.iterations + 1


def test_guidance_zero_is_training_without_categories(corpus, model):
    plain, other = fit(corpus, guidance=0), fit(corpus, Categories.of(["rain"]), guidance=0)
    assert np.array_equal(plain.vectors.word, other.vectors.word)
    assert not np.array_equal(plain.vectors.word, model.vectors.word)
    assert np.array_equal(plain.vectors.word, model.trained.word)
    assert plain.vectors.kappa.std() > 0


def test_the_paper_preset_adds_one_more_specific_word_an_iteration(corpus):
    plan = Settings(preset="paper").resolve(corpus.n_tokens)
    model = begin(corpus, NAMES, plan, warm_up(corpus, plan))
    for count in (1, 2, 3):
        before, model = model.representative_ids, iterate(model)
        for old, new, floor in zip(before, model.representative_ids, model.category_kappas, strict=True):
            assert (len(new), new[:-1]) == (count, old)
            assert model.vectors.kappa[new[-1]] > floor


def test_word2vec_learns_neither_kappa_nor_documents(corpus):
    model = fit(corpus, model="word2vec")
    assert (model.vectors.kappa == 1).all()
    assert (len(model.vectors.document), len(model.document_vectors)) == (0, corpus.n_documents)


def test_jose_keeps_every_vector_on_the_sphere(corpus):
    vectors = fit(corpus, Categories.of(["food", "rude waiter"]), model="jose").vectors
    for rows in (vectors.word, vectors.context, vectors.document):
        np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)


def test_an_edit_takes_over_the_vectors_and_the_iteration(corpus, model):
    edited = begin(corpus, NAMES.add("weather", ["rain"]), model.plan, warm_up(corpus, model.plan), model)
    assert np.array_equal(edited.trained.word, model.trained.word)
    assert iterate(edited).iteration == model.iteration + 1
    assert {term.text for term in term_lists(edited)[-1].terms} <= set(samples.WORDS["weather"])


def test_a_rare_seed_starts_among_its_neighbours(sample):
    corpus = build_corpus(
        lambda: [*sample[0], "The umbrella, monsoon, rain and storm with thunder."], TextSettings(min_count=5)
    )
    model = fit(corpus, Categories.of(["food", "monsoon"]))
    assert "occurs only once" in model.warnings[0]
    assert {term.text for term in term_lists(model, 5)[1].terms} <= set(samples.WORDS["weather"])


@pytest.mark.parametrize("model", ["cate", "word2vec", "jose"])
def test_the_harshest_settings_on_repetitive_text_stay_finite(model):
    texts = [" ".join([word, "spam", word, word] * 400) for word in samples.WORDS["food"]]
    corpus = build_corpus(lambda: texts, TextSettings(phrases=False))
    harsh = {"learning_rate": 0.1, "window": 100, "subsample": 0, "guidance": 10, "warmup": 2}
    trained = fit(corpus, Categories.of(["pizza", "spam"]), model=model, **harsh)
    assert all(np.isfinite(rows).all() for rows in vars(trained.vectors).values())
    assert np.isfinite(code_rows(trained).scores).all()


def test_one_long_document_is_enough(sample):
    by_topic = [text for _, text in sorted(zip(sample[1], sample[0], strict=True))]
    for found in term_lists(fit(build_corpus(lambda: [" ".join(by_topic)])), 5):
        assert {term.text for term in found.terms} <= set(samples.WORDS[found.label])


def test_pieces_cover_every_token_once():
    pieces = cut_pieces(np.array([0, 3, 3 + 2 * PIECE + 1]))
    assert pieces.tolist() == [[0, 0, 3], [1, 3, 3 + PIECE], [1, 3 + PIECE, 3 + 2 * PIECE], [1, 2003, 2004]]


def test_small_corpora_repeat_by_default():
    assert Settings().resolve(REPEATABLE_TOKENS).repeatable
    assert not Settings(threads=2).resolve(1000).repeatable
    assert replace(Settings().resolve(1000), guidance=3).unguided() == Settings().resolve(1000).unguided()


@pytest.mark.parametrize("settings", [{"model": "glove"}, {"window": 0}, {"window": 2.5}, {"subsample": float("nan")}])
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=f"(?i){next(iter(settings))}"):
        Settings(**settings)


def test_cate_needs_a_category(corpus):
    with pytest.raises(InputError, match="at least one category"):
        fit(corpus, Categories())
