"""Learning from the analyst's labels, on top of what the names say.

Kernel ridge regression predicts a text's labels, and the names' errors, from the labelled texts that resemble it. A
logistic regression on leave-one-out predictions weighs those against the names, and so gives calibrated probabilities.
Its prior is the names alone, which a few labels can only nudge.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

MOST_LABELS = 5000
"""The kernel's matrix grows with the square of their number, so more are sampled."""

SHARPNESS, WORD_SHARE, RIDGE = 2.0, 0.3, 0.5

PRIOR_WEIGHTS = np.array([1, 1, 0], np.float32)
PRIOR_SPREADS = np.array([0.25, 1.0, 4.0])
"""Of the three predictors: the names' log-odds, their predicted error, and the predicted label."""

CLEAR_ODDS = 2.0
OFFSET_SPREAD = 0.5
HALF_TAUGHT = 30
"""With so many labels, the fitted weights have as much say in the codes as the prior's."""


@dataclass(frozen=True, eq=False)
class Features:
    """Some texts, as the labels generalise over them."""

    odds: np.ndarray  # by category: the log-odds from the names alone
    vectors: np.ndarray  # at length one
    weights: sparse.csr_array  # TF-IDF

    def likeness(self, others: Features) -> np.ndarray:
        by_vectors = np.exp(SHARPNESS * (self.vectors @ others.vectors.T - 1))
        return by_vectors + WORD_SHARE * (self.weights @ others.weights.T).toarray()

    def errors(self, truth: np.ndarray) -> np.ndarray:
        """The names' errors, in log-odds: enough to undo even a sure mistake."""
        return (truth - expit(self.odds)) * (CLEAR_ODDS + np.abs(self.odds))


@dataclass(frozen=True, eq=False)
class Examples:
    """A codebook's examples. They say nothing of how common a category is, so they only lift the texts like them."""

    texts: Features
    duals: np.ndarray

    @classmethod
    def fit(cls, texts: Features, truth: np.ndarray) -> Examples:
        likeness = _above_chance(texts.likeness(texts)) + RIDGE * np.eye(len(truth))
        return cls(texts, np.linalg.solve(likeness, texts.errors(truth) * truth).astype(np.float32))

    def lifted(self, texts: Features) -> Features:
        return replace(texts, odds=texts.odds + _above_chance(texts.likeness(self.texts)) @ self.duals)


@dataclass(frozen=True, eq=False)
class Teaching:
    taught: Features
    duals: np.ndarray  # labelled texts by twice the categories: for the errors, then for the labels
    weights: np.ndarray  # of the three predictors
    offsets: np.ndarray  # by category
    left_out: np.ndarray  # each labelled text's predictors, had it not been labelled

    @classmethod
    def fit(cls, taught: Features, truth: np.ndarray) -> Teaching:
        """`truth` is labelled texts by categories."""
        likeness = taught.likeness(taught)
        inverse = np.linalg.inv(likeness + RIDGE * np.eye(len(truth), dtype=np.float32))
        targets = np.hstack([taught.errors(truth), truth - truth.mean(axis=0)]).astype(np.float32)
        duals = inverse @ targets
        predictors = _predictors(taught.odds, targets - duals / inverse.diagonal()[:, None])  # leave-one-out, exactly
        weights, offsets = _calibrate(predictors, truth)
        return cls(taught, duals, weights, offsets, predictors)

    def predictors(self, texts: Features) -> np.ndarray:
        """Texts by categories by predictors."""
        return _predictors(texts.odds, texts.likeness(self.taught) @ self.duals)

    def odds(self, predictors: np.ndarray) -> np.ndarray:
        return predictors @ self.weights + self.offsets

    def margins(self, predictors: np.ndarray, lines: np.ndarray | float) -> np.ndarray:
        """Above zero for each code. A few labels, which may all be mistakes, mostly just correct their neighbours."""
        taught = len(self.duals) / (len(self.duals) + HALF_TAUGHT)
        return taught * (self.odds(predictors) - lines) + (1 - taught) * (predictors @ PRIOR_WEIGHTS)


def best_lines(chances: np.ndarray) -> np.ndarray:
    """By category, the log-odds from which coding a text raises the expected F1, given a sample's probabilities."""
    ranked = -np.sort(-chances, axis=0)
    expected_f1 = 2 * ranked.cumsum(axis=0) / (ranked.sum(axis=0) + np.arange(1, len(ranked) + 1)[:, None])
    return logit(expected_f1.max(axis=0).clip(0.1) / 2)  # F1 peaks at a probability of half of itself


def _above_chance(likeness: np.ndarray) -> np.ndarray:
    """Zero for unrelated texts."""
    return likeness - np.exp(np.float32(-SHARPNESS))


def _predictors(odds: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    return np.stack([odds, *np.split(predicted, 2, axis=1)], axis=-1)


def _calibrate(predictors: np.ndarray, truth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Logistic regression with Gaussian priors. The weights and one offset are shared; each category adds an offset."""
    from scipy.optimize import minimize

    spreads = np.append(PRIOR_SPREADS, np.full(1 + truth.shape[1], OFFSET_SPREAD))

    def unpacked(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        moves = steps * spreads
        return PRIOR_WEIGHTS + moves[:3], moves[3] + moves[4:]

    def loss(steps: np.ndarray) -> tuple[float, np.ndarray]:
        weights, offsets = unpacked(steps)
        odds = predictors @ weights + offsets
        errors = expit(odds) - truth
        slopes = np.concatenate([np.tensordot(errors, predictors, 2), [errors.sum()], errors.sum(axis=0)])
        return (np.logaddexp(0, odds) - truth * odds).sum() + steps @ steps / 2, slopes * spreads + steps

    # No predictor may count against itself, as it would seem to when only mistakes are corrected.
    lowest = (np.array([0.1, 0, 0]) - PRIOR_WEIGHTS) / PRIOR_SPREADS
    bounds = [(low, None) for low in lowest] + [(None, None)] * (1 + truth.shape[1])
    weights, offsets = unpacked(minimize(loss, np.zeros(len(spreads)), jac=True, bounds=bounds).x)
    return weights.astype(np.float32), offsets.astype(np.float32)
