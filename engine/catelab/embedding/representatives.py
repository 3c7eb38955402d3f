"""The guidance of `--preset paper`: a small set S of representative words, which grows by one a category and pass."""

from __future__ import annotations

from itertools import islice

import numpy as np

from catelab.embedding.model import Model
from catelab.embedding.objective import Guide, Objective
from catelab.embedding.selection import by_paper
from catelab.embedding.vectors import TermSets, flatten

WEIGHT = 20
"""Of Eq. 4, shared among the categories, as in the authors' program."""


def guided_losses(model: Model) -> tuple[Objective, Guide]:
    """Eq. 12: the text's losses and Eq. 4, which has each word of S, seeds included, predict its category."""
    members = [seeds + found for seeds, found in zip(model.seed_ids, model.representative_ids, strict=True)]
    labels = np.repeat(np.arange(len(members), dtype=np.int32), list(map(len, members)))
    objective = model.plan.objective._replace(word_guidance=model.plan.guidance * WEIGHT / len(model.labels))
    return objective, Guide(np.array(flatten(members), np.int32), labels)


def with_next_words(model: Model) -> TermSets:
    """Lines 4 to 6 of Algorithm 1: each category gains its best new word by Eq. 11."""
    grown = [list(terms) for terms in model.representative_ids]
    for terms, order in zip(grown, by_paper(model, model.iteration), strict=True):
        taken = set(flatten(grown))
        terms.extend(map(int, islice((term for term in order if term not in taken), 1)))
    return grown
