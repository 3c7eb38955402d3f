"""The subjects inside one category, found by clustering what its texts say."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.analysis.profiles.mentions import Mentions
from catelab.analysis.themes import best_terms, distinctiveness, membership, spherical_kmeans
from catelab.training.model import Model
from catelab.training.vectors import unit

MOST_SUBTOPICS, SUBTOPIC_TERMS = 8, 6
FEWEST_IN_SUBTOPIC = 8
FEWEST_USES = 3


_VERDICTS = "good great excellent wonderful amazing fantastic awesome nice best love bad terrible horrible awful worst"
LIKE_A_VERDICT = 0.45


class Cluster(NamedTuple):
    terms: tuple[str, ...]
    members: np.ndarray  # positions among the mentions


def find_subtopics(model: Model, mentions: Mentions, names: Collection[str] = ()) -> list[Cluster]:
    """The largest first. A cluster that is tiny, or has no words of its own, is left out.

    The category's `names`, and verdicts such as "great", tell no subject from another. A text with only those has none.
    """
    telling = ~_verdicts(model)
    telling[[model.corpus.index[name] for name in names if name in model.corpus.index]] = False
    weights = sparse.csr_array(mentions.weights * telling)
    weights.eliminate_zeros()
    has_words = np.diff(weights.indptr) > 0
    distinct = np.flatnonzero(mentions.is_first & has_words)
    count = min(MOST_SUBTOPICS, round((len(distinct) / FEWEST_IN_SUBTOPIC) ** 0.5))
    if count < 2:
        return []
    vectors = unit(weights @ model.directions)
    vectors = unit(vectors - vectors[distinct].mean(axis=0))
    clusters = (vectors @ spherical_kmeans(vectors[distinct], count)[1].T).argmax(axis=1)
    holds = weights[distinct].sign()
    scores = distinctiveness(holds, clusters[distinct], count)
    scores *= (membership(clusters[distinct], count) @ holds).toarray() >= FEWEST_USES
    found = [
        Cluster(best_terms(model.corpus, own, SUBTOPIC_TERMS), np.flatnonzero(has_words & (clusters == at)))
        for at, own in enumerate(scores)
    ]
    sound = (each for each in found if len(each.terms) > 1 and len(each.members) >= FEWEST_IN_SUBTOPIC)
    return sorted(sound, key=lambda each: -len(each.members))


def _verdicts(model: Model) -> np.ndarray:
    """By term: whether it is one of some English words of praise and blame, or is used as they are."""
    known = [model.corpus.index[word] for word in _VERDICTS.split() if word in model.corpus.index]
    found = model.directions @ unit(model.directions[known].sum(axis=0)) > LIKE_A_VERDICT
    found &= len(known) > len(_VERDICTS.split()) / 2  # a few of them are no pattern
    found[known] = True
    return found
