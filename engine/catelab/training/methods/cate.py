"""catelab's CatE: the paper's losses on the text, and in place of Eq. 4 a pull on every word (Eq. 4', pull.py).

The passes never see a seed. So a seed edit keeps them all, and only the pull is worked out again.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from catelab.training.bags import Bags
from catelab.training.methods.cate_paper import text_losses
from catelab.training.methods.word2vec import Word2Vec
from catelab.training.objective import Objective
from catelab.training.pull import Judge, Pull
from catelab.training.selection import PRIOR, seed_directions

if TYPE_CHECKING:
    from catelab.training.model import Model
    from catelab.training.settings import Plan

WEIGHT = 1 / 3
"""mu at the last iteration. Twice as much starts to cost general similarity."""

ENOUGH_DOCUMENTS = 500
"""With fewer, the targets follow chance as much as the text, and the pull is weakened in proportion."""

FULL_TARGET = 5
"""That of a word which only one category uses."""

RIDGE, RIDGE_STEPS = 3, 5


class CatE(Word2Vec):
    model, title = "cate", "CatE"
    learns_documents = learns_kappa = takes_guidance = True

    def objective(self, plan: Plan) -> Objective:
        return text_losses(plan)

    def pull(self, model: Model, judge: Judge) -> Pull | None:
        """It grows with the iterations. The held-out documents have no part in it."""
        if not model.iteration:
            return None
        bags, axes = model.bags.guiding(), _axes(model)
        members, scores = judge(model, bags)
        own = model.unit_words @ axes.T / WEIGHT  # the text's say in where a word ends, on the targets' scale
        targets = FULL_TARGET * _loyalties(bags, members, len(model.labels))
        targets += _correction(bags.weights, own + targets, scores)
        for category, (seeds, rejected) in enumerate(zip(model.seed_ids, model.rejected_ids, strict=True)):
            targets[seeds] = FULL_TARGET * np.eye(len(model.labels))[category]
            targets[rejected, category] = -own[rejected, category].clip(0)  # so that it ends at zero on this axis
        progress, evidence = model.iteration / model.plan.iterations, len(bags.documents) / ENOUGH_DOCUMENTS
        return Pull(axes, targets, WEIGHT * model.plan.guidance * min(1, progress) * min(1, evidence))


def _axes(model: Model) -> np.ndarray:
    """The orthonormal rows that are closest to the categories' seeds."""
    left, _, right = np.linalg.svd(seed_directions(model.directions, model.seed_ids), full_matrices=False)
    return left @ right


def _loyalties(bags: Bags, members: np.ndarray, n: int) -> np.ndarray:
    """Terms by categories: 0 for a word that all classes use alike, Other among them, and 1 for one class's own."""
    classes = np.eye(n + 1, dtype=np.float32)[members]
    found = bags.holders @ classes
    rates, uses, even = found / classes.sum(axis=0).clip(1), found.sum(axis=1, keepdims=True), 1 / (n + 1)
    shares = rates[:, :n] / rates.sum(axis=1, keepdims=True).clip(1e-9)
    return ((shares - even) / (1 - even)).clip(0) ** 1.5 * uses / (uses + PRIOR)


def _correction(weights: sparse.csr_array, places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The small change of the words' places that makes each document's mean lean as its scores do: a ridge regression.

    Without it a category with many loyal words draws its neighbours' documents.
    """
    from scipy.sparse.linalg import LinearOperator, lsqr  # slow to import, and `catelab terms` never gets here

    def leaning(rows: np.ndarray) -> np.ndarray:
        return rows - rows.mean(axis=1, keepdims=True)

    actual, wanted = leaning(weights @ places), leaning(scores)
    gap = wanted * np.vdot(actual, wanted) / max(np.vdot(wanted, wanted), 1e-9) - actual
    # All categories as one system, so that each step reads the documents once.
    operator = LinearOperator(
        (gap.size, places.size),
        lambda flat: (weights @ flat.reshape(places.shape).astype(np.float32)).ravel(),
        lambda flat: (weights.T @ flat.reshape(gap.shape).astype(np.float32)).ravel(),
        dtype=np.float32,
    )
    return lsqr(operator, gap.ravel(), damp=RIDGE, iter_lim=RIDGE_STEPS)[0].reshape(places.shape)
