from dataclasses import replace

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
    predictors = np.stack([taught.odds[0], *np.split(without.predict(kernel[:1, 1:])[0], 2)], axis=-1)
    assert fitted.left_out[0] == pytest.approx(predictors, abs=1e-3)


def learned(category):
    """On new texts: one category's probabilities after 400 labels, those from the names, and the truth."""
    (taught, labels), (new, truth) = (
        (replace(own, odds=own.odds[:, [category]]), truth[:, [category]])
        for own, truth in (texts(400, 0), texts(5000, 1))
    )
    fitted = Teaching.fit(taught, labels)
    return expit(fitted.odds(fitted.predictors(new))), expit(new.odds), truth


def test_labels_calibrate_the_names():
    chances, by_names, truth = learned(0)
    likely = (chances > 0.6) & (chances < 0.9)
    assert (
        abs(truth[likely].mean() - chances[likely].mean()) < 0.07 < abs(truth[likely].mean() - by_names[likely].mean())
    )


def test_labels_teach_what_the_names_miss():
    chances, _, truth = learned(1)
    assert np.mean((chances > 0.5) == truth) > 0.93


def test_correcting_only_mistakes_never_turns_the_names_around():
    taught, _ = texts(200, 0)
    assert Teaching.fit(taught, taught.odds < 0).weights[0] > 0
