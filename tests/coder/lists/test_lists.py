from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.coder.lists.lists import Scale, Term, band_scale, band_terms, term_lists
from catelab.coder.lists.ranking import RANKINGS
from catelab.embedding.selection import by_paper
from catelab.errors import InputError
from catelab.text.building import build_corpus


def texts_of(found):
    return [term.text for term in found.terms]


@pytest.mark.parametrize("ranking", RANKINGS)
def test_no_list_holds_a_seed_a_stop_word_or_a_rejected_term(corpus, model, ranking):
    unwanted = texts_of(term_lists(model, 3, ranking)[0])
    edited = train(corpus, model.categories.reject("food", unwanted), model.plan)
    assert not {*unwanted, *samples.NAMES, "the", "and"} & set(texts_of(term_lists(edited, 100, ranking)[0]))


@pytest.mark.parametrize("ranking", RANKINGS)
def test_a_short_list_says_why(model, ranking):
    assert all(f"only {len(found.terms)} of 500" in found.note for found in term_lists(model, 500, ranking))
    assert term_lists(model, 1, ranking)[0].note is None


def test_the_paper_rule_is_equation_11(model):
    kappa, similarity = model.vectors.kappa, model.similarities[:, 0]
    ranks = {w: (1 + (similarity > similarity[w]).sum()) * (1 + (kappa < kappa[w]).sum()) for w in range(len(kappa))}
    seeds = {ids[0] for ids in model.seed_ids}
    allowed = [w for w in ranks if kappa[w] > kappa[model.seed_ids[0][0]] and w not in seeds]
    expected = sorted((w for w in allowed if not model.corpus.is_stop[w]), key=ranks.get)
    assert expected and list(next(by_paper(model, 10))) == expected


def test_similarity_is_the_cosine_with_the_seed(model):
    found, word = term_lists(model, 10, "similarity")[0], model.vectors.word
    seed, first = (word[model.corpus.index[text]] for text in ("food", found.terms[0].text))
    assert found.terms[0].similarity == pytest.approx(seed @ first / np.linalg.norm(seed) / np.linalg.norm(first))
    assert [term.similarity for term in found.terms] == sorted((term.similarity for term in found.terms), reverse=True)


def test_inflections_do_not_crowd_a_list(sample, model):
    texts = [text.replace("soup", "foods").replace("chef", "salads") for text in sample[0]]
    listed = texts_of(term_lists(train(build_corpus(lambda: texts), model.categories, model.plan), 14)[0])
    assert "foods" not in listed
    assert len({"salad", "salads"} & set(listed)) == 1


def test_bands_follow_multiples_of_the_names_kappa():
    terms = [Term(str(kappa), 0.5, kappa, 9, None) for kappa in (0.1, 1.9, 2.0, 2.6, 3.6, 9.0)]
    bands = Scale("kappa", 2.0).bands(terms)
    assert [texts_of(band) for band in bands] == [["0.1", "1.9"], ["2.0"], ["2.6"], [], ["3.6", "9.0"]]
    assert [texts_of(band) for band in Scale("kappa", 2.0).bands(terms, [4], count=1)] == [["0.1"], ["9.0"]]


def test_bands_of_specificity_start_at_the_name_and_share_out_the_rest():
    terms = [Term(str(n), 0.5, 20.0 - n, 9, None, float(n)) for n in (4, 9, 1, 6, 3, 10, 2, 7, 5, 8)]
    bands = Scale("specificity", 2.5).bands(terms)
    assert [texts_of(band) for band in bands] == [["1", "2"], ["4", "3"], ["6", "5"], ["7", "8"], ["9", "10"]]
    assert texts_of(Scale("specificity", 4.5).bands(terms)[0]) == ["4", "1", "3", "2"]


@pytest.mark.parametrize("n_terms", [0, 1, 2])
def test_every_category_has_five_bands(n_terms):
    bands = Scale("specificity", 1.0).bands([Term("soup", 0.5, 1.0, 9, None, 1.0)] * n_terms)
    assert len(bands) == 5 and sum(len(band.terms) for band in bands) == n_terms


def test_the_papers_preset_keeps_the_papers_table(model):
    paper = replace(model, plan=replace(model.plan, preset="paper"))
    assert band_scale(paper, "food") == Scale("kappa", model.vectors.kappa[model.corpus.index["food"]])
    assert band_scale(model, "food").measure == "specificity"


def test_bands_are_filled_from_the_list_that_the_user_sees(model):
    assert [terms[:5] for terms in band_terms(model).values()] == [list(own.terms) for own in term_lists(model, 5)]


def test_only_cate_has_the_paper_rule(corpus, model):
    plain = train(corpus, Categories.of(["food"]), replace(model.plan, model="word2vec"))
    with pytest.raises(InputError, match="only CatE"):
        term_lists(plain, ranking="paper")
