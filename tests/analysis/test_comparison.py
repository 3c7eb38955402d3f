from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.analysis.comparison import Nearest, aligned_maps, course_of, nearest_words, shared_points
from catelab.analysis.maps.projection import tsne
from catelab.analysis.separation import Separation
from catelab.analysis.verdict import judge_models, judge_sets
from catelab.errors import InputError
from catelab.text.categories.codebook import Categories
from catelab.training.loop import train
from catelab.training.settings import Settings


def plain(corpus, names):
    settings = Settings(model="word2vec", warmup=4, iterations=1, dimensions=16)
    return train(corpus, Categories.of(names), settings.resolve(corpus.n_tokens))


@pytest.fixture(scope="module")
def word2vec(corpus):
    return plain(corpus, samples.NAMES)


def test_both_sides_nearest_words_are_by_cosine_and_judged_by_the_text(model, word2vec):
    for side in (model, word2vec):
        nearest = nearest_words(side, count=70)
        cosines = [term.similarity for term in nearest.lists[0].terms]
        assert cosines == sorted(cosines, reverse=True)
        assert nearest.misplaced["food"]["waiter"] == "staff"
        assert not nearest.misplaced["food"].keys() & {*samples.WORDS["food"], *samples.FILLER}


def test_the_maps_words_and_colours_favour_neither_side(model, word2vec):
    left, right = shared_points(model, word2vec)
    assert left == right == shared_points(word2vec, model)[0]
    assert {point.text: point.label for point in left}["pizza"] == "food"


def test_two_sets_share_their_words_and_colour_their_own(corpus, model):
    sides = shared_points(model, plain(corpus, ["rain", "pizza"]))
    left, right = ({point.text: point.label for point in side if point.kind == "term"} for side in sides)
    assert left.keys() == right.keys()
    assert left["waiter"] == "staff" and {right[word] for word in right.keys() & samples.WORDS["weather"]} == {"rain"}
    assert {*left.values(), *right.values()} <= {*samples.NAMES, "rain", "pizza", None}


@pytest.mark.parametrize(("method", "layout"), [("PCA", None), ("t-SNE", tsne)])
def test_a_map_is_only_turned_to_match_the_other(model, word2vec, method, layout):
    points = shared_points(model, word2vec)[0]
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
        shared_points(model, replace(model, corpus=replace(model.corpus, digest="another")))


def headline(ours, theirs, mix_ups=(0, 0), n_held_out=2000):
    separations = [Separation(overall, overall and 0.4, ()) for overall in (ours, theirs)]
    nearest = [Nearest([], {"food": dict.fromkeys(range(count), "staff")}) for count in mix_ups]
    return " ".join(judge_models(["CatE", "word2vec"], separations, nearest, n_held_out)[1:])


def test_the_verdict_follows_the_held_out_documents():
    assert headline(0.8, 0.7).startswith("CatE tells these categories apart better than word2vec")
    assert headline(0.7, 0.8, mix_ups=(0, 9)).startswith("word2vec tells these categories apart better than CatE")
    for draw in (headline(0.81, 0.8, mix_ups=(0, 2)), headline(0.8, 0.7, n_held_out=40)):
        assert draw.startswith("word2vec does as well as CatE")
    assert headline(0.8, 0.8, (0, 9)).startswith("CatE has the cleaner nearest words. On documents, word2vec does as")
    assert headline(0.8, 0.8, (9, 0)).startswith("word2vec has the cleaner")


def test_the_verdict_says_when_a_lead_means_little():
    assert "arbitrary" not in headline(0.8, 0.4)
    assert "Neither clearly beats arbitrary words" in headline(0.45, 0.35)
    assert "A tidy map proves nothing" in headline(0.2, 0.1)
    assert "too little evidence" in headline(None, None)


def test_no_set_wins_but_one_may_be_in_doubt():
    good, bad = Separation(0.8, 0.4, ()), Separation(0.2, 0.4, ())
    assert [judge_sets("ab", pair).outcome for pair in ([good, good], [good, bad])] == ["draw", "doubt"]
