import numpy as np
import pytest
import samples

from catelab.codebook.categories import BLANK, NON_ANSWER, OTHER, Categories
from catelab.coder.coding import code_rows, code_texts
from catelab.coder.labels import Told, as_codes
from catelab.coder.learning import train
from catelab.text.building import build_corpus


def code(model, *texts):
    return code_texts(model, lambda: texts)[0]


def corrected(model, codes):
    return code_rows(model, Told.of({row: as_codes(own) for row, own in codes.items()}, model.labels))


@pytest.mark.parametrize("names", [samples.NAMES, ["staff"]])
def test_documents_get_their_topic_and_the_rest_are_other(corpus, sample, model, names):
    codes = code_rows(train(corpus, Categories.of(names), model.plan)).categories()
    assert np.mean(codes == [topic if topic in names else OTHER for topic in sample[1]]) > 0.97


def test_a_text_about_two_things_gets_both_with_evidence(model):
    coding = code(model, "Rude waiter, unhelpful manager, and too expensive: overpriced", "A rude waiter and manager")
    about = [
        {first, *np.array(coding.labels)[more]}
        for first, more in zip(coding.categories(), coding.further_categories(), strict=True)
    ]
    assert about == [{"staff", "price"}, {"staff"}]
    assert set(coding.evidence(1)) == {"rude", "waiter", "manager"}


def test_the_words_that_earned_a_code_have_weights_and_the_analysts_own_are_marked(model):
    reasons = code(model, "The staff and the manager were rude today").reasons(0, "staff")
    assert [each.term for each in reasons if each.is_seed] == ["staff"]
    assert {each.term for each in reasons} == {"staff", "manager", "rude"}
    assert 0.9 < sum(each.weight for each in reasons) < 1.01 and any("%, your seed)" in str(each) for each in reasons)


def test_rows_without_usable_words_have_their_own_codes(model):
    coding = code(model, "", "n/a", "zzzz qqqq", "the and", "pizza", "PIZZA")
    assert coding.categories().tolist() == [BLANK, NON_ANSWER, OTHER, OTHER, "food", "food"]
    assert coding.best_categories().tolist() == ["", "", "", "", "food", "food"]
    assert code(model, "").categories().tolist() == [BLANK]


def test_the_training_text_gets_the_same_codes_as_a_new_file(model, sample):
    own, again = code_rows(model), code(model, *sample[0])
    assert np.array_equal(own.scores, again.scores)
    assert code(model, sample[0][7]).scores[0] == pytest.approx(own.scores[7], abs=1e-5)


def test_the_main_code_has_the_highest_score_and_strictness_only_adds_other(model):
    coding = code_rows(model)
    coded = coding.categories() != OTHER
    assert np.array_equal(coding.scores.argmax(axis=1)[coded], coding.best[coded])
    others = [np.sum(coding.categories(strictness) == OTHER) for strictness in (0, 0.5, 0.8, 1)]
    assert others == sorted(set(others)) and (others[0], others[-1]) == (0, len(coding.best))


def test_corrections_hold_for_duplicates_and_teach_the_rest(sample, model):
    texts, topics = [*sample[0], sample[0][0]], np.array([*sample[1], sample[1][0]])
    trained = train(build_corpus(lambda: texts), model.categories, model.plan)
    assert corrected(trained, {0: OTHER}).given == {0: (OTHER,), len(texts) - 1: (OTHER,)}

    taught, rest = np.split(np.flatnonzero(topics == "weather"), [40])
    before, after = (corrected(trained, each) for each in ({}, dict.fromkeys(taught.tolist(), "price")))
    assert np.mean(before.categories()[rest] == "price") < 0.05
    assert np.mean(after.categories()[rest] == "price") > 0.5


def test_a_rejected_term_is_never_evidence(corpus, model):
    edited = train(corpus, model.categories.reject("food", ["pizza"]), model.plan)
    assert set(code(edited, "pizza, pasta and soup").evidence(0)) == {"pasta", "soup"}


def test_the_users_codes_are_all_of_a_rows_codes(model):
    coding = corrected(model, {0: ("price", "food"), 1: "staff", 2: OTHER})
    assert coding.categories()[:3].tolist() == ["price", "staff", OTHER]
    assert coding.membership()[:3].tolist() == [[True, False, True], [False, True, False], [False] * 3]


def test_without_an_encoder_each_code_has_the_clause_of_its_words(model):
    text = "Rude waiter and unhelpful manager, but expensive, overpriced"
    spans = code(model, text).spans(0, text)
    assert "expensive" in text[slice(*spans["price"])] and "expensive" not in text[slice(*spans["staff"])]


def test_examples_bring_in_texts_that_the_name_does_not(corpus, model):
    examples = ("rain and wind", "a storm with thunder", "snow, frost and fog")
    described = train(corpus, model.categories.set_examples("staff", examples), model.plan)
    assert "staff" not in code(model, *examples, "wind and snow").categories()
    assert code(described, *examples, "wind and snow", "pizza").categories().tolist() == [*["staff"] * 4, "food"]


def test_the_queue_offers_unlabelled_close_calls(sample, model):
    first = code_rows(model)
    rows = first.queue(60)
    assert np.median(first.certainty()[rows]) < np.median(first.certainty())
    assert first.queue(5, skip=rows[:1])[0] != rows[0]
    taught = corrected(model, {row: sample[1][row].replace("weather", OTHER) for row in rows})
    assert not set(taught.queue(60)) & set(rows)


def test_a_further_category_leaves_the_others_their_texts(corpus, model):
    more = code_rows(train(corpus, Categories.of([*samples.NAMES, "weather"]), model.plan))
    assert np.mean(more.membership()[:, :3] == code_rows(model).membership()) > 0.995
