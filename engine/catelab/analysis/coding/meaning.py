"""Coding by meaning, from the encoder's vectors of each text and its clauses together with their mean word vectors.

Each category is a cluster that starts from the texts nearest to its name. Unnamed clusters take the rest, so
Other is whatever looks more like one of those than like any category.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from catelab.analysis.coding.mixture import blend, fit_centres, leads
from catelab.analysis.legacy import OldMeaning, fit_old_meaning
from catelab.analysis.sampling import sample
from catelab.analysis.terms.ranking import select_terms
from catelab.progress import Progress, silent
from catelab.text.building import Encoded, encode_texts
from catelab.text.categories.codebook import Category, plain
from catelab.text.categories.matching import is_stop
from catelab.text.tokenising import tokenise
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.pretrained.encoder import load_encoder
from catelab.training.pretrained.passages import Passages, read_passages
from catelab.training.settings import EDITION
from catelab.training.vectors import unit

WORD_WEIGHT = 0.6
"""Of the mean word vector, beside the encoder's."""

FEWEST_UNNAMED, MORE_UNNAMED, UNNAMED_POWER = 8, 100, 5
"""Clusters. The further ones come with this power of the share of the texts that no name claims."""

CORE, NEIGHBOUR, PARAPHRASES = 30, 10, (0.6, 0.8)
"""A name's closest texts are paraphrases of one request if their tenth nearest texts reach these cosines."""

NARROWNESS = (0, 0.4, 1)
"""Of a word such as "food", which has subtopics; of a phrase; and of one request, which only has neighbours."""

LEVELS, OVERLAPS, LIST_WEIGHTS = (0.2, 0.4, 0.8), (0.5, 0.3, 0), (1, 0, 0)
"""By narrowness. A name claims the texts that score its level times what its closest do. An unnamed cluster, which may
be a part of it, loses its overlap times their cosine. Its list of terms joins it with that weight."""

FEW_AND_MANY, SIZE_WEIGHTS = (10, 40), (0.02, -0.01)
"""Among few categories a large one is likelier. Among many close ones, it is a vague name swallowing its neighbours."""

LEAST_LEAD, KINSHIP = 0.03, 0.8
"""A clause adds a category to a text by this lead, plus so much of the category's cosine with the text's main one."""

REJECTION = 0.25
LISTED_TERMS, FITTED_TEXTS = 10, 20_000

_ALTERNATIVES = re.compile(r"[/,;&+]| and | or ")


@dataclass(frozen=True, eq=False)
class Space:
    """The encoder's vector and the mean word vector, each centred and at length one, side by side."""

    bags: Bags
    directions: np.ndarray
    centre: np.ndarray
    word_centre: np.ndarray

    def join(self, encoded: np.ndarray, means: np.ndarray) -> np.ndarray:
        words = unit(unit(means) - self.word_centre) * means.any(axis=1, keepdims=True)
        return unit(np.hstack([unit(encoded.astype(np.float32) - self.centre), WORD_WEIGHT * words]))

    def read(self, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The vectors of some texts, those of their passages, and where each text's passages start."""
        parts, starts, means = _word_means(self.bags, self.directions, passages, texts)
        wholes = self.join(passages.wholes[texts], np.add.reduceat(means, starts))
        return wholes, self.join(passages.parts[parts], means), starts


@dataclass(frozen=True, eq=False)
class Clusters:
    """What is fitted, and stored with a round."""

    centre: np.ndarray
    word_centre: np.ndarray
    names: np.ndarray  # a vector for each category
    levels: np.ndarray  # by category: the unnamed clusters' prior for the texts that are nearest to it
    centres: np.ndarray  # the categories', then the unnamed clusters'
    offsets: np.ndarray

    def with_unnamed(self, prior: np.ndarray) -> np.ndarray:
        return _with_unnamed(prior, self.levels, len(self.centres))


@dataclass(frozen=True, eq=False)
class Meaning:
    passages: Passages  # of the model's own text
    bags: Bags
    directions: np.ndarray
    clusters: Clusters

    def judge(self, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Texts by categories: margins, above zero for each code, and the best passages. Then the texts' vectors."""
        own = self.clusters
        wholes, parts, starts = Space(self.bags, self.directions, own.centre, own.word_centre).read(passages, texts)
        owners = np.repeat(np.arange(len(texts)), np.diff(starts, append=len(parts)))
        by_text = blend(wholes, own.centres, own.with_unnamed(_prior(wholes, parts, starts, own.names))) + own.offsets
        alone = blend(parts, own.centres, own.with_unnamed(parts @ own.names.T)) + own.offsets
        margins, n = leads(by_text), len(own.names)
        # A text's main category owes its lead to some other clause, so it can't use that against this one.
        context = by_text - margins.clip(0) * (np.arange(len(own.centres)) < n)
        by_clause = np.maximum.reduceat(leads((alone + context[owners]) / 2), starts)
        kinship = (own.centres @ own.centres.T).clip(0)[by_text.argmax(axis=1)]
        margins = np.maximum(margins, by_clause - (LEAST_LEAD + KINSHIP * kinship) * (margins < 0))
        return margins[:, :n], _best_parts(leads(alone)[:, :n], starts, owners), wholes


AnyMeaning = Meaning | OldMeaning


def read_like_own(model: Model, texts: Iterable[str], rows: Encoded, progress: Progress = silent) -> Passages:
    """Other texts, as the encoder read the model's own."""
    return read_passages(str(model.plan.pretrained), model.unseeded, texts, rows, progress, model.plan.edition < 3)


def fit_meaning(model: Model, passages: Passages) -> AnyMeaning:
    if model.plan.edition < EDITION:
        return fit_old_meaning(model, passages)
    texts = sample(len(passages.wholes), FITTED_TEXTS)
    _, starts, means = _word_means(model.bags, model.directions, passages, texts)
    centre = passages.wholes[texts].mean(axis=0, dtype=np.float32)
    space = Space(model.bags, model.directions, centre, unit(np.add.reduceat(means, starts)).mean(axis=0))
    wholes, parts, starts = space.read(passages, texts)

    names = np.stack([_name(model, model.categories[label], passages.word_centre, centre) for label in model.labels])
    narrowness = _narrowness(model, wholes, _prior(wholes, parts, starts, names))
    for at, ids in enumerate(select_terms(model, "evidence", LISTED_TERMS)):
        if ids and (weight := np.interp(narrowness[at], NARROWNESS, LIST_WEIGHTS)):
            names[at] += weight * _vector(model, [model.corpus.terms[term] for term in ids], passages.word_centre)
    names = unit(unit(names) - unit(names).sum(axis=0) / (len(names) + 2))  # what all names share tells none apart
    prior, n = _prior(wholes, parts, starts, names), len(names)
    levels = (np.interp(narrowness, NARROWNESS, LEVELS) * np.quantile(prior, 0.995, axis=0)).astype(np.float32)
    unclaimed = (prior <= levels).all(axis=1)
    n_unnamed = FEWEST_UNNAMED + int(MORE_UNNAMED * unclaimed.mean() ** UNNAMED_POWER)
    founders = np.random.default_rng(0).choice(np.flatnonzero(unclaimed | ~unclaimed.any()), n_unnamed)
    start = np.where(unclaimed, n + (wholes @ wholes[founders].T).argmax(axis=1), prior.argmax(axis=1))
    # Only texts unlike every name shape the unnamed clusters, or one would grow into a part of a broad category.
    teaches = unclaimed[:, None] | (np.arange(n + n_unnamed) < n)
    size_weight = float(np.interp(n, FEW_AND_MANY, SIZE_WEIGHTS))
    centres, offsets = fit_centres(wholes, _with_unnamed(prior, levels, n + n_unnamed), start, size_weight, teaches)
    offsets[n:] -= (np.interp(narrowness, NARROWNESS, OVERLAPS) * (centres[n:] @ centres[:n].T)).max(axis=1).clip(0)
    clusters = Clusters(centre, space.word_centre, names, levels, centres, offsets)
    return Meaning(passages, model.bags, model.directions, clusters)


def _narrowness(model: Model, wholes: np.ndarray, prior: np.ndarray) -> np.ndarray:
    def is_phrase(name: str) -> bool:
        return sum(not is_stop(model.corpus, word) for word in tokenise(name)) > 1

    phrases = [np.mean(list(map(is_phrase, _ALTERNATIVES.split(label)))) for label in model.labels]
    place, cores = max(0, len(wholes) - NEIGHBOUR), np.argsort(-prior, axis=0)[:CORE].T
    likeness = [np.partition(wholes[core] @ wholes.T, place, axis=1)[:, place].mean() for core in cores]
    return NARROWNESS[1] * np.array(phrases) + np.interp(likeness, PARAPHRASES, (0, 1))


def _name(model: Model, category: Category, short: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """All that the user has said of a category, as one vector. `short` and `usual` centre phrases and sentences."""
    seeds = [seed for seed in category.seeds if seed != plain(category.label)]
    kinds = (
        ([category.label], short, 1.0),
        (seeds, short, 1.0),
        ([category.description] * bool(category.description), usual, 1.0),
        (list(category.examples), usual, 1.0),
        (list(category.rejected), short, -REJECTION),
    )
    return unit(np.sum([weight * _vector(model, texts, centre) for texts, centre, weight in kinds if texts], axis=0))


def _vector(model: Model, phrases: list[str], centre: np.ndarray) -> np.ndarray:
    rows, encoded = encode_texts(model.corpus, phrases.copy), load_encoder(str(model.plan.pretrained)).encode(phrases)
    means = model.bags.weigh_some(rows.tokens, rows.offsets, rows.row_document) @ model.directions
    return unit(unit(np.hstack([unit(encoded - centre), WORD_WEIGHT * unit(means)])).sum(axis=0))


def _word_means(bags: Bags, directions: np.ndarray, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, ...]:
    counts = np.diff(passages.starts)[texts]
    starts = np.cumsum(counts) - counts
    parts = np.arange(counts.sum()) + np.repeat(passages.starts[texts] - starts, counts)
    weights = bags.weigh_some(passages.tokens, passages.offsets, passages.part_document[parts])
    return parts, starts, (weights @ directions) * np.sqrt(np.diff(weights.indptr), dtype=np.float32)[:, None]


def _prior(wholes: np.ndarray, parts: np.ndarray, starts: np.ndarray, names: np.ndarray) -> np.ndarray:
    return (np.maximum.reduceat(parts @ names.T, starts) + wholes @ names.T) / 2


def _with_unnamed(prior: np.ndarray, levels: np.ndarray, n_clusters: int) -> np.ndarray:
    return np.hstack([prior, np.repeat(levels[prior.argmax(axis=1), None], n_clusters - len(levels), axis=1)])


def _best_parts(scores: np.ndarray, starts: np.ndarray, owners: np.ndarray) -> np.ndarray:
    places = (np.arange(len(owners)) - starts[owners]).astype(np.int16)[:, None]
    is_best = scores == np.maximum.reduceat(scores, starts)[owners]
    return np.maximum.reduceat(np.where(is_best, places, 0), starts)
