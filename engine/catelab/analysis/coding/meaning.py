"""Coding by meaning, from the encoder's vectors of each text and its clauses together with their mean word vectors.

Each category is a cluster that starts from the texts nearest to its name. A few unnamed clusters take the rest, so
Other is whatever looks more like one of those than like any category.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.analysis.coding.mixture import blend, fit_centres, leads
from catelab.analysis.sampling import sample
from catelab.text.building import encode_texts
from catelab.text.categories.codebook import Category, plain
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.pretrained.encoder import load_encoder
from catelab.training.pretrained.passages import Passages
from catelab.training.vectors import unit

WORD_WEIGHT = 0.6
"""Of the mean word vector, beside the encoder's."""

UNNAMED = 8
UNNAMED_LEVEL = 0.25
"""An unnamed cluster's prior, as a share of what a name's closest texts score."""

FEW_AND_MANY, SIZE_WEIGHTS = (10, 40), (0.02, -0.01)
"""Among few categories a large one is likelier. Among many close ones, it is a vague name swallowing its neighbours."""

LEAST_LEAD, KINSHIP = 0.03, 0.8
"""A clause adds a category to a text by this lead, plus so much of the category's cosine with the text's main one."""

OVERLAP = 0.3
"""An unnamed cluster loses so much of its cosine with the nearest category, of which it may be a part."""

REJECTION = 0.25
FITTED_TEXTS = 20_000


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
class Meaning:
    passages: Passages  # of the model's own text
    space: Space
    names: np.ndarray  # a vector for each category
    level: float  # the unnamed clusters' prior
    centres: np.ndarray  # the categories', then the unnamed clusters'
    offsets: np.ndarray

    def judge(self, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Texts by categories: margins, above zero for each code, and the best passages. Then the texts' vectors."""
        wholes, parts, starts = self.space.read(passages, texts)
        owners = np.repeat(np.arange(len(texts)), np.diff(starts, append=len(parts)))
        by_text = blend(wholes, self.centres, _prior(wholes, parts, starts, self.names, self.level)) + self.offsets
        alone = blend(parts, self.centres, _with_unnamed(parts @ self.names.T, self.level)) + self.offsets
        margins, n = leads(by_text), len(self.names)
        # A text's main category owes its lead to some other clause, so it can't use that against this one.
        context = by_text - margins.clip(0) * (np.arange(len(self.centres)) < n)
        by_clause = np.maximum.reduceat(leads((alone + context[owners]) / 2), starts)
        kinship = (self.centres @ self.centres.T).clip(0)[by_text.argmax(axis=1)]
        margins = np.maximum(margins, by_clause - (LEAST_LEAD + KINSHIP * kinship) * (margins < 0))
        return margins[:, :n], _best_parts(leads(alone)[:, :n], starts, owners), wholes


def fit_meaning(model: Model, passages: Passages) -> Meaning:
    texts = sample(len(passages.wholes), FITTED_TEXTS)
    _, starts, means = _word_means(model.bags, model.directions, passages, texts)
    centre = passages.wholes[texts].mean(axis=0, dtype=np.float32)
    space = Space(model.bags, model.directions, centre, unit(np.add.reduceat(means, starts)).mean(axis=0))
    wholes, parts, starts = space.read(passages, texts)

    names = np.stack([_name(model, model.categories[label], passages.word_centre, centre) for label in model.labels])
    names = unit(names - names.sum(axis=0) / (len(names) + 2))  # what all names share tells none apart
    prior = _prior(wholes, parts, starts, names, 0)[:, : len(names)]
    level = UNNAMED_LEVEL * float(np.quantile(prior, 0.995, axis=0).mean())
    unclaimed, n = prior.max(axis=1) <= level, len(names)
    start = np.where(unclaimed, n + np.random.default_rng(0).integers(UNNAMED, size=len(prior)), prior.argmax(axis=1))
    # Only texts unlike every name shape the unnamed clusters, or one would grow into a part of a broad category.
    teaches = unclaimed[:, None] | (np.arange(n + UNNAMED) < n)
    size_weight = float(np.interp(n, FEW_AND_MANY, SIZE_WEIGHTS))
    centres, offsets = fit_centres(wholes, _with_unnamed(prior, level), start, size_weight, teaches)
    offsets[n:] -= OVERLAP * (centres[n:] @ centres[:n].T).max(axis=1).clip(0)
    return Meaning(passages, space, names, level, centres, offsets)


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
    encoder, total = load_encoder(str(model.plan.pretrained)), np.float32(0)
    for phrases, centre, weight in filter(lambda kind: kind[0], kinds):
        rows = encode_texts(model.corpus, phrases.copy)
        means = model.bags.weigh_some(rows.tokens, rows.offsets, rows.row_document) @ model.directions
        vectors = np.hstack([unit(encoder.encode(phrases) - centre), WORD_WEIGHT * unit(means)])
        total += weight * unit(unit(vectors).sum(axis=0))
    return unit(np.asarray(total))


def _word_means(bags: Bags, directions: np.ndarray, passages: Passages, texts: np.ndarray) -> tuple[np.ndarray, ...]:
    counts = np.diff(passages.starts)[texts]
    starts = np.cumsum(counts) - counts
    parts = np.arange(counts.sum()) + np.repeat(passages.starts[texts] - starts, counts)
    weights = bags.weigh_some(passages.tokens, passages.offsets, passages.part_document[parts])
    return parts, starts, (weights @ directions) * np.sqrt(np.diff(weights.indptr), dtype=np.float32)[:, None]


def _prior(wholes: np.ndarray, parts: np.ndarray, starts: np.ndarray, names: np.ndarray, level: float) -> np.ndarray:
    closest = np.maximum.reduceat(parts @ names.T, starts)
    return _with_unnamed((closest + wholes @ names.T) / 2, level)


def _with_unnamed(prior: np.ndarray, level: float) -> np.ndarray:
    return np.pad(prior, ((0, 0), (0, UNNAMED)), constant_values=level)


def _best_parts(scores: np.ndarray, starts: np.ndarray, owners: np.ndarray) -> np.ndarray:
    places = (np.arange(len(owners)) - starts[owners]).astype(np.int16)[:, None]
    is_best = scores == np.maximum.reduceat(scores, starts)[owners]
    return np.maximum.reduceat(np.where(is_best, places, 0), starts)
