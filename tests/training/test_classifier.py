"""The classifier against docs/method.md, stated with dense arrays and an exact solver."""

import numpy as np
import pytest
from scipy import sparse

from catelab.training import classifier, ridge, seed_scores
from catelab.training.classifier import SelfTraining, claims
from catelab.training.learning import begin_learning, seed_cues


@pytest.fixture(scope="module")
def start(model):
    return begin_learning(model, seed_cues(model), model.rejected_ids)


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


def test_a_claim_is_the_lead_over_the_best_rival_of_its_set_or_over_other():
    margins = np.array([[0.5, -0.2], [0.2, -0.1], [0.9, 0.3], [-1.0, -0.4]])
    np.testing.assert_allclose(claims(margins, 2), [[0.3, -0.2], [-0.3, -0.1], [0.9, 0.3], [-1.9, -0.7]])


def test_seed_scores_follow_eqs_b_to_e(model, start):
    documents, first = start
    weights, topics, scores = documents.weights.toarray(), documents.topics, first.seeds
    for at, (seed,) in enumerate(model.seed_ids):
        holds, sizes = weights[:, seed] > 0, topics.sum(axis=1)
        lifts = (topics @ holds + seed_scores.TOPIC_DOUBT) / (sizes + seed_scores.TOPIC_DOUBT)
        by_topics = np.log(lifts / np.average(lifts, weights=sizes)) @ topics
        found = weights @ (model.directions @ model.directions[seed]).clip(0) ** seed_scores.NEIGHBOUR_POWER
        by_words = seed_scores.WORD_SCALE * np.log((1 + found / found.mean()) / 2)
        expected = (1 - scores.lexical[at]) * by_topics + scores.lexical[at] * by_words - scores.lines[at]
        np.testing.assert_allclose(scores.read(documents).margins[at], expected, atol=1e-3)


def test_an_iteration_solves_eq_g(start, monkeypatch):
    monkeypatch.setattr(classifier, "STEPS", 80)
    documents, first = start
    training = SelfTraining(documents, first)
    training.iterate()
    features = np.hstack([documents.weights.toarray(), classifier.VECTOR_WEIGHT * documents.vectors])
    for at, own in enumerate(claims(first.margins(documents), len(first.lines))):
        members = own > 0
        voices = np.where(members, np.sqrt((~members).sum() / members.sum()), 1)
        weights = voices * np.minimum(np.abs(own) / classifier.SURE, 1)
        expected = exact_ridge(features, members - np.average(members, weights=weights), weights, classifier.PENALTY)
        np.testing.assert_allclose(training.classifier.coefficients[:, at], expected, atol=2e-3)
