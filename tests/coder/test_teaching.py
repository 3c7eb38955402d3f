"""Questions, answers and the signs that rest on them."""

import numpy as np
import pytest
from scipy.special import expit

from catelab.coder.coder import coder_of, with_answers
from catelab.coder.coding import code_rows
from catelab.coder.likeness import Likeness
from catelab.coder.questions import edge
from catelab.coder.teaching import precision_range
from catelab.findings.signs import signs_of


def members(model, label):
    return code_rows(model).membership()[:, model.categories.labels.index(label)]


def test_the_edge_has_the_texts_on_either_side_of_the_line(model):
    (inside, outside), coding = edge(model, "food", 3), code_rows(model)
    scores = np.sort(coding.scores[:, 0])
    assert coding.scores[inside, 0].tolist() == scores[scores > 0.5][:3].tolist()
    assert coding.scores[outside, 0].tolist() == scores[scores <= 0.5][::-1][:3].tolist()


def test_a_category_is_unchecked_until_answers_speak_for_it_or_against_it(model):
    assert {sign.level for sign in signs_of(model).values()} == {"unchecked"}
    coded = np.flatnonzero(members(model, "food"))[:20].tolist()
    right = signs_of(with_answers(model, {"food": dict.fromkeys(coded, True)}))
    mixed = signs_of(with_answers(model, {"food": {row: at % 3 == 0 for at, row in enumerate(coded)}}))
    assert (right["food"].level, right["staff"].level) == ("sound", "unchecked")
    assert mixed["food"].level != "sound" and right["food"].text.startswith(("About 9 of 10", "About 10 of 10"))


def test_noes_to_the_surest_texts_do_not_bring_in_the_farthest(model):
    documents = coder_of(with_answers(model, {"food": dict.fromkeys(range(40), False)})).answered.documents
    sure, (variance, slope, offset) = np.full((1, len(documents)), 15, np.float32), np.float32([[[1]], [[1]], [[0]]])
    likeness, _ = Likeness.fit(documents, 0 * sure, sure, variance, slope, offset)
    assert (likeness.margins(-4 * sure, documents) < 0).all()


def test_answers_for_one_category_leave_the_others_as_they_were(model):
    taught = with_answers(model, {"food": {row: row % 2 == 0 for row in range(40)}})
    moved = np.abs(coder_of(taught).margins - coder_of(model).margins).max(axis=1) > 1e-3
    assert moved.tolist() == [label == "food" for label in model.labels]


@pytest.mark.parametrize("line", [-1, 3])
def test_the_range_holds_the_true_precision(line):
    random = np.random.default_rng(0)
    coded, hits = random.uniform(0, 6, 500), []
    for _ in range(40):
        asked = random.uniform(-3, 6, 30)
        _, low, high = precision_range(coded, asked, random.random(30) < expit(asked - line))
        hits.append(low - 0.02 <= expit(coded - line).mean() <= high + 0.02)
    assert np.mean(hits) >= 0.7


def test_an_answer_teaches_without_learning_from_the_seeds_again(model):
    assert coder_of(with_answers(model, {"food": {0: True}})).classifier is coder_of(model).classifier
