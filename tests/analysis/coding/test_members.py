import random

import numpy as np

from catelab.analysis.coding.codes import code_rows
from catelab.analysis.coding.members import still_anchored
from catelab.analysis.fitting import train
from catelab.analysis.terms.lists import term_lists
from catelab.text.building import build_corpus
from catelab.text.categories.codebook import OTHER, Categories
from catelab.training.settings import Settings


def test_a_category_ends_where_its_anchors_run_out():
    scores = np.column_stack([np.linspace(2, 1, 100), np.zeros(100)])
    anchored = np.column_stack([np.where(np.arange(100) < 20, 1, 0.05), np.zeros(100)])
    assert np.flatnonzero(still_anchored(scores, anchored)).tolist() == list(range(20))
    assert still_anchored(scores, np.ones((100, 2))).all()


def test_two_small_categories_leave_the_rest_of_a_survey_alone():
    """Short answers on ten topics, which often mention a second one in passing."""
    rng, topics = random.Random(0), "abcdefghij"

    def words(topic, count):
        return [f"{topic}word{rng.choice('klmnopqrstuv')}" for _ in range(count)]

    truth = np.array(rng.choices(topics, k=2000))
    texts = [
        " ".join(words(topic, rng.randint(1, 5)) + words(rng.choice(topics), rng.randint(0, 1))) for topic in truth
    ]
    corpus = build_corpus(lambda: texts)
    categories = Categories.of({"a": "awordk", "b": "bwordk"})
    model = train(corpus, categories, Settings(dimensions=32).resolve(corpus.n_tokens))
    codes, named = code_rows(model).categories(), np.isin(truth, ["a", "b"])
    assert np.mean(codes[~named] == OTHER) > 0.9
    assert np.mean(codes[named] == truth[named]) > 0.8
    assert all(term.text.startswith(own.label) for own in term_lists(model, 8) for term in own.terms)
