import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.made_up_text import corpus_of, count, document, filler, uses

from catelab.codebook.categories import Categories
from catelab.codebook.seeds import check_seed, seed_corpus
from catelab.errors import InputError
from catelab.text import planting
from catelab.text.building import encode_texts
from catelab.text.corpus import Corpus

USES = {
    "Great Britain": 30, "britain": 6, "new mexico": 2, "mexico": 10, "new": 10, "hong kong": 20, "refund": 9,
    "refunds": 8, "refunded": 7, "price": 9, "women’s rights": 6, "U.K.": 6, "zebra": 1,
}  # fmt: skip
TEXTS = [text for phrase, n in USES.items() for text in uses(phrase, n)]


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(TEXTS, min_count=5)


def seed_terms(seeded):
    return [[seeded.corpus.terms[i] for i in ids] for ids in seeded.seed_ids]


def test_nothing_to_change_returns_the_corpus_itself(corpus):
    seeded = seed_corpus(corpus, Categories.of(["Price", "U.K", "the", "hong kong"]))
    assert seeded.corpus is corpus
    assert seed_terms(seeded) == [["price"], ["u.k."], ["the"], ["hong kong"]]


def test_a_phrase_never_starves_a_seed(corpus):
    seeded = seed_corpus(corpus, Categories.of(["britain", "kong"]))
    assert document(seeded.corpus, 0)[1:3] == ["great britain", "britain"]
    assert (count(seeded.corpus, "britain"), count(seeded.corpus, "kong")) == (36, 20)
    assert seeded.parts == {len(corpus.terms): [corpus.index["hong kong"]]}


@pytest.mark.parametrize(
    "categories",
    [Categories.of(["britain", "great britain"]), Categories.of(["britain"]).reject("britain", ["Great Britain"])],
)
def test_a_phrase_that_is_rejected_or_anothers_seed_keeps_its_words(corpus, categories):
    assert count(seed_corpus(corpus, categories).corpus, "britain") == 6


def test_a_seed_of_several_words_is_one_term(corpus):
    apart = seed_corpus(corpus, Categories.of(["new mexico", "mexico", "women's rights"])).corpus
    assert [count(apart, term) for term in ("new mexico", "new", "mexico", "women's rights")] == [2, 10, 10, 6]
    assert apart.is_stop[apart.index["women"]]
    together = seed_corpus(corpus, Categories.of({"places": ["new mexico", "mexico"]})).corpus
    assert count(together, "mexico") == 12


def test_a_rare_seed_is_kept_with_a_warning(corpus):
    seeded = seed_corpus(corpus, Categories.of(["zebra"]))
    assert count(seeded.corpus, "zebra") == 1
    assert "only once" in seeded.warnings[0]
    assert check_seed(corpus, "zebra").rare


def test_an_absent_seed_gets_suggestions(corpus):
    categories = Categories.of(["mexcio", "price", "!"])
    with pytest.raises(InputError, match="Try: mexico"):
        seed_corpus(corpus, categories)
    assert seed_corpus(corpus, categories, allow_absent=True).absent == [["mexcio"], [], ["!"]]
    assert check_seed(corpus, "Price / value for money").suggestions == ["price"]


def test_wildcards_yield_to_explicit_seeds_and_rejections(corpus):
    assert check_seed(corpus, "refund*").matches == [("refund", 9), ("refunds", 8), ("refunded", 7)]
    categories = Categories.of(["refund*", "refunds", "hong k*"]).reject("refund*", ["refunded"])
    seeded = seed_corpus(corpus, categories)
    assert seed_terms(seeded) == [["refund"], ["refunds"], ["hong kong"]]
    assert seeded.rejected_ids == [[corpus.index["refunded"]], [], []]
    with pytest.raises(InputError, match="another seed"):
        seed_corpus(corpus, Categories.of(["zeb*", "zebra"]))


def test_two_spellings_of_a_seed_in_two_categories_are_refused(corpus):
    with pytest.raises(InputError, match="seed of both"):
        seed_corpus(corpus, Categories.of(["u.k.", "U.K"]))


def test_a_seeded_corpus_survives_saving(corpus, tmp_path):
    seeded = seed_corpus(corpus, Categories.of(["kong", "new mexico"])).corpus
    seeded.save(tmp_path)
    assert np.array_equal(encode_texts(Corpus.load(tmp_path), lambda: TEXTS + filler()).tokens, seeded.tokens)


SEEDS = ["britain", "great", "great britain", "new", "mexico", "new mexico", "kong", "zebra", "ref*", "the balax"]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.dictionaries(st.sampled_from(SEEDS), st.sampled_from("abc"), min_size=1))
def test_seeding_keeps_ids_ignores_order_and_repeats_on_the_same_text(corpus, owners):
    given_seeds = {label: [seed for seed in owners if owners[seed] == label] for label in owners.values()}
    seeded, backwards = (
        seed_corpus(corpus, Categories.of(dict(order(given_seeds.items()))), allow_absent=True).corpus
        for order in (list, reversed)
    )
    assert seeded.terms[: len(corpus.terms)] == corpus.terms
    assert seeded.terms == backwards.terms
    assert seeded.n_documents == corpus.n_documents
    assert seeded.offsets[-1] == seeded.n_tokens
    assert (np.diff(seeded.offsets) > 0).all()
    for other in (backwards, encode_texts(seeded, lambda: TEXTS + filler())):
        assert np.array_equal(seeded.tokens, other.tokens)
        assert np.array_equal(seeded.offsets, other.offsets)


def test_blocks_leave_no_trace(corpus, monkeypatch):
    categories = Categories.of(["britain", "new mexico", "zebra"])
    whole = seed_corpus(corpus, categories).corpus
    monkeypatch.setattr(planting, "BLOCK", 7)
    assert np.array_equal(seed_corpus(corpus, categories).corpus.tokens, whole.tokens)


@pytest.mark.parametrize("seed", ["check in", "check-in", "Check In"])
def test_a_hyphen_and_a_space_are_the_same_seed(seed):
    corpus = corpus_of(
        [*uses("check in", 7), *uses("check-in", 9), *uses("self-check-in", 6), *uses("check", 8)], min_count=5
    )
    seeded = seed_corpus(corpus, Categories.of([seed]))
    assert seeded.corpus.counts[seeded.seed_ids[0]].tolist() == [22]


def test_a_seed_knows_the_phrases_that_carry_it(corpus):
    seeded = seed_corpus(corpus, Categories.of(["britain"]))
    assert seeded.carriers == {corpus.index["britain"]: [corpus.index["great britain"]]}


def test_a_rejected_wildcard_rejects_every_match(corpus):
    seeded = seed_corpus(corpus, Categories.of(["price"]).reject("price", ["refund*", "hong*"]))
    assert {seeded.corpus.terms[term] for term in seeded.rejected_ids[0]} >= {
        "refund",
        "refunds",
        "refunded",
        "hong kong",
    }
