import unicodedata
from itertools import groupby

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catelab.text.corpus import BREAK, TextSettings
from catelab.text.highlighting import find_spans, sentences_with
from catelab.text.scanning import scan
from catelab.text.stemming import stem_key
from catelab.text.tokenising import GAP, chunk_words, simplified, tokenise, with_acronyms, word_spans

TEXTS = st.text(max_size=40) | st.text("aBls1 .,'’-+#&_\n\u00a0\u0301é中国", max_size=30)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The U.K. and the U.K", "the u.k. and the u.k."),
        ("COVID-19, 2FA, C++ or C#", "covid-19 | 2fa | c++ or c#"),
        ("Ann’s dog doesn’t", "ann | dog doesn't"),
        ("AT&T paid 1,000.50 in St. Louis", "at&t paid 1,000.50 in st louis"),
        ("one\ntwo\n\nthree--four/five", "one two | three | four | five"),
        (unicodedata.normalize("NFD", "Café Größe"), "café größe"),
        ("ﬁne Ｗｉｄｅ hy\u00adphen İzmir", "fine wide hyphen izmir"),
        ("L’école qu'il aime aujourd'hui", "l' école qu' il aime aujourd'hui"),
        ("Привет, мир", "привет | мир"),
        ("مرحبا، بالعالم", "مرحبا | بالعالم"),
        ("हिन्दी भाषा। किताब", "हिन्दी भाषा | किताब"),
        ("我们喜欢iPhone手机。", "我们 喜欢 iphone 手机"),
    ],
)
def test_words(text, words):
    assert [word or "|" for word in tokenise(text)] == words.split()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS)
def test_seeds_corpus_and_highlighting_see_the_same_words(text):
    words = tokenise(text)
    assert [word for _, _, word in word_spans(text) if word] == [word for word in words if word]
    assert not any(character.isspace() for word in words for character in word)
    scanned = scan([f"start {text}"], TextSettings(clean=False), frozenset())
    assert [GAP if i == BREAK else scanned.types[i] for i in scanned.words] == [*tokenise(f"start {text}"), GAP]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*'("[>*,.:;)]!?#@-/', "It", "a", "D", "Mr", "u.k", "3", "US"]), min_size=1, max_size=6)
)
def test_a_simplified_chunk_has_the_same_words(pieces):
    def words(chunk):
        return [word for word, _ in groupby(with_acronyms(chunk, chunk_words(chunk, symbols=True)))]

    assert words(simplified(pa.array(["".join(pieces)]))[0].as_py()) == words("".join(pieces))


def test_spans_are_in_the_raw_text_and_prefer_the_longest_term():
    text = unicodedata.normalize("NFD", "İ <b>Café</b>: HONG\nKong’s kong, hong. Kong kongs 中国铁建")
    spans = find_spans(text, ["kong", "hong kong", "café", "中国铁建"])
    assert [(text[start:end], term) for start, end, term in spans] == [
        ("Cafe\u0301", "café"),
        ("HONG\nKong", "hong kong"),
        ("kong", "kong"),
        ("Kong", "kong"),
        ("中国铁建", "中国铁建"),
    ]


@pytest.mark.parametrize("term", ["check in", "check-in"])
def test_a_hyphen_is_highlighted_like_a_space(term):
    text = "Check-in, check in, self‑check‑in-desk :-) but no check - in or checkin"
    assert [text[start:end] for start, end, _ in find_spans(text, [term])] == ["Check-in", "check in", "check‑in"]


def test_sentences_with_a_term():
    text = "No. Mr. Lee left the U.K. for a\nrefund, a refund! Refunds differ.\n\nRefund please"
    assert sentences_with(text, "refund") == ["Mr. Lee left the U.K. for a refund, a refund!", "Refund please"]


def test_forms_of_a_word_share_a_stem_key():
    assert stem_key("refunds") == stem_key("refunded") != stem_key("refuse")
    assert stem_key("health care") == stem_key("health-care")
    assert stem_key("regierungen", ("de",)) == stem_key("regierung", ("de",))
