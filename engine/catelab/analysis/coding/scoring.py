"""Running the coder over some texts. The result is all that a round has to store of its codes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.analysis import legacy
from catelab.analysis.coding.coder import Accuracy, Coder, Texts, TextScores
from catelab.analysis.coding.evidence import EVIDENCE_WORDS, evidence_terms, telling_weights
from catelab.analysis.coding.labels import Codes
from catelab.analysis.coding.meaning import AnyMeaning
from catelab.analysis.coding.words import word_coder
from catelab.progress import Progress
from catelab.training.bags import BATCH
from catelab.training.model import Model

_TAUGHT_BATCH = 4000  # each is compared with every labelled text


class Scored(NamedTuple):
    """The fields of `TextScores`, and more. The last entry is that of a row without a text."""

    best: np.ndarray
    scores: np.ndarray
    further: np.ndarray
    probabilities: np.ndarray
    passages: np.ndarray
    evidence: np.ndarray  # the terms that speak most for the best category, padded with -1
    estimate: np.ndarray  # the fields of an `Accuracy`, or nothing

    @property
    def accuracy(self) -> Accuracy | None:
        return Accuracy(float(self.estimate[0]), int(self.estimate[1])) if len(self.estimate) else None


def score_texts(
    model: Model, texts: Texts, told: Mapping[int, Codes], meaning: AnyMeaning | None, progress: Progress
) -> Scored:
    """`told` are the user's codes for rows of the model's own text, which teach the coder."""
    is_format1 = model.plan.edition == 1
    coder = Coder(model) if is_format1 else Coder(model, meaning).with_examples().taught(told)
    old = legacy.fit_format1(model, {row: codes[0] for row, codes in told.items()}) if is_format1 else None
    telling = telling_weights(model, (old or word_coder(model)).word_weights)
    parts: list[tuple[np.ndarray, ...]] = []
    size = _TAUGHT_BATCH if coder.teaching or meaning else BATCH
    for start in range(0, texts.size, size):
        which = np.arange(start, min(start + size, texts.size))
        found, weights = _as_format1(old, texts.weights(model, which)) if old else coder.judge(texts, which)
        parts.append((*found, evidence_terms(weights, telling, found.best)))
        progress("Coding the documents", (which[-1] + 1) / texts.size)
    parts.append(_nothing(len(model.labels), meaning is not None))
    return Scored._make([*map(np.concatenate, zip(*parts, strict=True)), np.array(coder.accuracy or ())])


def _as_format1(coder: legacy.WordCoder, weights: sparse.csr_array) -> tuple[TextScores, sparse.csr_array]:
    best, scores, further = legacy.judge_format1(coder, weights)
    chances = np.where(np.arange(scores.shape[1]) == best[:, None], scores, further)
    chances[best < 0] = np.nan
    return TextScores(best, scores, further, chances, np.zeros((len(best), 0), int)), weights


def _nothing(n: int, has_passages: bool) -> tuple[np.ndarray, ...]:
    unknown, zeros = np.full((1, n), np.nan, np.float32), np.zeros((1, n), np.float32)
    scores = TextScores(np.array([-1]), unknown, zeros, unknown, np.zeros((1, n * has_passages), np.int16))
    return *scores, np.full((1, EVIDENCE_WORDS), -1, np.int32)
