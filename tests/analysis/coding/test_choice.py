import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from catelab.analysis.coding import choice
from catelab.analysis.coding.choice import Choice
from catelab.analysis.gist import Discriminant
from catelab.training.vectors import unit

PIZZA, CRUST, WAITER, APRON = range(4)
CLOSE_CALL = 40


@pytest.fixture
def refine():
    """The first opinion knows "pizza" and "waiter", and leans the wrong way on "crust", which the last row is."""
    rows = np.zeros((41, 4), np.float32)
    rows[:20, [PIZZA, CRUST]] = rows[20:40, [WAITER, APRON]] = rows[CLOSE_CALL, CRUST] = 1
    weights, gists = sparse.csr_array(unit(rows)), np.zeros((41, 1), np.float32)
    first = Choice(np.float32([[1, 0], [0, 0.05], [0, 1], [0, 0]]), Discriminant(np.zeros((1, 2)), np.zeros(2)))
    assert first(weights, gists)[CLOSE_CALL].argmax() == 1

    def refine(rejected=()):
        allowed = np.ones((4, 2))
        allowed[list(rejected), 0] = 0
        refined = first.refined(weights, gists, allowed, choice.ridge)
        return refined, refined(weights, gists).argmax(axis=1).tolist()

    return refine


def test_the_clear_cases_overturn_a_close_call(refine):
    assert refine()[1] == [0] * 20 + [1] * 20 + [0]


def test_a_rejected_term_gains_no_say_for_its_category(refine):
    assert refine()[0].word_weights[CRUST, 0] > 0
    assert refine(rejected=[CRUST])[0].word_weights[CRUST, 0] == 0


def test_a_few_steps_come_close_to_the_exact_regression():
    random = np.random.default_rng(0)
    rows = unit(np.float32(random.random((300, 80)) < 0.1))
    labels, voices = np.eye(3, dtype=np.float32)[random.integers(3, size=300)], random.random(300, np.float32)
    centred = labels - np.average(labels, axis=0, weights=voices)
    exact = Ridge(choice.RIDGE, fit_intercept=False).fit(rows, centred, voices).coef_.T
    found = choice.ridge(sparse.csr_array(rows), labels * voices[:, None])
    assert np.linalg.norm(found - exact) < 0.05 * np.linalg.norm(exact)
