"""The coder's steps against docs/method.md, stated with dense arrays and an exact solver."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from catelab.coder import by_topic, likeness, self_training
from catelab.coder.classifier import best_of_the_others
from catelab.coder.coder import coder_of, with_answers
from catelab.embedding import ridge
from catelab.embedding.vectors import unit


def exact_ridge(features, targets, weights, penalty):
    return np.linalg.solve(
        (features.T * weights) @ features + penalty * np.eye(features.shape[1]), features.T @ (weights * targets)
    )


def test_ridge_steps_reach_the_exact_solution_from_any_start():
    random = np.random.default_rng(0)
    features, targets, weights = random.normal(size=(40, 7)), random.normal(size=(40, 2)), random.random((40, 2))
    blocks, first = [sparse.csr_array(features[:, :4]), features[:, 4:]], random.normal(size=(7, 2))
    found, fitted = ridge.improve(blocks, targets, weights, (first, features @ first), penalty=2, steps=7)
    for at in range(2):
        np.testing.assert_allclose(found[:, at], exact_ridge(features, targets[:, at], weights[:, at], 2), atol=1e-5)
    np.testing.assert_allclose(fitted, features @ found, atol=1e-6)


def test_each_category_meets_the_best_of_the_others():
    margins = np.array([[0.5, -0.2], [0.2, -0.1], [0.9, -0.3]])
    np.testing.assert_allclose(best_of_the_others(margins), [[0.9, -0.1], [0.9, -0.2], [0.5, -0.1]])


def test_the_evidence_of_words(model):
    coder = coder_of(model)
    weights, found = coder.sample.weights.toarray(), coder.classifier.by_words.features(coder.sample)
    for at, (seed,) in enumerate(model.seed_ids):
        general, own = ((words @ words[seed]).clip(0) for words in (model.general, model.directions))
        is_seed = coder.classifier.cues.each[at].forms
        near, lean = weights @ (general**2 * ~is_seed), unit(weights @ model.directions) @ model.directions[seed]
        expected = {
            "seeds": np.sqrt(weights @ is_seed),
            "near words": np.log1p(near / near.mean()),
            "close words": np.sqrt(weights @ (np.sqrt(general * own) ** 3 * ~is_seed)),
            "lean": lean - lean.mean(),
        }
        for name, values in expected.items():
            np.testing.assert_allclose(found[name][at], values, atol=1e-3, err_msg=name)


def test_the_evidence_of_topics(model):
    coder = coder_of(model)
    topics, found, doubt = coder.sample.topics, coder.classifier.by_topic, by_topic.TOPIC_DOUBT
    for at, (seed,) in enumerate(model.seed_ids):
        holds = coder.sample.weights.toarray()[:, seed] > 0
        lifts = ((topics @ holds + doubt) / holds.sum()) / ((topics.sum(axis=1) + doubt) / len(holds))
        scores = np.log(lifts) @ topics
        inside, outside = np.quantile(scores[holds], by_topic.INSIDE), np.quantile(scores, by_topic.OUTSIDE)
        expected = scores - outside - by_topic.LINE * (inside - outside)
        np.testing.assert_allclose(found.margins(coder.sample)[at], expected, atol=0.02)


def test_a_step_of_self_training_is_a_weighted_ridge_regression(model, monkeypatch):
    monkeypatch.setattr(self_training, "SOLVER_STEPS", 80)
    coder = coder_of(model)
    documents, margins = coder.sample, coder.classifier.first_reaches(coder.sample).words
    regression = self_training.SelfTraining(documents, len(margins)).step(margins)[0]
    features = np.hstack([documents.weights.toarray(), self_training.VECTOR_WEIGHT * documents.vectors])
    for own, predicted in zip(margins, regression.predict(documents), strict=True):
        members = own > 0
        voices = np.where(members, np.sqrt((~members).sum() / members.sum()), 1)
        weights = voices * np.minimum(np.abs(own) / self_training.SURE, 1)
        targets = members - np.average(members, weights=weights)
        expected = features @ exact_ridge(features, targets, weights, self_training.PENALTY)
        assert np.corrcoef(predicted, expected)[0, 1] > 0.9999
        assert (predicted[~members].mean(), predicted[members].mean()) == pytest.approx((0, 1), abs=0.03)


def test_answers_teach_by_logistic_regression_on_the_margin_and_the_texts_features(model, monkeypatch):
    monkeypatch.setattr(likeness, "SOLVER_STEPS", 500)
    coder, random = coder_of(with_answers(model, {"food": dict.fromkeys(range(30), True)})), np.random.default_rng(0)
    documents = coder.answered.documents
    margins = random.normal(0, 3, (2, len(documents))).astype(np.float32)
    truth = np.where(random.random(margins.shape) < 0.7, margins + random.normal(0, 3, margins.shape) > 0, np.nan)
    variances, slopes, offsets = np.float32([[[20], [5]], [[0.9], [0.45]], [[-0.8], [0]]])
    fitted, _ = likeness.Likeness.fit(documents, truth, margins, variances, slopes, offsets)
    words, topics = documents.weights.toarray() * likeness.WORDS_SAY**0.5, documents.topics.T * likeness.TOPICS_SAY**0.5
    for at, known in enumerate(~np.isnan(truth)):
        own = np.hstack([documents.vectors, words, topics]) * variances[at] ** 0.5
        features = np.hstack([own, margins[at, :, None] * likeness.TRUST_VARIANCE**0.5])
        seen, weights = slopes[at] * features[known], np.zeros(features.shape[1])
        for _ in range(40):  # Newton's method, at half steps
            chances = expit(slopes[at] * margins[at, known] + seen @ weights + offsets[at])
            curvature = (seen.T * chances * (1 - chances)) @ seen + np.eye(len(weights))
            weights -= np.linalg.solve(curvature, seen.T @ (chances - truth[at, known]) + weights) / 2
        np.testing.assert_allclose(fitted.margins(margins, documents)[at], margins[at] + features @ weights, atol=0.1)
