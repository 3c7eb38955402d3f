import pytest
from text.made_up_text import corpus_of, uses

from catelab.codebook.categories import Categories
from catelab.codebook.seeds import name_terms, seed_corpus, without_absent_seeds
from catelab.errors import InputError

USES = {
    "late, flight": 9, "cancelled, flight": 8, "delayed": 7, "football": 6, "fares": 6, "crew": 6,
    "card, declined, shop": 7, "transfer, declined, bank": 7, "card, transfer, topping": 7,
}  # fmt: skip


@pytest.fixture(scope="module")
def corpus():
    return corpus_of([text for phrase, n in USES.items() for text in uses(phrase, n)], min_count=3)


def trained_on(corpus, given):
    categories = given if isinstance(given, Categories) else Categories.of(given)
    seeded = seed_corpus(corpus, categories)
    terms = [[seeded.corpus.terms[i] for i in ids] for ids in seeded.seed_ids]
    return dict(zip(categories.labels, terms, strict=True))


def test_a_long_name_trains_on_the_words_that_no_other_name_has(corpus):
    names = ["Late flight / delays", "Problems with a cancelled flight"]
    assert list(trained_on(corpus, names).values()) == [["late", "delayed"], ["cancelled"]]
    assert name_terms(corpus, Categories.of(names))["late flight / delays"] == [("late", 9), ("delayed", 7)]
    assert "these terms stand for it: late, delayed." in seed_corpus(corpus, Categories.of(names)).warnings[0]


def test_names_that_share_every_word_get_terms_of_their_own_in_any_order(corpus):
    names = ["card was declined", "transfer was declined", "transfer to card"]
    found = trained_on(corpus, names)
    assert found == trained_on(corpus, names[::-1])
    assert "bank" in found["transfer was declined"]
    assert "card" in found["card was declined"]
    assert len({term for terms in found.values() for term in terms}) == sum(map(len, found.values()))


def test_a_name_without_a_word_in_the_text_trains_on_its_description_or_examples(corpus):
    given = {"Q3_neg": {"description": "Use when fares come up."}, "Personnel": {"examples": ["A kind crew"]}}
    assert trained_on(corpus, given) == {"Q3_neg": ["fares"], "Personnel": ["crew"]}


def test_a_name_leaves_typed_seeds_and_rejected_terms_alone(corpus):
    categories = Categories.of({"late or cancelled fares": [], "Price": ["fares"]})
    assert trained_on(corpus, categories.reject(categories.labels[0], ["late"]))[categories.labels[0]] == ["cancelled"]


def test_a_renamed_long_name_still_trains(corpus):
    assert trained_on(corpus, Categories.of(["late or delayed"]).rename("late or delayed", "A")) == {
        "A": ["late", "delayed"]
    }


@pytest.mark.parametrize("given", [["footbal"], {"Sport": ["football is late"]}, ["zebra crossing"]])
def test_a_slip_or_a_typed_seed_that_never_occurs_is_refused(corpus, given):
    with pytest.raises(InputError, match="does not occur"):
        trained_on(corpus, given)


def test_absent_seeds_can_be_left_out(corpus):
    kept, absent = without_absent_seeds(corpus, Categories.of({"Price": ["fare*", "dear"], "Crew": ["steward"]}))
    assert (kept.seeds, absent) == (["fare*", "crew"], ["dear", "steward"])
