"""How rounds of the first release are coded, so that they keep their codes. Frozen: a test pins the results."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

import numpy as np
from scipy import sparse

from catelab.analysis.coding.members import NOBODY
from catelab.analysis.coding.self_training import Learned, Lesson, WordCoder, allowed_terms, settled_by_seeds
from catelab.training.model import Model
from catelab.training.selection import anchor_weights

_CORRECTION_WEIGHT = 3
_RIDGE, _RIDGE_STEPS = 2, 5
_DILUTION, _LEAST_VOICE = 0.1, 0.45


def fit_coder(model: Model, corrections: Mapping[int, str]) -> WordCoder:
    """A correction, of a row to one label or Other, counts as three sure documents."""
    bags, directions, seed_ids = model.bags, model.directions, model.seed_ids
    categories = {label: category for category, label in enumerate(model.labels)}
    known = {int(model.corpus.row_document[row]): categories.get(code, NOBODY) for row, code in corrections.items()}
    settled, emphasis = settled_by_seeds(bags.holding(seed_ids)), np.ones(len(bags.documents), np.float32)
    rows = np.flatnonzero(np.isin(bags.documents, list(known)))
    settled[rows], emphasis[rows] = [known[document] for document in bags.documents[rows]], _CORRECTION_WEIGHT

    anchors, allowed = anchor_weights(directions, seed_ids), allowed_terms(len(directions), model.rejected_ids)
    lesson = Lesson(bags, directions, seed_ids, anchors, allowed, settled, emphasis, np.ones(len(seed_ids)))
    learned = Learned(lesson)
    regress = partial(_ridge, lesson.membership(learned.members) * (emphasis > 1)[:, None])
    choice = learned.first_choice(learned.scores.argmax(axis=1)).refined(bags.weights, learned.gists, allowed, regress)
    return learned.coder(choice)


def judge(coder: WordCoder, weights: sparse.csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each document: the nearest category, the scores, and the scores as a further category."""
    raw, margins = coder.judge(weights)
    best = raw.argmax(axis=1)
    # All on the nearest category's scale, so that a row's highest score is always its best category's.
    behind = (raw.max(axis=1, keepdims=True) - raw) / coder.boundary.spans[best, None]
    scores = _squashed(np.take_along_axis(margins, best[:, None], axis=1) - behind)
    own_words = coder.word_weights * (coder.word_weights == coder.word_weights.max(axis=1, keepdims=True))
    voices = weights @ own_words
    voices /= voices.max(axis=1, keepdims=True).clip(1e-9)
    further = _squashed(np.minimum(margins + _DILUTION, voices - _LEAST_VOICE))
    further = np.minimum(further, scores.max(axis=1, keepdims=True))
    empty = np.diff(weights.indptr) == 0
    best[empty], scores[empty], further[empty] = -1, np.nan, 0
    return best, scores, further


def _squashed(margins: np.ndarray) -> np.ndarray:
    return (0.5 + np.arctan(2 * margins) / np.pi).astype(np.float32)


def _ridge(taught: np.ndarray, weights: sparse.csr_array, teachers: np.ndarray) -> np.ndarray:
    from scipy.sparse.linalg import LinearOperator, cg

    teachers = np.where(taught.any(axis=1, keepdims=True), taught, teachers)
    voices = teachers.sum(axis=1, keepdims=True)
    target = weights.T @ (teachers - voices * teachers.sum(axis=0) / voices.sum())

    def normal_equations(flat: np.ndarray) -> np.ndarray:
        guess = flat.reshape(target.shape)
        return (weights.T @ (voices * (weights @ guess)) + _RIDGE * guess).ravel()

    operator = LinearOperator((target.size, target.size), normal_equations, dtype=np.float32)
    return cg(operator, target.ravel(), maxiter=_RIDGE_STEPS)[0].reshape(target.shape)
