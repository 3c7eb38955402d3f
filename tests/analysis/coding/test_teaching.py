import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.kernel_ridge import KernelRidge

from catelab.analysis.coding import teaching
from catelab.analysis.coding.teaching import Features, Teaching
from catelab.training.vectors import unit


def texts(count, seed):
    """The names know the first category, but overrate themselves. Only the vectors know the second."""
    random = np.random.default_rng(seed)
    vectors, hunch = unit(random.normal(size=(count, 4))).astype(np.float32), random.normal(size=count)
    truth = np.column_stack([random.random(count) < expit(2 * hunch - 1), vectors[:, 0] > 0.3])
    odds = np.column_stack([4 * hunch, np.full(count, -1)]).astype(np.float32)
    return Features(odds, vectors, sparse.csr_array((count, 1), dtype=np.float32)), truth


def test_left_out_odds_are_those_of_a_regression_without_that_text():
    taught, truth = texts(30, 0)
    fitted, kernel = Teaching.fit(taught, truth), taught.likeness(taught)
    targets = np.hstack([(truth - expit(taught.odds)) * (2 + abs(taught.odds)), truth - truth.mean(axis=0)])
    without = KernelRidge(teaching.RIDGE, kernel="precomputed").fit(kernel[1:, 1:], targets[1:])
    witnesses = np.stack([taught.odds[0], *np.split(without.predict(kernel[:1, 1:])[0], 2)], axis=-1)
    assert fitted.left_out[0] == pytest.approx(witnesses, abs=1e-3)


def test_labels_calibrate_the_names_and_teach_what_they_miss():
    (new, truth), fitted = texts(5000, 1), Teaching.fit(*texts(1000, 0))
    chances = expit(fitted.odds(fitted.witnesses(new)))
    likely = (chances[:, 0] > 0.6) & (chances[:, 0] < 0.9)
    assert truth[likely, 0].mean() == pytest.approx(chances[likely, 0].mean(), abs=0.07)
    assert truth[likely, 0].mean() != pytest.approx(expit(new.odds[likely, 0]).mean(), abs=0.07)
    assert np.mean((chances[:, 1] > 0.5) == truth[:, 1]) > 0.93


def test_correcting_only_mistakes_never_turns_the_names_around():
    taught, _ = texts(200, 0)
    assert Teaching.fit(taught, taught.odds < 0).weights[0] > 0
