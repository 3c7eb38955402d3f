from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.embedding.settings import Settings
from catelab.errors import InputError
from catelab.findings.comparison import aligned_maps, course_of, shared_points
from catelab.findings.maps.projection import tsne


def plain(corpus, names):
    settings = Settings(model="word2vec", iterations=1, dimensions=16)
    return train(corpus, Categories.of(names), settings.resolve(corpus.n_tokens))


@pytest.fixture(scope="module")
def word2vec(corpus):
    return plain(corpus, samples.NAMES)


def test_the_maps_words_and_colours_favour_neither_side(model, word2vec):
    left, right = shared_points([model, word2vec])
    assert left == right == shared_points([word2vec, model])[0]
    assert {point.text: point.label for point in left}["pizza"] == "food"


def test_two_sets_share_their_words_and_colour_them_all(corpus, model):
    sides = shared_points([model, plain(corpus, ["rain", "pizza"])])
    left, right = ({point.text: point.label for point in side if point.kind == "term"} for side in sides)
    assert left.keys() == right.keys()
    assert {right[word] for word in right.keys() & samples.WORDS["weather"]} == {"rain"}
    assert {*left.values()} == {*samples.NAMES} and {*right.values()} == {"rain", "pizza"}


def test_the_user_can_choose_the_words(model, word2vec):
    for side in shared_points([model, word2vec], ["Waiter", "pizza", "waiter"]):
        assert [point[:2] for point in side if point.kind == "term"] == [("waiter", "staff"), ("pizza", "food")]
    with pytest.raises(InputError, match="Try: pizza"):
        shared_points([model, word2vec], ["pizzza"])


@pytest.mark.parametrize(("method", "layout"), [("PCA", None), ("t-SNE", tsne)])
def test_a_map_is_only_turned_to_match_the_other(model, word2vec, method, layout):
    points = shared_points([model, word2vec])[0]
    courses = [course_of(points, [word2vec, model], {}), course_of(points, [word2vec], {})]
    (early, last), (beside,) = aligned_maps(courses, method, layout)
    ((alone,),) = aligned_maps(courses[1:], method, layout)

    def distances(frame):
        return np.linalg.norm(frame.positions[:, None] - frame.positions, axis=2)

    assert {early.method, last.method, beside.method} == {method}
    assert distances(beside) == pytest.approx(distances(alone), abs=2e-3)
    assert np.linalg.norm(beside.positions - last.positions) <= np.linalg.norm(alone.positions - last.positions) + 1e-2


def test_models_of_different_text_are_refused(model):
    with pytest.raises(InputError, match="different text"):
        shared_points([model, replace(model, corpus=replace(model.corpus, digest="another"))])
