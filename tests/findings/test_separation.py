from dataclasses import replace

import samples

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.findings.separation import measure_separation
from catelab.text.building import build_corpus


def separation_of(corpus, model, names):
    return measure_separation(train(corpus, Categories.of(names), model.plan))


def test_real_topics_are_apart_and_two_names_for_one_are_alike(corpus, model):
    assert measure_separation(model).overall > 0.9 and not measure_separation(model).alike
    found = separation_of(corpus, model, [*samples.NAMES, "pizza"])
    assert set(found.pairs[0][:2]) == {"food", "pizza"} and found.alike == (found.pairs[0][:2],)


def test_nonsense_categories_do_not_look_separated(corpus, model):
    assert separation_of(corpus, model, ["today", "town", "family", "corner"]).overall < 0.1


def test_a_text_with_too_few_documents_has_no_separation(sample, model):
    assert separation_of(build_corpus(lambda: sample[0][:110]), model, samples.NAMES).overall is None


def test_guidance_parts_two_synonyms_in_the_space_but_not_in_the_measure(corpus, model):
    synonyms = train(corpus, Categories.of(["pizza", "pasta"]), model.plan)
    before, after = (
        each.category_vectors[0] @ each.category_vectors[1] for each in (replace(synonyms, guidance=None), synonyms)
    )
    assert after < before - 0.1
    assert measure_separation(synonyms).overall < 0.1
