"""Which documents clearly belong to a category, and so may teach the coder. Scores are rows by categories."""

from __future__ import annotations

import numpy as np

from catelab.analysis.coding.boundary import densest_head, medians

NOBODY = -1

SPY_QUANTILE = 0.15
"""A member scores as well as all but this share of the documents that hold a seed do with the seed hidden."""

LEANING_SHARES, DILUTIONS = (0.2, 0.45), (6, 3.5)
"""A category ends where its anchors are so many times thinner than inside. It is stricter if much leans its way."""

TYPICAL_SHARE = 0.7
"""Of the documents that are nearest to a broad category."""


def clear_members(scores: np.ndarray, hidden: np.ndarray, holding: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    """Documents that hold a seed act as spies: with it hidden, they show what a member without one scores."""
    best = scores.argmax(axis=1)
    spies = (hidden[holding[:, category] & (best == category), category] for category in range(scores.shape[1]))
    bars = np.array([np.quantile(each, SPY_QUANTILE) if len(each) else 0 for each in spies])
    return np.where((scores.max(axis=1) >= bars[best]) & still_anchored(scores, anchored), best, NOBODY)


def still_anchored(scores: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    """By row: whether words near its best category's seeds are still common that far down the scores.

    With few categories, half of a corpus leans towards "price" for want of a rival, and would teach it "rice".
    """
    best, ends = scores.argmax(axis=1), np.full(scores.shape[1], -np.inf)
    for category in np.unique(best):
        leaning = np.flatnonzero(best == category)
        leaning = leaning[np.argsort(-scores[leaning, category], kind="stable")]
        dilution = float(np.interp(len(leaning) / len(best), LEANING_SHARES, DILUTIONS))
        ends[category] = scores[leaning[densest_head(anchored[leaning, category], dilution)], category]
    return scores.max(axis=1) >= ends[best]


def surest_members(members: np.ndarray, anchored: np.ndarray) -> np.ndarray:
    """The better half of each category's members."""
    bars = medians(anchored, members[:, None] == np.arange(anchored.shape[1]))
    return np.where(anchored.max(axis=1) >= bars[members], members, NOBODY)


def typical_members(choice: np.ndarray, members: np.ndarray, eligible: np.ndarray, trust: float) -> np.ndarray:
    """The members under their final category. A broad category with a rare seed has few, and gains its best others."""
    best, share = choice.argmax(axis=1), float(np.interp(trust, (0.7, 1), (0, TYPICAL_SHARE)))
    owns = (choice[best == category, category] for category in range(choice.shape[1]))
    bars = np.array([np.quantile(own, 1 - share) if len(own) else 0 for own in owns])
    return np.where((members != NOBODY) | (eligible & (choice.max(axis=1) > bars[best])), best, NOBODY)
