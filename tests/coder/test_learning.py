import random

import numpy as np
import samples

from catelab.codebook.categories import OTHER, Categories
from catelab.coder.coding import code_rows
from catelab.coder.learning import train
from catelab.coder.lists.lists import term_lists
from catelab.embedding.settings import Settings
from catelab.text.building import build_corpus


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


def test_a_category_can_take_nine_tenths_of_a_text():
    pairs = list(zip(*samples.documents(4000), strict=True))
    lines = [text for text, topic in pairs if topic == "food"][:900] + [t for t, topic in pairs if topic != "food"][
        :100
    ]
    corpus = build_corpus(lambda: lines)
    codes = code_rows(train(corpus, Categories.of(["food", "staff"]), Settings().resolve(corpus.n_tokens))).categories()
    assert np.mean(codes[:900] == "food") > 0.9 and np.mean(codes[900:] == "food") < 0.1
