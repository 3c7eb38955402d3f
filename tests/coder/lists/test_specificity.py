from dataclasses import replace

import numpy as np
import pytest

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.coder.lists.specificity import focus, specificities
from catelab.embedding.bags import Bags
from catelab.embedding.settings import Settings
from catelab.text.building import build_corpus
from catelab.text.corpus import TextSettings


@pytest.fixture(scope="module")
def tree():
    """Three fields of four subjects. Each level has words that are commoner than those of the level above."""
    random, texts = np.random.default_rng(0), []
    for number in range(1200):
        field, subject = number % 3, number % 12
        levels = [f"any{n}" for n in range(60)], [f"field{field}x{n}" for n in range(20)]
        words = [*random.choice(levels[0], 2), *random.choice(levels[1], 3)]
        words += [f"subject{subject}x{n}" for n in random.integers(8, size=7)]
        texts.append(" ".join(random.permutation(words)))
    corpus = build_corpus(lambda: texts, TextSettings(phrases=False))
    return train(corpus, Categories.of(["field0x0", "field1x0"]), Settings().resolve(corpus.n_tokens))


def test_narrow_words_are_specific_even_when_they_are_the_commonest(tree):
    levels = [np.char.startswith(tree.corpus.terms, level) for level in ("any", "field", "subject")]
    assert np.all(np.diff([tree.corpus.counts[level].mean() for level in levels]) > 0)
    general, middle, narrow = (specificities(tree)[level] for level in levels)
    assert np.median(general) < np.median(middle) < np.median(narrow)
    assert max(general.max(), middle.max()) < narrow.min()


def test_the_seeds_do_not_move_it(corpus, model):
    other = train(corpus, Categories.of(["pizza", "soup"]), model.plan)
    np.testing.assert_allclose(specificities(other), specificities(model), rtol=1e-4)


def test_length_and_kappa_count_alike(model):
    traded = replace(model.trained, word=model.trained.word * 4, kappa=model.trained.kappa / 4)
    np.testing.assert_allclose(specificities(replace(model, trained=traded)), specificities(model), rtol=1e-4)


def test_a_term_that_the_sample_missed_is_not_taken_for_a_general_one(tree):
    bags = Bags.of(tree.corpus, [], most=20)
    values, missed = focus(bags, tree.directions), bags.mass == 0
    assert missed.any() and values[missed] == pytest.approx(np.median(values[~missed]))
