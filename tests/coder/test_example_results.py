"""The example's real text, where a bad result shows as it can't in the generated one."""

import re

import numpy as np
import pytest
from sklearn.metrics import f1_score

from catelab.codebook.categories import OTHER, Categories
from catelab.coder.coder import with_answers
from catelab.coder.coding import code_rows, code_texts
from catelab.coder.learning import earlier_iterations, guided, train
from catelab.coder.lists.lists import term_lists
from catelab.coder.questions import questions
from catelab.embedding.loop import begin, iterate
from catelab.embedding.settings import Settings
from catelab.embedding.warmup import warm_up
from catelab.findings.comparison import shared_points
from catelab.findings.maps.projection import point_vectors
from catelab.findings.separation import measure_separation
from catelab.findings.signs import signs_of
from catelab.findings.topics.other_topics import other_topics
from catelab.project.example import example_category_sets, example_table
from catelab.text.building import build_corpus

pytestmark = pytest.mark.xdist_group("example")

COUNTRIES, AFFAIRS, POLICIES = example_category_sets().values()
NARROW = Categories.of(["immigration", "environment", "trade"])
FILLER = {"america", "americans", "people", "tonight", "country", "men", "love", "hard", "government", "congress"}
RARE = {
    "piracy": r"pira(cy|cies|tes?|tical)\b|freeboot|privateer",
    "patents": r"\bpatent|\binvent(ion|or)",
    "polygamy": r"polygam|mormon|plural marriage|bigamy",
}
"""What a paragraph on each says. The weights were fitted on none of these names."""


@pytest.fixture(scope="module")
def texts():
    return example_table().texts()


@pytest.fixture(scope="module")
def corpus(texts):
    return build_corpus(lambda: texts)


@pytest.fixture(scope="module")
def trained(corpus):
    """A model for any categories, from one set of passes."""
    plan = Settings().resolve(corpus.n_tokens)
    last = begin(corpus, NARROW, plan, warm := warm_up(corpus, plan))
    while not last.finished:
        last = iterate(last)
    last = guided(last)
    return lambda categories: guided(begin(corpus, categories, plan, warm, after=last))


@pytest.fixture(scope="module")
def saying(texts):
    return lambda pattern: np.array([bool(re.search(pattern, text.lower())) for text in texts])


def lists(model):
    return {own.label: {term.text for term in own.terms} for own in term_lists(model, 10)}


def members(model):
    coding = code_rows(model)
    return dict(zip(coding.labels, coding.membership().T, strict=True))


@pytest.mark.parametrize(
    ("categories", "expected"),
    [
        (COUNTRIES, {"britain": "great britain, british, parliament", "spain": "spanish, cuba, madrid"}),
        (POLICIES, {"economy": "inflation, recession", "education": "schools, teachers", "energy": "oil, solar"}),
        (NARROW, {"immigration": "aliens, border", "environment": "pollution, wildlife", "trade": "exports"}),
        pytest.param(
            NARROW,
            {"trade": "commerce"},
            marks=pytest.mark.xfail(reason="A synonym that the text lists with a name passes for its sibling."),
        ),
    ],
)
def test_lists_say_what_a_category_means(trained, categories, expected):
    found = lists(trained(categories))
    assert all(set(terms.split(", ")) <= found[label] for label, terms in expected.items()), found
    assert not any(FILLER & terms for terms in found.values()), found


def test_a_rare_name_alone_gets_fifteen_rows_of_twenty_right_and_misses_few(trained, saying):
    for label, coded in members(trained(Categories.of(list(RARE)))).items():
        assert saying(RARE[label])[coded].mean() >= 15 / 20, label
        assert coded[saying(rf"\b{label}\b")].mean() > 0.9, label


def test_narrow_names_leave_the_rest_to_other_whose_topics_can_be_seen(trained, saying):
    model = trained(NARROW)
    codes = code_rows(model).categories()
    assert np.mean(codes == OTHER) > 0.7 and 100 < np.sum(codes == "immigration") < 600
    assert saying("migra|alien|naturaliz|refugee|border|chinese")[codes == "immigration"].mean() > 0.7
    assert any({"troops", "army", "navy", "indians"} & set(topic.terms) for topic in other_topics(model))


def test_right_seeds_count_fully_cost_nothing_and_leave_the_others(trained, saying):
    seeds = ["immigrants", "aliens", "naturalization", "citizenship", "border", "refugees"]
    before, after = (members(trained(each)) for each in (NARROW, NARROW.add_seeds("immigration", seeds)))
    assert after["immigration"][before["immigration"]].mean() > 0.95 and after["immigration"].sum() < 900
    assert all(after["immigration"][saying(rf"\b{seed}\b")].mean() > 0.45 for seed in seeds)  # many say it in passing
    short = [f"We must now turn to {seed}." for seed in seeds]
    assert set(code_texts(trained(NARROW.add_seeds("immigration", seeds)), short.copy)[0].categories()) == {
        "immigration"
    }
    assert after["trade"][before["trade"]].mean() > 0.95

    before, after = (members(trained(each)) for each in (POLICIES, POLICIES.add_seeds("economy", ["jobs"])))
    assert after["agriculture"].mean() == pytest.approx(before["agriculture"].mean(), abs=0.005)


def test_a_rejected_word_stops_counting_and_leaves_the_rest(trained, saying):
    before, after = (trained(each) for each in (POLICIES, POLICIES.reject("agriculture", ["products"])))
    assert (
        "farmers" in lists(after)["agriculture"]
        and len(lists(before)["agriculture"] - lists(after)["agriculture"]) <= 2
    )
    kept = members(after)["agriculture"][members(before)["agriculture"] & saying(r"farmers|cotton|wheat")]
    assert kept.mean() > 0.85


def test_a_rejection_loses_the_texts_that_rest_on_it_but_a_common_word_does_not(trained, saying):
    def coded(label, *rejected):
        return members(trained(COUNTRIES.set_reach(label, "topic").reject(label, rejected)))[label]

    about_tribes = saying("indians") & ~saying("mexic")
    assert coded("mexico", "indians", "tribes")[about_tribes].sum() < 0.7 * coded("mexico")[about_tribes].sum()
    assert coded("mexico", "government", "america")[saying("mexico")].mean() > 0.7


def test_the_analyst_can_move_the_reach(trained):
    by_words, by_topic = (trained(Categories.of(list(RARE)).set_reach("piracy", reach)) for reach in ("words", "topic"))
    narrow, broad = members(by_words), members(by_topic)
    assert [signs_of(each)["piracy"].reach for each in (by_words, by_topic)] == ["words", "topic"]
    assert broad["piracy"].sum() > 5 * narrow["piracy"].sum() and broad["piracy"][narrow["piracy"]].all()
    assert np.mean(broad["patents"] == narrow["patents"]) > 0.999


@pytest.mark.parametrize(("start", "meant"), [("words", "topic"), ("topic", "words")])
def test_five_answers_move_the_codes_towards_the_reach_that_is_meant(trained, start, meant):
    candidates = "economy", "health", "energy", "military", "environment"
    label = next(name for name, sign in signs_of(trained(Categories.of(candidates))).items() if sign.reach == start)
    truth = members(trained(Categories.of(candidates).set_reach(label, meant)))[label]
    first = model = trained(Categories.of(candidates))
    for _ in range(5):
        (row,) = questions(model, label, 1)
        model = with_answers(model, {label: {**model.answers.get(label, {}), row: bool(truth[row])}})
    before, after = members(first), members(model)
    assert f1_score(truth, after[label]) > f1_score(truth, before[label]) + 0.1
    assert all(np.array_equal(before[other], after[other]) for other in candidates if other != label)


@pytest.mark.parametrize("categories", [COUNTRIES, AFFAIRS, POLICIES])
def test_separation_rises_over_the_iterations(trained, categories):
    model = trained(categories)
    assert 1.05 * measure_separation(next(earlier_iterations(model))).overall < measure_separation(model).overall


def test_the_same_words_regroup_from_one_set_to_the_other(trained):
    models = trained(COUNTRIES), trained(AFFAIRS)
    sides = [[point for point in side if point.kind == "term"] for side in shared_points(models)]

    def grouped(model, points):
        """How often a word's nearest neighbour has its colour."""
        vectors, labels = point_vectors(model, points), np.array([point.label for point in points])
        return np.mean(labels[np.argmax(vectors @ vectors.T - 2 * np.eye(len(points)), axis=1)] == labels)

    assert len(sides[0]) > 80
    for own, other, points in (*models, sides[0]), (*models[::-1], sides[1]):
        assert grouped(own, points) > grouped(other, points) + 0.15


def test_cate_as_published_knows_a_name_that_the_text_uses_inside_a_phrase(corpus):
    model = train(corpus, COUNTRIES, Settings(preset="paper").resolve(corpus.n_tokens))
    nearest = {own.label: {term.text for term in own.terms} for own in term_lists(model, 5, "similarity")}
    assert {"great britain", "british"} <= nearest["britain"] and "great britain" in lists(model)["britain"]
