"""The words of a cluster of documents: of a theme, or of a topic under Other."""

from __future__ import annotations

from itertools import islice

import numpy as np
from scipy import sparse

from catelab.embedding.exclusivity import exclusivity
from catelab.embedding.model import Model
from catelab.embedding.selection import descending
from catelab.text.corpus import Corpus
from catelab.text.stemming import stem_key


def cluster_terms(
    model: Model, holds: sparse.csr_array, clusters: np.ndarray, centres: np.ndarray, count: int
) -> list[tuple[str, ...]]:
    """Those that are common in a cluster, rare in every other, and near its centre."""
    found, purity = exclusivity(holds, clusters, len(centres))
    scores = found * (purity * (model.directions @ centres.T).clip(0)) ** 2
    return [best_terms(model.corpus, own, count) for own in scores.T * ~model.corpus.is_stop]


def best_terms(corpus: Corpus, scores: np.ndarray, count: int) -> tuple[str, ...]:
    """Those with the highest scores above zero, and of a word's forms only the best."""
    by_stem: dict[str, str] = {}
    for term in islice(descending(scores, scores > 0, count), 3 * count):
        by_stem.setdefault(stem_key(corpus.terms[term], corpus.languages), corpus.terms[term])
    return tuple(by_stem.values())[:count]
