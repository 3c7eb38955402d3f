"""Documents as the means of their word vectors, to compare them by. Trained ones learn too little from short texts."""

from __future__ import annotations

import numpy as np

from catelab.embedding.model import Model
from catelab.embedding.topics import Whitening
from catelab.progress import Progress, silent


def mean_vectors(model: Model, progress: Progress = silent) -> np.ndarray:
    """A unit row for each document."""
    whitening = Whitening.fit(model.bags.weights @ model.directions)
    batches = model.bags.batches(model.corpus.tokens, model.corpus.offsets, progress)
    return np.concatenate([whitening(each @ model.directions) for each in batches])
