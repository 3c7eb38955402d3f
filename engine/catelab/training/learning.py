"""The part of an iteration that knows the categories: the classifier learns, and then guides the words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, repeat

import numpy as np
from scipy import sparse

from catelab.text.building import encode_texts
from catelab.text.categories.codebook import plain
from catelab.training.bags import Bags
from catelab.training.classifier import Classifier, SelfTraining, codes_of
from catelab.training.guidance import guide
from catelab.training.model import Model
from catelab.training.seed_scores import Cues, Documents, score_seeds
from catelab.training.settings import EDITION
from catelab.training.topics import FITTED_DOCUMENTS, Topics
from catelab.training.vectors import TermSets, flatten, unit

ENOUGH_DOCUMENTS = 500
"""With fewer, the targets follow chance as much as the text, and guidance is weakened in proportion."""

RARE_SEED = 20
"""A seed in fewer documents can spare none to be held out."""

OTHER_TOPICS, MOSTLY_OTHER = 16, 0.7
"""Other is cut into so many topics. One counts as a rival of the categories if so much of it is in none."""

DESCRIBING_TERMS = 8
"""So many terms of a category's description and examples count, together, as much as one seed."""


def guided(model: Model, previous: Model | None = None) -> Model:
    """The model with its classifier, and with guided words if its plan asks for them. No pass depends on either.

    While the passes run, it takes one step from `previous`, on its topics. The last iteration takes all its steps on
    the finished vectors, which is what an edit does too, so that both end alike.
    """
    if model.classifier or not model.labels or model.plan.edition < EDITION:
        return model
    if model.finished or not (previous and previous.bags is model.bags and model.plan.guided):
        previous = None
    model = replace(model, topics=previous.topics) if previous and previous.topics else _with_topics(model)
    documents, start = begin_learning(model, seed_cues(model), model.rejected_ids)
    steps = model.learning_steps
    if previous and previous.classifier:
        start, steps = replace(previous.classifier, seeds=start.seeds), steps - previous.iteration
    return _with_classifier(model, documents, next(islice(classifiers(documents, start), steps, None)))


def fitted(model: Model) -> Model:
    """For analysis that needs a classifier, whatever release trained the model and however far it has come."""
    return model if model.classifier else model.derived(_refitted)


def _refitted(model: Model) -> Model:
    return guided(replace(model, plan=replace(model.plan, edition=EDITION)))


def earlier_iterations(model: Model) -> Iterator[Model]:
    """From iteration 0 to the one before the model's, each on the model's vectors."""
    documents, start = begin_learning(model, seed_cues(model), model.rejected_ids)
    learned = classifiers(documents, start) if model.plan.guided else repeat(model.fitted_classifier)
    for iteration, classifier in zip(range(model.iteration), learned, strict=False):
        yield _with_classifier(replace(model, iteration=iteration, guidance=None), documents, classifier)


def classifiers(documents: Documents, start: Classifier, set_size: int | None = None) -> Iterator[Classifier]:
    """`start`, and then what each iteration makes of it."""
    training = SelfTraining(documents, start, set_size)
    while True:
        yield training.classifier
        training.iterate()


def begin_learning(model: Model, seeds: list[Cues], rejected_ids: TermSets) -> tuple[Documents, Classifier]:
    """The documents that may guide, and what the seeds alone say."""
    documents = model.derived(guiding_documents)
    scores = score_seeds(documents, model.directions, seeds, list(map(Cues.of, rejected_ids)))
    return documents, Classifier.of(scores, model.plan.dimensions)


def guiding_documents(model: Model) -> Documents:
    """Ask for this and the next through `model.derived`, which keeps them."""
    return read(model, model.bags.weights[np.flatnonzero(~held_out(model))])


def held_out_documents(model: Model) -> Documents:
    return read(model, model.bags.weights[np.flatnonzero(held_out(model))])


def read(model: Model, weights: sparse.csr_array) -> Documents:
    vectors = model.fitted_topics.whitening(weights @ model.directions)
    return Documents(weights, vectors, model.fitted_topics.shares(vectors))


def classes_of(model: Model, vectors: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """Each document's category, or else the number of categories plus its topic: Other is not one thing."""
    codes, topics = codes_of(margins), model.fitted_topics.nearest(vectors, OTHER_TOPICS)
    # What little a category leaves of its own topic is mostly its own misses, which would pass for a rival.
    is_left = np.bincount(topics, codes < 0) > MOSTLY_OTHER * np.bincount(topics)
    return np.where(codes >= 0, codes, len(margins) + np.where(is_left[topics], topics + 1, 0))


def held_out(model: Model) -> np.ndarray:
    """By row of the bags: it guides nothing, and so can judge what was learned."""
    rare = [term for term in flatten(model.seed_ids) if model.bags.frequency[term] < RARE_SEED]
    return model.bags.held_out & ~model.bags.holding([rare])[:, 0]


def seed_cues(model: Model) -> list[Cues]:
    """Each category's seeds, and the terms of its description and examples that no other category's use as much."""
    names = (model.corpus.index.get(plain(label)) for label in model.labels)
    cues = list(map(Cues.of, model.seed_ids, names))
    described = [model.categories[label] for label in model.labels]
    texts = [". ".join([each.description, *each.examples]) for each in described]
    if not any(texts):
        return cues
    rows, bags = encode_texts(model.corpus, lambda: texts), model.bags
    weights = bags.weigh_some(rows.tokens, rows.offsets, rows.row_document).toarray()
    weights = unit(weights * np.log1p(bags.frequency))  # a word that the text hardly uses says nothing
    for at, own in enumerate((2 * weights - weights.sum(axis=0)).clip(0)):
        own[flatten(model.seed_ids) + model.rejected_ids[at]] = 0
        terms = [term for term in np.argsort(-own, kind="stable")[:DESCRIBING_TERMS].tolist() if own[term]]
        votes = np.append(cues[at].votes, own[terms] / (own[terms].sum() or 1))
        cues[at] = cues[at]._replace(terms=cues[at].terms + terms, votes=votes)
    return cues


def _with_topics(model: Model) -> Model:
    """From the text as it is without seeds, since k-means would turn any small change into a large one."""
    if model.topics:
        return model
    bags = Bags.of(model.unseeded, [], FITTED_DOCUMENTS)
    directions = bags.centred(unit(model.trained.word[: len(model.unseeded.terms)]))
    return replace(model, topics=Topics.fit(bags.weights @ directions))


def _with_classifier(model: Model, documents: Documents, classifier: Classifier) -> Model:
    plan, guidance = model.plan, None
    if plan.guided and not plan.passes_see_seeds and model.iteration:
        progress, evidence = model.iteration / plan.iterations, len(documents.vectors) / ENOUGH_DOCUMENTS
        guidance = guide(
            model.words,
            model.seed_directions,
            documents.weights,
            margins := classifier.margins(documents),
            classes_of(model, documents.vectors, margins),
            model.seed_ids,
            model.rejected_ids,
            plan.guidance * min(1, progress) * min(1, evidence),
        )
    learned = replace(model, classifier=classifier, guidance=guidance)
    learned.keep(guiding_documents, documents)
    return learned
