from dataclasses import replace

import samples

from catelab.analysis.separation import measure_separation
from catelab.text.building import build_corpus
from catelab.text.categories.codebook import Categories
from catelab.training.loop import train


def separation_of(corpus, model, names):
    return measure_separation(train(corpus, Categories.of(names), model.plan))


def test_real_topics_are_apart_and_two_names_for_one_overlap(corpus, model):
    assert measure_separation(model).overall > 0.95
    *pair, value = separation_of(corpus, model, [*samples.NAMES, "pizza"]).pairs[0]
    assert set(pair) == {"food", "pizza"} and value < 0.4


def test_nonsense_categories_do_not_look_separated(corpus, model):
    nonsense = separation_of(corpus, model, ["today", "town", "family", "corner"])
    assert nonsense.overall < 0.25
    assert "are better" not in nonsense.verdict


def test_a_text_with_too_few_documents_has_no_separation(sample, model):
    few = separation_of(build_corpus(lambda: sample[0][:110]), model, samples.NAMES)
    assert few.overall is None and "can't be measured" in few.verdict


def test_guidance_parts_two_synonyms_in_the_space_but_not_in_the_measure(corpus, model):
    synonyms = train(corpus, Categories.of(["pizza", "pasta"]), model.plan)
    before, after = (
        each.category_vectors[0] @ each.category_vectors[1] for each in (replace(synonyms, guidance=None), synonyms)
    )
    found = measure_separation(synonyms)
    assert after < before - 0.1
    assert found.overall < min(found.arbitrary, measure_separation(model).overall) - 0.3 and found.pairs[0][2] < 0.3


def test_the_guided_vectors_have_no_say_in_the_measure(model):
    assert measure_separation(model) == measure_separation(replace(model, guidance=None))
