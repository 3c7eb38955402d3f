"""The part of an iteration that knows the categories: the coder learns, and then guides the words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from catelab.codebook.categories import Categories
from catelab.coder.coder import coder_of, seeded, taught, untaught, with_topics
from catelab.coder.siblings import belonging
from catelab.embedding.guidance import guide
from catelab.embedding.model import Answers, Model
from catelab.embedding.pretrained.passages import read_passages
from catelab.embedding.settings import Plan
from catelab.embedding.vectors import flatten
from catelab.text.corpus import Corpus

ENOUGH_DOCUMENTS = 500
"""With fewer, the targets follow chance as much as the text, and guidance is weakened in proportion."""

LEANING_SCALE = 3
"""Of margins. How far outside a category a text is says little once another one has it."""

RARE_SEED = 20
"""A seed in fewer documents can spare none to be held out."""


def train(
    corpus: Corpus, categories: Categories, plan: Plan, texts: Iterable[str] = (), answers: Answers | None = None
) -> Model:
    """A whole run, in memory. An encoder needs the `texts` that the corpus was made of."""
    from catelab.embedding.loop import make_passes  # Numba is slow to import

    model = make_passes(corpus, categories, plan)
    passages = read_passages(str(plan.pretrained), corpus, texts) if model.lacks_passages else None
    return guided(replace(model, passages=passages, answers=answers or {}))


def guided(model: Model, previous: Model | None = None) -> Model:
    """The model with its topics, and with guided words if its plan asks for them. No pass depends on either.

    While the passes run, it keeps the topics of `previous`. The last iteration finds them on the finished vectors.
    """
    if not model.labels:
        return model
    if previous and previous.topics and previous.bags is model.bags and not model.finished:
        model = replace(model, topics=previous.topics)
    model, plan = with_topics(model), model.plan
    if not plan.guided or plan.passes_see_seeds or not model.iteration:
        return model
    coder, rows = coder_of(model), np.flatnonzero(~held_out(model))
    leanings = coder.margins + coder.reaches.topic  # a text that speaks of no category still lies in some topic
    guidance = guide(
        model.words,
        model.seed_directions,
        model.bags.weights[rows],
        softmax(leanings[:, rows] / LEANING_SCALE, axis=0),
        coder.classes[rows],
        model.seed_ids,
        model.rejected_ids,
        model.derived(belonging),
        plan.guidance * min(1, model.iteration / plan.iterations) * min(1, len(rows) / ENOUGH_DOCUMENTS),
    )
    return model.but([seeded, untaught, taught, belonging], guidance=guidance)


def earlier_iterations(model: Model) -> Iterator[Model]:
    """From iteration 0 to the one before the model's, each on the model's vectors."""
    model.derived(seeded)
    return (guided(model.but([seeded], iteration=iteration, guidance=None)) for iteration in range(model.iteration))


def held_out(model: Model) -> np.ndarray:
    """By row of the bags: it guides no vector, and so can judge them."""
    rare = [term for term in flatten(model.seed_ids) if model.bags.frequency[term] < RARE_SEED]
    return model.bags.held_out & ~model.bags.holding([rare])[:, 0]
