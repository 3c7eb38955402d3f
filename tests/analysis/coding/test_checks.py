import re
from dataclasses import replace

import numpy as np
import pytest
import samples
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, f1_score, precision_recall_fscore_support

from catelab.analysis.coding import checks as trust
from catelab.analysis.coding.codes import code_rows
from catelab.errors import InputError
from catelab.figures.confusion import confusion_figure
from catelab.figures.style import look_of
from catelab.text.categories.codebook import Categories

LABELS = ["<i>a</i>", "b", "Other"]


def table_of(labels):
    return samples.table({"text": ["x"] * len(labels), "label": labels})


def noisy(random, size):
    true = random.choice(LABELS, size)
    return true, np.where(random.random(size) < 0.7, true, random.choice(LABELS, size))


@pytest.fixture(scope="module")
def truth(sample, model):
    table = table_of(sample[1])
    return trust.truth_from_column(table, "label", trust.propose_mapping(table, "label", model.categories))


def test_values_are_matched_by_label_seed_or_stem():
    table = table_of(["PRICES", "waiter", "other", "misc", "", "misc"])
    mapping = trust.propose_mapping(table, "label", Categories.of({"Price": "cost", "Staff": "waiter"}))
    assert mapping == {"misc": None, "PRICES": "Price", "waiter": "Staff", "other": "Other"}
    assert trust.truth_from_column(table, "label", mapping).codes.tolist() == ["Price", "Staff", *["Other"] * 3]
    assert trust.truth_from_column(table, "label", mapping, unmapped_is_other=False).rows.tolist() == [0, 1, 2]


def test_a_value_that_holds_one_category_is_matched_and_one_that_holds_two_is_not():
    table = table_of(["03_price", "shop.staff", "price or staff"])
    mapping = trust.propose_mapping(table, "label", Categories.of(["price", "staff"]))
    assert mapping == {"03_price": "price", "shop.staff": "staff", "price or staff": None}


def test_figures_agree_with_scikit_learn_and_scipy():
    true, given = noisy(np.random.default_rng(0), 200)
    score = trust.score_codes("x", LABELS, true, given)
    ours = [(own.precision.value, own.recall.value, own.f1.value, own.rows) for own in score.categories]
    assert np.allclose(np.transpose(ours), precision_recall_fscore_support(true, given, labels=LABELS))
    assert np.array_equal(score.confusion, confusion_matrix(true, given, labels=LABELS))
    assert score.macro_f1.value == pytest.approx(f1_score(true, given, labels=LABELS[:2], average="macro"))
    wilson = binomtest(int(np.sum(true == given)), 200).proportion_ci(method="wilson")
    assert score.accuracy[1:] == pytest.approx(tuple(wilson), abs=1e-4)
    drawn = str(confusion_figure(score, look_of({})).to_dict())
    assert "&lt;i&gt;a" in drawn and "<i>" not in drawn


def test_intervals_cover_the_true_f1_about_as_often_as_promised():
    random = np.random.default_rng(0)
    scores = [trust.score_codes("x", LABELS, *noisy(random, 60)) for _ in range(200)]
    for estimates in [score.macro_f1 for score in scores], [score.categories[0].f1 for score in scores]:
        assert 0.9 <= np.mean([low <= 0.8 <= high for _, low, high in estimates]) < 1


def test_a_small_perfect_sample_is_not_certain():
    score = trust.score_codes("x", LABELS, np.array(["b"] * 5), np.array(["b"] * 5))
    assert score.macro_f1.value == 1 and score.macro_f1.low < 0.9
    assert score.categories[0][1:] == (0, None, None, None)


def test_counting_seeds_is_a_keyword_search(sample, model):
    for text, topic, code in zip(*sample, trust.count_seeds(model), strict=True):
        assert code == (topic if topic in model.labels and topic in re.findall(r"\w+", text.lower()) else "Other")


def test_codings_stand_side_by_side(truth, model):
    second = replace(model, plan=replace(model.plan, model="word2vec"))
    check = trust.check_codes(truth, model, code_rows(model), second=second)
    assert [score.name for score in check.scores] == ["CatE", "word2vec", "Counting the seeds"]
    assert check.rows == 1200 and check.scores[0].macro_f1.low > check.scores[2].macro_f1.high


def test_corrected_rows_are_neither_checked_nor_sampled(truth, model):
    first = trust.blind_sample(code_rows(model), 30)
    coding = code_rows(model, corrections={first[0]: "food"})
    assert trust.blind_sample(coding, 60)[:29] == first[1:] != trust.blind_sample(coding, 29, seed=1)
    check = trust.check_codes(trust.truth_from_answers({row: truth.codes[row] for row in first}), model, coding)
    assert check.rows == 29 and "corrected" in check.notes[0]
    with pytest.raises(InputError, match="No labelled row"):
        trust.check_codes(trust.truth_from_answers({first[0]: "food", first[1]: "deleted"}), model, coding)


def test_the_probe_finds_real_labels_but_not_shuffled_ones(truth, model):
    assert trust.probe(truth, model).accuracy > 0.9
    shuffled = trust.Truth(truth.rows[:300], np.random.default_rng(0).permutation(truth.codes)[:300])
    assert trust.probe(shuffled, model).accuracy < 0.4
    with pytest.raises(InputError, match="two labels"):
        trust.probe(trust.Truth(truth.rows[:6], truth.codes[:6]), model)


def test_duplicates_share_a_fold_and_classes_are_dealt_evenly():
    documents = np.tile(np.random.default_rng(0).permutation(20), 2)
    folds = trust.folds_of(documents, documents % 2)
    assert np.array_equal(folds[:20], folds[20:])
    assert np.bincount(folds[documents % 2 == 0]).tolist() == [4] * 5
