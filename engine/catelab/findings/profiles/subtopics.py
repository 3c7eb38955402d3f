"""The subjects inside one category, found by clustering what its texts say."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.embedding.clustering import membership, spherical_kmeans
from catelab.embedding.model import Model
from catelab.embedding.vectors import unit
from catelab.findings.profiles.mentions import Mentions
from catelab.findings.topics.describing import best_terms

MOST_SUBTOPICS, SUBTOPIC_TERMS = 10, 6
FEWEST_IN_SUBTOPIC = 8
FEWEST_USES = 3
LEAST_COVERAGE = 0.6
"""Of the median cluster's. Words that few of a cluster's texts use would give a name to what is only leftovers."""


class Cluster(NamedTuple):
    terms: tuple[str, ...]
    members: np.ndarray  # positions among the mentions


def find_subtopics(model: Model, mentions: Mentions) -> list[Cluster]:
    """The largest first. A cluster that is tiny, or has no words of its own, is left out."""
    weights = mentions.weights
    has_words = np.diff(weights.indptr) > 0
    distinct = np.flatnonzero(mentions.is_first & has_words)
    count = min(MOST_SUBTOPICS, round((len(distinct) / FEWEST_IN_SUBTOPIC) ** 0.5))
    if count < 2:
        return []
    vectors = unit(mentions.vectors - mentions.vectors[distinct].mean(axis=0))
    centres = spherical_kmeans(vectors[distinct], count)[1]
    clusters, holds = (vectors @ centres.T).argmax(axis=1), weights[distinct].sign()
    scores = _distinctiveness(holds, clusters[distinct], count) * (centres @ model.directions.T).clip(0)
    found = [
        Cluster(best_terms(model.corpus, own, SUBTOPIC_TERMS), np.flatnonzero(has_words & (clusters == at)))
        for at, own in enumerate(scores)
    ]
    found = [each for each in found if len(each.terms) > 1 and len(each.members) >= FEWEST_IN_SUBTOPIC]
    ids = ([model.corpus.index[term] for term in each.terms] for each in found)
    coverage = [np.mean(weights[each.members][:, own].sum(axis=1) > 0) for each, own in zip(found, ids, strict=True)]
    sound = (each for each, own in zip(found, coverage, strict=True) if own >= LEAST_COVERAGE * np.median(coverage))
    return sorted(sound, key=lambda each: -len(each.members))


def _distinctiveness(holds: sparse.csr_array, clusters: np.ndarray, k: int) -> np.ndarray:
    """Clusters by terms, against all the others together: two subtopics may well share their best words."""
    found, sizes = (membership(clusters, k) @ holds).toarray(), np.bincount(clusters, minlength=k)[:, None]
    inside = found / sizes.clip(1)
    outside = (found.sum(axis=0) - found + 1) / (len(clusters) - sizes + 1)
    return (found >= FEWEST_USES) * inside * (1 - outside / inside.clip(1e-9)).clip(0) ** 4
