"""The example's real text, where a bad list shows as it can't in the generated one."""

import numpy as np
import pytest

from catelab.analysis.coding.codes import code_rows
from catelab.analysis.health import check_health
from catelab.analysis.questions import open_topics
from catelab.analysis.separation import measure_separation
from catelab.analysis.terms.lists import term_lists
from catelab.text.building import build_corpus
from catelab.text.categories.codebook import OTHER, Categories
from catelab.text.example import example_category_sets, example_table
from catelab.training.learning import earlier_iterations, guided
from catelab.training.loop import begin, iterate
from catelab.training.settings import Settings
from catelab.training.warmup import warm_up

pytestmark = pytest.mark.xdist_group("example")

COUNTRIES, POLICIES = example_category_sets().values()
NARROW = Categories.of(["immigration", "environment", "trade"])
FILLER = {"america", "americans", "people", "tonight", "country", "men", "love", "hard", "government", "congress"}


@pytest.fixture(scope="module")
def texts():
    return example_table().texts()


@pytest.fixture(scope="module")
def trained(texts):
    """A model for any categories, from one set of passes."""
    corpus = build_corpus(lambda: texts)
    plan = Settings().resolve(corpus.n_tokens)
    last = begin(corpus, NARROW, plan, warm := warm_up(corpus, plan))
    while not last.finished:
        last = iterate(last)
    last = guided(last)
    return lambda categories: guided(begin(corpus, categories, plan, warm, after=last))


def lists(model):
    return {own.label: {term.text for term in own.terms} for own in term_lists(model, 10)}


@pytest.mark.parametrize(
    ("categories", "expected"),
    [
        (COUNTRIES, {"britain": "great britain, british, parliament", "spain": "spanish, cuba, madrid"}),
        (POLICIES, {"economy": "inflation, recession", "education": "schools, teachers", "energy": "oil, solar"}),
        (NARROW, {"immigration": "aliens, border", "environment": "pollution, wildlife", "trade": "commerce"}),
    ],
)
def test_lists_say_what_a_category_means(trained, categories, expected):
    found = lists(trained(categories))
    assert all(set(terms.split(", ")) <= found[label] for label, terms in expected.items()), found
    assert not any(FILLER & terms for terms in found.values()), found


def test_narrow_names_leave_the_rest_to_other_whose_topics_can_be_seen(trained, texts):
    model = trained(NARROW)
    codes = code_rows(model).categories()
    assert np.mean(codes == OTHER) > 0.7 and 150 < np.sum(codes == "immigration") < 600
    stems = "migra", "alien", "naturaliz", "refugee", "border", "chinese"
    assert (
        np.mean([any(stem in texts[row].lower() for stem in stems) for row in np.flatnonzero(codes == "immigration")])
        > 0.7
    )
    assert any({"troops", "army", "navy", "indians"} & set(topic.terms) for topic in open_topics(model)[1])


def test_right_seeds_widen_their_category_and_leave_the_others(trained):
    seeds = ["immigrants", "aliens", "naturalization", "citizenship", "border", "refugees"]
    before, after = (code_rows(trained(each)).categories() for each in (NARROW, NARROW.add_seeds("immigration", seeds)))
    assert np.mean(after[before == "immigration"] == "immigration") > 0.8 and np.sum(after == "immigration") < 900
    assert np.mean(after[before == "trade"] == "trade") > 0.95

    before, after = (
        code_rows(trained(each)).categories() for each in (POLICIES, POLICIES.add_seeds("economy", ["jobs"]))
    )
    assert np.mean(after == "agriculture") == pytest.approx(np.mean(before == "agriculture"), abs=0.005)


def test_a_rejection_takes_its_documents_but_a_common_word_does_not(trained, texts):
    def coded(label, *rejected):
        return code_rows(trained(COUNTRIES.reject(label, rejected))).categories() == label

    about_tribes = np.array(["indians" in text.lower() and "mexic" not in text.lower() for text in texts])
    assert coded("mexico", "indians", "tribes")[about_tribes].sum() < coded("mexico")[about_tribes].sum() / 3
    named = np.array(["mexico" in text.lower() for text in texts])
    assert coded("mexico", "government", "america")[named].mean() > 0.7


def test_an_answer_moves_the_topic_that_was_asked_about(trained):
    model = trained(POLICIES)
    asked = open_topics(model)[0][0]
    rows = model.bags.documents[model.bags.holding([[model.corpus.index[seed] for seed in asked.seeds]])[:, 0]]
    no, unanswered, yes = (
        np.mean(code_rows(trained(each)).categories()[np.isin(model.corpus.row_document, rows)] == asked.label)
        for each in (POLICIES.reject(asked.label, asked.seeds), POLICIES, POLICIES.add_seeds(asked.label, asked.seeds))
    )
    assert no + 0.1 < unanswered < yes - 0.1


def test_a_rare_name_that_takes_much_is_flagged_and_a_good_one_is_not(trained):
    health = check_health(trained(Categories.of(["terrorism", "indians"])))
    assert (health["terrorism"].level, health["indians"].level) == ("poor", "good")
    assert "only" in health["terrorism"].text


def test_separation_rises_over_the_iterations_and_beats_arbitrary_words(trained):
    model = trained(POLICIES)
    first, last = measure_separation(next(earlier_iterations(model))), measure_separation(model)
    assert first.overall < last.overall and last.lead == 1
