import numpy as np
import pytest
import samples
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, confusion_matrix, f1_score, precision_recall_fscore_support

from catelab.codebook.categories import Categories
from catelab.coder.coding import code_rows
from catelab.coder.labels import Told, read_labels
from catelab.dictionary.counting import code_exactly
from catelab.dictionary.lookup import Lookup
from catelab.errors import InputError
from catelab.export.figures.confusion import confusion_figure
from catelab.export.figures.style import look_of
from catelab.findings.checks.accuracy import Given, check_codes, score_codes
from catelab.findings.checks.probe import folds_of, probe
from catelab.findings.checks.truth import LabelColumn, blind_sample
from catelab.ingest.table import Table

LABELS = ["<i>a</i>", "b"]


def column_of(cells, categories):
    return LabelColumn(samples.table({"text": ["x"] * len(cells), "label": cells}), "label", categories)


def noisy(random, size):
    """Positions among the labels and Other."""
    true = random.choice(3, size)
    return true, np.where(random.random(size) < 0.7, true, random.choice(3, size))


def score_of(true, given):
    return score_codes("x", LABELS, true[:, None] == [0, 1], Given(given, given[:, None] == [0, 1]))


@pytest.fixture(scope="module")
def truth(sample):
    return {row: (topic if topic in samples.NAMES else "Other",) for row, topic in enumerate(sample[1])}


def test_values_are_matched_by_label_seed_or_stem():
    cells = ["PRICES", "waiter", "other", "misc", "", "misc"]
    column = column_of(cells, Categories.of({"Price": "cost", "Staff": "waiter"}))
    assert column.proposed() == {"misc": None, "PRICES": "Price", "waiter": "Staff", "other": "Other"}
    assert column.truth(column.proposed()) == {0: ("Price",), 1: ("Staff",), 2: ("Other",)}
    assert column.first_row("misc") == 3


def test_a_value_that_holds_one_category_is_matched_and_one_that_holds_two_is_not():
    cells = ["03_price", "shop.staff", "price or staff", "staff_price"]
    proposed = column_of(cells, Categories.of(["price", "staff", "staff price"])).proposed()
    assert list(proposed.values()) == ["price", "staff", None, "staff price"]


def test_cells_are_read_as_they_are_for_training():
    categories = Categories.of(["food", "service", "wine, beer"])
    cells = ["['food' 'service']", "Service; food", "[]", "", "Other", "wine, beer", "food, service", "(blank)"]
    column = column_of(cells, categories)
    assert column.truth(column.proposed()) == read_labels(cells, categories.labels, "the column")
    assert column.truth(column.proposed())[0] == ("food", "service")


def test_figures_agree_with_scikit_learn_and_scipy():
    true, given = noisy(np.random.default_rng(0), 200)
    score = score_of(true, given)
    ours = [(own.precision.value, own.recall.value, own.f1.value, own.rows) for own in score.categories]
    assert np.allclose(np.transpose(ours), precision_recall_fscore_support(true, given))
    assert np.array_equal(score.confusion, confusion_matrix(true, given))
    assert score.macro_f1.value == pytest.approx(f1_score(true, given, labels=[0, 1], average="macro"))
    wilson = binomtest(int(np.sum(true == given)), 200).proportion_ci(method="wilson")
    assert score.accuracy[1:] == pytest.approx(tuple(wilson), abs=1e-4)
    drawn = str(confusion_figure(score, look_of({})).to_dict())
    assert "&lt;i&gt;a" in drawn and "<i>" not in drawn


def test_several_codes_a_row_are_scored_as_scikit_learn_does():
    random = np.random.default_rng(0)
    true = random.random((300, 4)) < 0.3
    said = true ^ (random.random(true.shape) < 0.2)
    main = np.where(said.any(axis=1), said.argmax(axis=1), 4)
    score = score_codes("x", list("abcd"), true, Given(main, said))
    ours = [(own.precision.value, own.recall.value, own.f1.value, own.rows) for own in score.categories[:-1]]
    assert np.allclose(np.transpose(ours), precision_recall_fscore_support(true, said))
    assert score.macro_f1.value == pytest.approx(f1_score(true, said, average="macro"))
    assert score.exact.value == accuracy_score(true, said) < score.accuracy.value


def test_intervals_cover_the_true_f1_about_as_often_as_promised():
    random = np.random.default_rng(0)
    scores = [score_of(*noisy(random, 60)) for _ in range(200)]
    for estimates in [score.macro_f1 for score in scores], [score.categories[0].f1 for score in scores]:
        assert 0.9 <= np.mean([low <= 0.8 <= high for _, low, high in estimates]) < 1


def test_the_interval_lies_about_the_f1_of_many_small_categories():
    true = np.arange(300) % 75
    given = np.where(np.random.default_rng(0).random(300) < 0.3, true, (true + 1) % 75)
    flags = [codes[:, None] == np.arange(75) for codes in (true, given)]
    value, low, high = score_codes("x", list(map(str, range(75))), flags[0], Given(given, flags[1])).macro_f1
    assert low < value - 0.03 < value + 0.03 < high


def test_a_small_perfect_sample_is_not_certain():
    score = score_of(np.ones(5, int), np.ones(5, int))
    assert score.macro_f1.value == 1 and score.macro_f1.low < 0.9
    assert score.categories[0][1:] == (0, None, None, None)


def test_methods_stand_side_by_side(sample, truth, model):
    counted = code_exactly(Lookup.of(Table.from_texts(sample[0])), model.categories, model.corpus.row_status)
    coding = code_rows(model)
    check = check_codes(truth, coding, {"CatE": Given.of(coding), "seeds": Given.of(counted)})
    assert check.rows == 1200 and check.scores[0].macro_f1.low > check.scores[1].macro_f1.high


def test_taught_rows_are_neither_checked_nor_sampled(truth, model):
    first = blind_sample(code_rows(model), 30)
    coding = code_rows(model, Told.of({first[0]: ("food",)}, model.labels))
    assert blind_sample(coding, 60)[:29] == first[1:] != blind_sample(coding, 29, seed=1)
    check = check_codes({row: truth[row] for row in first}, coding, {"CatE": Given.of(coding)})
    assert check.rows == 29 and "taught" in check.notes[0]
    with pytest.raises(InputError, match="was taught these labels"):
        check_codes({first[0]: ("food",)}, coding, {"CatE": Given.of(coding)})


def test_the_probe_finds_real_labels_but_not_shuffled_ones(truth, model):
    assert probe(truth, model).accuracy > 0.9
    assert probe({row: truth[row + 300] for row in range(300)}, model).accuracy < 0.4
    with pytest.raises(InputError, match="two labels"):
        probe({row: truth[row] for row in range(6)}, model)


def test_duplicates_share_a_fold_and_classes_are_dealt_evenly():
    documents = np.tile(np.random.default_rng(0).permutation(20), 2)
    folds = folds_of(documents, documents % 2)
    assert np.array_equal(folds[:20], folds[20:])
    assert np.bincount(folds[documents % 2 == 0]).tolist() == [4] * 5
