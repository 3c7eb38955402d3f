"""Warnings about a set of categories, in plain words and with a remedy.

The thresholds were set on the example and on restaurant reviews. Cosines are taken without the direction that all
words share, which is strong in a small corpus and weak in a large one.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import numpy as np

from catelab.analysis.separation import Separation
from catelab.training.model import Model
from catelab.training.vectors import unit

MOST_OF_A_KIND = 3

# All three must hold. "france" and "britain" are as close as synonyms, but their documents differ; "food" and
# "service" share their documents, but not their nearest terms.
SAME_COSINE, SAME_NEIGHBOURS, SAME_SEPARATION = 0.4, 0.42, 0.6
NEIGHBOURS = 50

STRAY_COSINE, RIVAL_LEAD = 0.1, 0.2


def diagnose(model: Model, separation: Separation) -> list[str]:
    if not model.labels:
        return []
    words = unit(model.words)  # guidance would part any two categories
    directions = unit(words - words.mean(axis=0))
    centres = unit(np.array([directions[seeds].mean(axis=0) for seeds in model.seed_ids]))
    kinds = _twins(model, directions, centres, separation), _strays(model, directions, centres)
    return [warning for kind in kinds for warning in islice(kind, MOST_OF_A_KIND)]


def _twins(model: Model, directions: np.ndarray, centres: np.ndarray, separation: Separation) -> Iterator[str]:
    if not model.finished:  # early on, close categories still share their neighbours
        return
    cosines, place = centres @ centres.T, {label: at for at, label in enumerate(model.labels)}
    for first, second, apart in separation.pairs:
        if apart < SAME_SEPARATION and cosines[place[first], place[second]] > SAME_COSINE:
            count = min(NEIGHBOURS, len(directions) // 5 + 1)
            one, other = (set(np.argsort(directions @ centres[place[label]])[-count:]) for label in (first, second))
            if len(one & other) >= SAME_NEIGHBOURS * count:
                yield (
                    f'"{first}" and "{second}" are nearly the same in this text. '
                    "Merge them, or give each seeds that the other would not use."
                )


def _strays(model: Model, directions: np.ndarray, centres: np.ndarray) -> Iterator[str]:
    """The seed of each category that fits the others worst, if it fits badly."""
    for category in model.shown_order:
        label, seeds = model.labels[category], model.seed_ids[category]
        if len(seeds) < 2:
            continue
        own = directions[seeds]
        fits = (own * unit(own.sum(axis=0) - own)).sum(axis=1)
        rivals = own @ centres.T
        rivals[:, category] = -1
        leads = rivals.max(axis=1) - fits
        names = [model.corpus.terms[seed] for seed in seeds]
        if leads.max() > RIVAL_LEAD and rivals[worst := leads.argmax()].max() > SAME_COSINE:
            yield (
                f'The seed "{names[worst]}" is closer to "{model.labels[rivals[worst].argmax()]}" than to the other '
                f'seeds of "{label}". Move it, or remove it.'
            )
        elif fits.min() < STRAY_COSINE and len(seeds) == 2:
            yield f'The seeds "{names[0]}" and "{names[1]}" of "{label}" have little in common. Keep one, or split it.'
        elif fits.min() < STRAY_COSINE:
            yield (
                f'The seed "{names[fits.argmin()]}" pulls away from the other seeds of "{label}". '
                "Read how the text uses it, and remove it if it means something else."
            )
