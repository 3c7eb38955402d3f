"""The evidence on how far a category reaches: to the texts that speak of it, or over its whole topic.

"Sport" names a section that seldom says "sport". "Piracy" lies in a topic of ships and navies, and doesn't name it.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from catelab.coder.by_topic import ByTopic
from catelab.coder.documents import Documents
from catelab.coder.seeds import Cue, Cues
from catelab.coder.weights import Features, column
from catelab.embedding.model import Model
from catelab.embedding.vectors import unit

FEW_SEEDS = 7
"""More are the start of a dictionary, which finds a category by its words."""

ENOUGH_TOKENS = 300_000
"""A smaller text's own vectors blur its topics, while the general ones know its words as well as ever."""


def reach_features(model: Model, cues: Cues, by_topic: ByTopic, sample: Documents) -> Features:
    """By category. They go by its name alone, so that a seed from one corner of a topic can't take the rest away."""
    names, counts = [cues.each[at] for at in cues.names], column([len(cue.terms) for cue in cues.categories])
    rests = by_topic.named.copy()
    sizes = (rests.sum(axis=1, keepdims=True) + 1) / len(sample)
    for name, own in zip(names, rests, strict=True):
        own[name.rows] = False
    is_english, ones = model.corpus.languages[:1] == ("en",), np.ones_like(counts)
    return {
        "title": _titles(model, names, rests, sample) * is_english,
        "other language": ones * (not is_english),
        "small text": ones * max(0, np.log(ENOUGH_TOKENS / model.corpus.n_tokens)) * is_english,
        "spread": _spreads(model, names, rests, sample),
        "topic size": np.log(sizes, dtype=np.float32),
        "richness": _richness(names, rests, sample),
        "shared topic": _shared(by_topic.named),
        "dictionary": np.log(counts / FEW_SEEDS).clip(0),
    }


def _shared(named: np.ndarray) -> np.ndarray:
    """How far another name has the same topic, as "wheat" has that of "corn". Then neither means all of it."""
    both = named.astype(np.float32) @ named.T.astype(np.float32)
    overlaps = 2 * both / (both.diagonal() + both.diagonal()[:, None] + 1)
    np.fill_diagonal(overlaps, 0)
    return overlaps.max(axis=1, keepdims=True) ** 2


def _titles(model: Model, names: list[Cue], rests: np.ndarray, sample: Documents) -> np.ndarray:
    """How well the seeds would serve as a title for the rest of their topic, by the general vectors."""
    topics = unit(rests.astype(np.float32) @ sample.weights @ model.general)
    seeds = unit(np.array([model.general[cue.terms].sum(axis=0) for cue in names]))
    return (topics * seeds).sum(axis=1, keepdims=True).clip(0)


def _spreads(model: Model, names: list[Cue], rests: np.ndarray, sample: Documents) -> np.ndarray:
    """Low if the texts with a seed are more like each other than the rest of their topic is like them."""
    hidden = [_without_seeds(model, cue) for cue in names]
    centres = np.array([cue.votes @ own for cue, own in zip(names, hidden, strict=True)], np.float32)
    found = []
    for cue, own, scores, rest in zip(names, hidden, sample.sums(centres.T), rests, strict=True):
        left_out = (scores[cue.rows] - cue.votes * own.power(2).sum(axis=1)) / (1 - cue.votes).clip(1e-6)
        found.append(cue.log_rank(left_out, scores[rest]))
    return column(found)


def _richness(names: list[Cue], rests: np.ndarray, sample: Documents) -> np.ndarray:
    """High if the texts with a seed have far more words near it than the rest of their topic has."""
    near = sample.sums(np.array([cue.general**3 * ~cue.forms for cue in names]).T)
    seeded = np.array([cue.votes @ own[cue.rows] for cue, own in zip(names, near, strict=True)])
    rest = (near * rests).sum(axis=1) / rests.sum(axis=1).clip(1)
    return column(np.log((seeded + 1e-4) / (rest + 1e-4)).clip(-1, 3).tolist())


def _without_seeds(model: Model, cue: Cue) -> sparse.csr_array:
    weights = model.bags.weights[cue.rows]
    carriers = [term for seed in cue.terms for term in model.carriers.get(seed, ())]
    weights.data[cue.forms[weights.indices] | np.isin(weights.indices, carriers)] = 0
    return weights
