"""What a classifier does on the documents that guided nothing. Separation and health are both made of these figures."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from catelab.training.classifier import ODDS, Classifier, claims
from catelab.training.learning import fitted, held_out_documents, read
from catelab.training.model import Model
from catelab.training.vectors import TermSets

FEWEST_HELD_OUT = 20


class Figures(NamedTuple):
    """Each is by category, and runs from 0 to 1. "Uncapped" is before a category is cut to the room of its seeds."""

    recall: np.ndarray  # of the documents with a seed, those that are coded to it. Too few are held out, so all count
    first_recall: np.ndarray  # the same at iteration 0
    clarity: np.ndarray  # the F1 that the classifier's own probabilities expect
    uncapped_clarity: np.ndarray
    distinctness: np.ndarray  # of the documents that its seeds claim, those that no other's claim more strongly
    agreement: np.ndarray  # the F1 between its documents now and at iteration 0
    kept: np.ndarray  # its documents, as a share of the uncapped ones


def own_figures(model: Model) -> Figures:
    """Ask for it through `model.derived`, which keeps it."""
    model = fitted(model)
    return figures(model, model.fitted_classifier, model.seed_ids, len(model.labels))


def figures(model: Model, classifier: Classifier, seed_ids: TermSets, set_size: int) -> Figures:
    documents = model.derived(held_out_documents)
    start = Classifier.of(classifier.seeds, model.plan.dimensions)
    by_seeds = start.margins(documents)
    uncapped = replace(classifier, cutoffs=np.full_like(classifier.cutoffs, -np.inf))
    now, whole = (claims(each.margins(documents), set_size) for each in (classifier, uncapped))
    coded, first = now > 0, claims(by_seeds, set_size) > 0

    holding = model.bags.holding(seed_ids)
    rows = np.flatnonzero(holding.any(axis=1))
    seeded, holds = read(model, model.bags.weights[rows]), holding[rows].T
    return Figures(
        _ratio(holds & (claims(classifier.margins(seeded), set_size) > 0), holds),
        _ratio(holds & (claims(start.margins(seeded), set_size) > 0), holds),
        _clarity(now),
        _clarity(whole),
        _ratio(first, by_seeds > 0),
        _ratio(2 * (coded & first), 1 * coded + first),
        _ratio(coded, whole > 0),
    )


def _clarity(margins: np.ndarray) -> np.ndarray:
    chances = expit(ODDS * margins)
    return _ratio(2 * chances * (margins > 0), chances + (margins > 0))


def _ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part.sum(axis=1) / whole.sum(axis=1).clip(1)
