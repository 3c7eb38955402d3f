"""The texts of a new file that are like nothing the coder learned from, so that it has no ground to code them."""

from __future__ import annotations

import numpy as np

from catelab.coder.coder import Texts
from catelab.embedding.model import Model
from catelab.embedding.sampling import sample
from catelab.embedding.vectors import unit

KNOWN_TEXTS = 2000

LONELY = 0.05
"""A strange text has under half the cosine with any known one that so many of those fail to reach with each other."""


def strange_texts(model: Model, texts: Texts) -> np.ndarray:
    """Only an encoder can tell. Without one, such a text has no known words to be coded by."""
    if not (model.passages and texts.passages) or texts.passages is model.passages:
        return np.zeros(texts.size, bool)
    known = unit(model.passages.wholes[sample(len(model.passages.wholes), KNOWN_TEXTS)].astype(np.float32))
    floor = np.quantile((known @ known.T - np.eye(len(known), dtype=np.float32)).max(axis=1), LONELY) / 2
    batches = np.array_split(texts.passages.wholes, 1 + texts.size // KNOWN_TEXTS)
    return np.concatenate([(unit(each.astype(np.float32)) @ known.T).max(axis=1) < floor for each in batches])
