import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.made_up_text import corpus_of, count, document, uses

from catelab.codebook.categories import Categories
from catelab.codebook.files import parse_lines
from catelab.codebook.seeds import check_seed, seed_corpus
from catelab.errors import InputError
from catelab.text.building import encode_texts
from catelab.text.highlighting import find_spans
from catelab.text.tokenising import tokenise, word_spans

USES = {
    "awful😡": 4, "👍🏽": 3, "so 👍": 2, "❤️": 3, "🇳🇴": 2, "👩‍✈️": 2, "#Fail": 5, "to fail": 7, "@Ferry_Help": 6, "$5": 4,
    "meh :-( ": 3, "see www.example.org": 3, "why?!": 3, "tax cuts": 4, "taxes cut": 3, "kindness": 3, "darkness": 4,
    "woman": 3, "women": 5, "f**k": 2, "fork": 3,
}  # fmt: skip
TEXTS = [text.replace(" ,", " ") for phrase, n in USES.items() for text in uses(phrase, n)]


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(["👍", *TEXTS])


@pytest.mark.parametrize(
    ("seed", "n"),
    [
        *{"😡": 4, "👍": 6, "👍🏿": 6, "❤": 3, "🇳🇴": 2, "👩‍✈️": 2, "awful 😡": 4, ":(": 3, "$": 4}.items(),
        *{"#fail": 5, "#fa*": 5, "fail": 12, "@ferry_help": 6, "#kindness": 3, "tax_cuts": 4}.items(),
        *{"tax* cut*": 7, "*ness": 7, "wom?n": 8, "why?": 3, "f**k": 2}.items(),
    ],
)
def test_a_seed_counts_its_uses(corpus, seed, n):
    assert check_seed(corpus, seed).count == n


def test_a_hashtag_is_not_its_word_and_an_emoji_alone_is_an_answer(corpus):
    seeded = seed_corpus(corpus, parse_lines("Tagged: #fail\nfail\nPleased: 👍, :(").categories).corpus
    assert [count(seeded, term) for term in ("#fail", "fail", "👍")] == [5, 7, 6]
    assert document(seeded, 0) == ["👍"]
    assert [seeded.terms[term] for term in encode_texts(seeded, lambda: ["👍🏻 #FAIL"]).tokens] == ["👍", "#fail"]


def test_symbols_are_not_listed_and_signs_are_no_terms_unless_they_are_seeds(corpus):
    assert corpus.is_stop[corpus.index["😡"]]
    assert not {"#", "@", "$"} & set(corpus.terms)


def test_a_word_that_two_wildcards_match_goes_to_one(corpus):
    seeded = seed_corpus(corpus, Categories.of({"A": ["kind*", "meh"], "B": ["*ness"]}))
    assert sum(corpus.index["kindness"] in ids for ids in seeded.seed_ids) == 1


def test_symbols_are_highlighted():
    assert find_spans("So #Fail👍🏽, fail", ["#fail", "👍"]) == [(3, 8, "#fail"), (8, 10, "👍")]


@pytest.mark.parametrize(("seed", "cause"), [("?!", "is punctuation"), ("www.example.org", "cleaning removes")])
def test_a_seed_that_cannot_count_is_told_why(corpus, seed, cause):
    with pytest.raises(InputError, match=cause):
        seed_corpus(corpus, Categories.of({"A": seed}))


def test_text_that_was_prepared_without_symbols_keeps_its_tokens():
    old = corpus_of(TEXTS, symbols=False)
    assert "😡" not in old.lexicon.index
    assert check_seed(old, "#fail").count == 12
    with pytest.raises(InputError, match="prepared without"):
        seed_corpus(old, Categories.of({"A": "😡"}))


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(st.text("ab 1#@$:-)'.😡👍🏽\ufe0f\u200d中", max_size=12))
def test_highlighting_sees_the_words_that_the_corpus_does(text):
    spans = [word for _, _, word in word_spans(text, symbols=True) if word]
    assert spans == [word for word in tokenise(text, symbols=True) if word]
