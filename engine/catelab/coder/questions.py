"""The texts to ask the analyst about, and those on either side of a category's line."""

from __future__ import annotations

import numpy as np
from scipy.special import entr

from catelab.coder.coder import coder_of
from catelab.coder.teaching import chances_by_setting
from catelab.embedding.model import Model

CANDIDATES = 150
"""For each reach, spread over the texts that it takes or nearly does."""

PLANNED_TOGETHER = 5
"""Each question doubles the ways in which they can be answered, so more are chosen in turns of so many."""


def questions(model: Model, label: str, count: int) -> list[int]:
    """The rows whose answers would together tell most about the category's reach and line, the best first."""
    coder, category = coder_of(model), model.labels.index(label)
    open_rows, found = _unanswered(model, label), []
    for margins in coder.reaches.words[category], coder.reaches.topic[category], coder.margins[category]:
        order = open_rows[np.argsort(-margins[open_rows], kind="stable")]
        near = max(3 * int(np.count_nonzero(margins > 0)), CANDIDATES, count)
        found.append(order[: near : max(1, near // max(CANDIDATES, count))])
    candidates = np.unique(np.concatenate(found))
    candidates = candidates[np.unique(model.bags.documents[candidates], return_index=True)[1]]
    chances = chances_by_setting(coder.classifier, coder.reaches, category, candidates)
    noise, chosen = _entropy(chances), list[int]()
    for asked in range(min(count, len(candidates))):
        if not asked % PLANNED_TOGETHER:
            joint = coder.teaching.posteriors[category][None]  # ways of answering so far, by settings
        ways = joint.sum(axis=1).clip(1e-12)
        # The mutual information of the answer and the settings (Houlsby and others' BALD), given the earlier answers.
        gains = ways @ _entropy(joint @ chances / ways[:, None]) - joint.sum(axis=0) @ noise
        gains[chosen] = -np.inf
        chosen.append(best := int(gains.argmax()))
        joint = np.vstack([joint * chances[:, best], joint * (1 - chances[:, best])])
    return table_rows(model, candidates[chosen])


def edge(model: Model, label: str, count: int) -> tuple[list[int], list[int]]:
    """The unanswered rows that are only just in the category, and those that are only just out."""
    rows = _unanswered(model, label)
    margins = coder_of(model).margins[model.labels.index(label), rows]
    order = np.argsort(np.abs(margins), kind="stable")
    inside = margins[order] > 0
    return table_rows(model, rows[order[inside][:count]]), table_rows(model, rows[order[~inside][:count]])


def table_rows(model: Model, which: np.ndarray) -> list[int]:
    """From rows of the model's bags to the first row of the table with each one's text."""
    return list(dict.fromkeys(model.derived(_first_rows)[model.bags.documents[which]].tolist()))


def _first_rows(model: Model) -> np.ndarray:
    documents, firsts = np.unique(model.corpus.row_document, return_index=True)
    return firsts[documents >= 0]


def _unanswered(model: Model, label: str) -> np.ndarray:
    answered = model.corpus.row_document[list(model.answers.get(label, {}))]
    return np.flatnonzero(~np.isin(model.bags.documents, answered))


def _entropy(chances: np.ndarray) -> np.ndarray:
    return entr(chances) + entr((1 - chances).clip(0))
