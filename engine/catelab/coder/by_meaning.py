"""The evidence of a sentence encoder, where one is in use: how close each text and its clauses are to a category."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.codebook.categories import Category, plain
from catelab.codebook.matching import is_stop
from catelab.coder.documents import Documents, joined
from catelab.coder.mixture import Mixture
from catelab.coder.weights import Features
from catelab.embedding.model import Model
from catelab.embedding.pretrained.encoder import load_encoder
from catelab.embedding.vectors import unit
from catelab.text.tokenising import tokenise

REJECTION = 0.25
"""What a category's rejected terms count against its vector."""

CORE, NEIGHBOUR = 30, 10
"""A name's closest texts, and which of each one's neighbours tells how densely they lie. Fewer in a tiny text."""

PARAPHRASES, PHRASE = (0.6, 0.8), 0.4
"""A name is narrow if that cosine reaches these, as for one request in many wordings; and so far if it is a phrase."""


@dataclass(frozen=True, eq=False)
class ByMeaning:
    names: np.ndarray  # a vector for each category, as the documents have them
    cores: np.ndarray  # the mean of each one's closest texts
    mixture: Mixture
    constants: Features
    requests: np.ndarray  # by category, as a column: 1 if it is one request in many wordings

    @classmethod
    def fit(cls, model: Model, sample: Documents, centre: np.ndarray) -> ByMeaning:
        encoded = np.array([_encoded(model, model.categories[label], centre) for label in model.labels])
        names = joined(encoded, model.seed_directions)
        cores = np.argsort(-_closeness(names, sample)[0], axis=1)[:, : min(CORE, 1 + len(sample) // 4)]
        place = max(0, len(sample) - min(NEIGHBOUR, 2 + len(sample) // 12))
        density = np.array(
            [np.partition(sample.vectors[core] @ sample.vectors.T, place)[:, place].mean() for core in cores]
        )
        phrases = [sum(not is_stop(model.corpus, word) for word in tokenise(label)) > 1 for label in model.labels]
        requests = np.interp(density, PARAPHRASES, (0, 1)).astype(np.float32)
        narrowness = (requests + np.float32(PHRASE) * np.array(phrases)).clip(max=1)
        names = unit(names - names.sum(axis=0) / (len(names) + 2))  # what all names share tells none apart
        mixture = Mixture.fit(sample.vectors, _closeness(names, sample)[0], narrowness)
        constants = {"density": density[:, None], "narrowness": narrowness[:, None]}
        return cls(names, unit(sample.vectors[cores].sum(axis=1)), mixture, constants, requests[:, None])

    def features(self, documents: Documents) -> tuple[Features, Features]:
        """For the words' reach, and for the topic's."""
        closeness, by_clause = _closeness(self.names, documents)
        words = {"meaning": closeness, "core": self.cores @ documents.vectors.T, "density": self.constants["density"]}
        leads = self.mixture.leads(documents, closeness, by_clause)
        return words, {"cluster": leads}

    def best_clauses(self, documents: Documents) -> np.ndarray:
        """Categories by documents: the place in its text of the clause that is closest."""
        assert documents.encodings
        starts, by_clause = documents.encodings.starts[:-1], _closeness(self.names, documents)[1]
        owners = documents.encodings.owners
        is_best = by_clause == np.maximum.reduceat(by_clause, starts, axis=1)[:, owners]
        return np.maximum.reduceat(is_best * (np.arange(len(owners)) - starts[owners]), starts, axis=1)


def _closeness(names: np.ndarray, documents: Documents) -> tuple[np.ndarray, np.ndarray]:
    """By category: the mean of each text's cosine and its best clause's, and then each clause's."""
    assert documents.encodings
    _, clauses, starts = documents.encodings
    by_clause = unit(names[:, : clauses.shape[1]]) @ clauses.T
    return (np.maximum.reduceat(by_clause, starts[:-1], axis=1) + names @ documents.vectors.T) / 2, by_clause


def _encoded(model: Model, category: Category, centre: np.ndarray) -> np.ndarray:
    """All that the analyst has said of a category, as one vector. Phrases have a centre of their own."""
    assert model.passages
    encoder, short = load_encoder(str(model.plan.pretrained)), model.passages.word_centre
    kinds = (
        ([category.label], short, 1.0),
        ([seed for seed in category.seeds if plain(seed) != plain(category.label)], short, 1.0),
        ([category.description] * bool(category.description), centre, 1.0),
        (list(category.examples), centre, 1.0),
        (list(category.rejected), short, -REJECTION),
    )
    parts = [say * unit(unit(encoder.encode(texts) - mean).sum(axis=0)) for texts, mean, say in kinds if texts]
    return unit(np.sum(parts, axis=0))
