"""What the analyst's words say of every other term, and which documents hold them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.codebook.categories import as_seed
from catelab.coder.weights import Features
from catelab.embedding.model import Model
from catelab.embedding.vectors import flatten, unit
from catelab.text.building import encode_texts
from catelab.text.stemming import stem_key

FORM, NEIGHBOUR = 0.35, 0.6
"""The closeness from which a term with a seed's stem counts as that seed, and one goes with a rejected term."""

DESCRIBING_TERMS, DESCRIBING_SAY = 8, 0.7
"""So many terms of a description and its examples count as near the category, each as much as this cosine,
and together they have so much of the seeds' vote."""

SEED_DOUBT = 10
"""Documents. A seed that is in so many has half a vote."""


@dataclass(frozen=True, eq=False)
class Cue:
    """Some seeds of one category."""

    terms: list[int]
    forms: np.ndarray  # by term: it is one of them, or another form of one
    general: np.ndarray  # by term: the cosine with the nearest of them in the general vectors
    closeness: np.ndarray  # the same for the geometric mean of that and the cosine in the text's own vectors
    rows: np.ndarray  # the documents that hold one: a sample of the category, as in positive-unlabelled learning
    votes: np.ndarray  # by such row, summing to one. A seed shares its vote among its rows, however many they are

    @classmethod
    def of(cls, model: Model, terms: list[int], described: list[int]) -> Cue:
        general, closeness = nearness(model, terms)
        forms = _forms(model, terms, closeness)
        if described:
            general = np.maximum(general, DESCRIBING_SAY * nearness(model, described)[0])
        says = np.append(np.ones(len(terms)), np.full(len(described), DESCRIBING_SAY * len(terms) / DESCRIBING_TERMS))
        votes = (says / (model.bags.frequency[terms + described] + SEED_DOUBT)) @ model.bags.holders[terms + described]
        rows = np.flatnonzero(votes)
        return cls(terms, forms, np.maximum(general, forms), closeness, rows, votes[rows] / (votes.sum() or 1))

    def log_rank(self, own: np.ndarray, among: np.ndarray) -> float:
        """The mean logarithm of the share of `among` that score as well as each of its rows does."""
        above = len(among) - np.searchsorted(np.sort(among), own)
        return float(self.votes @ np.log(above / max(len(among), 1) + 0.003))

    def quantile(self, scores: np.ndarray, share: float) -> float:
        """Among its rows."""
        if not len(self.rows):
            return float(scores.max())
        return float(np.quantile(scores[self.rows], share, weights=self.votes, method="inverted_cdf"))


class Cues(NamedTuple):
    """Each category's seeds together, and then each name that has further seeds or a description, alone."""

    each: list[Cue]
    names: np.ndarray  # by category, the place of its name's cue, or of its own if there is no other
    muted: sparse.csr_array  # categories by terms: the rejected ones, their forms and their close neighbours

    @classmethod
    def of(cls, model: Model) -> Cues:
        described = _describing_terms(model)
        each = [Cue.of(model, seeds, own) for seeds, own in zip(model.seed_ids, described, strict=True)]
        muted = [_muted(model, cue, rejected) for cue, rejected in zip(each, model.rejected_ids, strict=True)]
        names = np.arange(len(each))
        for at, (label, seeds) in enumerate(zip(model.labels, model.seed_ids, strict=True)):
            first = [model.corpus.index.get(seed) for seed in (as_seed(label), *model.categories[label].seeds)]
            if (
                len(seeds + described[at]) > 1
                and (name := next((term for term in first if term in seeds), None)) is not None
            ):
                names[at] = len(each)
                each.append(Cue.of(model, [name], []))
        return cls(each, names, sparse.csr_array(np.array(muted)))

    @property
    def categories(self) -> list[Cue]:
        return self.each[: len(self.names)]

    def for_each(self, features: Features) -> Features:
        """From a row for each category to one for each cue."""
        owners = np.append(np.arange(len(self.names)), np.flatnonzero(self.names >= len(self.names)))
        return {name: values[owners] for name, values in features.items()}

    def at_least_the_name(self, scores: np.ndarray) -> np.ndarray:
        """From a row for each cue to one for each category. So a further seed takes nothing from the name."""
        return np.maximum(scores[: len(self.names)], scores[self.names])


def nearness(model: Model, terms: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """As `Cue.general` and `Cue.closeness`.

    The general vectors take look-alikes for kin, and the text's own take company for kin. Few terms fool both.
    """
    general, own = ((words[terms] @ words.T).clip(0) for words in (model.general, model.directions))
    return general.max(axis=0), np.sqrt((general * own).max(axis=0))


def _forms(model: Model, terms: list[int], closeness: np.ndarray) -> np.ndarray:
    """A stem alone would make "house" of "housing"."""
    spelled, languages = model.corpus.terms, model.corpus.languages
    stems, forms = {stem_key(spelled[term], languages) for term in terms}, np.zeros(len(spelled), bool)
    close = np.flatnonzero(closeness > FORM)
    forms[close] = [stem_key(spelled[term], languages) in stems for term in close]
    forms[flatten(model.seed_ids)] = False
    forms[terms] = True
    return forms


def _muted(model: Model, cue: Cue, rejected: list[int]) -> np.ndarray:
    if not rejected:
        return np.zeros(len(cue.forms), bool)
    closeness = nearness(model, rejected)[1]
    muted = (_forms(model, rejected, closeness) | (closeness > NEIGHBOUR)) & (closeness > cue.closeness)
    muted[rejected], muted[cue.terms] = True, False
    return muted


def _describing_terms(model: Model) -> list[list[int]]:
    """The terms of each category's description and examples that no other category's use as much."""
    described = [model.categories[label] for label in model.labels]
    texts = [". ".join([each.description, *each.examples]) for each in described]
    if not any(texts):
        return [[] for _ in texts]
    rows, bags = encode_texts(model.corpus, lambda: texts), model.bags
    weights = bags.weigh_some(rows.tokens, rows.offsets, rows.row_document).toarray()
    weights = unit(weights * np.log1p(bags.frequency))  # a word that the text hardly uses says nothing
    leads = (2 * weights - weights.sum(axis=0)).clip(0)
    leads[:, flatten(model.seed_ids)] = 0
    return [
        [term for term in np.argsort(-own, kind="stable")[:DESCRIBING_TERMS].tolist() if own[term]] for own in leads
    ]
