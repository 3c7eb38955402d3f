import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.made_up_text import corpus_of, count, document, filler, uses

from catelab.codebook.seeds import check_seed
from catelab.errors import InputError
from catelab.text import building, scanning
from catelab.text import corpus as corpus_module
from catelab.text.building import build_corpus, encode_texts, size_advice
from catelab.text.corpus import Corpus, RowStatus, TextSettings

ARRAYS = ("tokens", "offsets", "row_document", "row_status")


def same_arrays(a, b):
    return all(np.array_equal(getattr(a, name), getattr(b, name)) for name in ARRAYS)


def test_every_row_is_accounted_for():
    rows = {
        "Balax was bemop.": RowStatus.USED,
        "BALAX  was, <i>bemop</i>": RowStatus.DUPLICATE,
        " ": RowStatus.BLANK,
        **dict.fromkeys(["N/A", "Don’t know.", "-", "keine Angabe", "不知道"], RowStatus.NON_ANSWER),
        **dict.fromkeys(["👍", "unheard", "unseen", "https://example.org"], RowStatus.NO_WORDS),
    }
    corpus = corpus_of(rows, min_count=2)
    assert corpus.row_status[: len(rows)].tolist() == list(rows.values())
    assert corpus.row_document[: len(rows)].tolist() == [0, 0] + [-1] * (len(rows) - 2)


def test_a_one_word_answer_that_many_give_is_not_rare():
    assert document(corpus_of(["Parking"] * 20), 19) == ["parking"]


def test_phrases_are_names_not_grammar():
    phrases = ["prime minister", "bank of england", "state of the union"]
    others = ["said the", "pass the bill", "red. wine", "sour\n\nmilk", "5 mln dlrs"]
    texts = [text for phrase in phrases + others for text in uses(phrase, 20)]
    assert dict(corpus_of(texts, min_count=5).top_phrases(10)) == dict.fromkeys(phrases, 20)
    assert corpus_of(texts, phrases=False).top_phrases(10) == []


def test_stop_words_stay_in_the_tokens_but_are_flagged():
    corpus = corpus_of(uses("don't, 1999, q, Acme, interest, computer, 2fa", 9), stop_words=("ACME",))
    flagged = {term for term, stop in zip(corpus.terms, corpus.is_stop, strict=True) if stop}
    assert flagged >= {"the", "don't", "1999", "q", "acme"}
    assert flagged.isdisjoint({"interest", "computer", "2fa"})
    assert count(corpus, "acme") == 9


@pytest.mark.parametrize(
    ("glue", "languages"),
    [("der die das und nicht mit auf für ist wurde", ("de",)), ("qo xu qqi zwa", ())],
)
def test_stop_words_of_other_languages(glue, languages):
    corpus = build_corpus(lambda: filler(glue=glue.split()))
    assert corpus.languages == languages
    assert {term for term in corpus.terms if corpus.is_stop[corpus.index[term]]} == set(glue.split())


def test_notes_name_an_unsegmented_script_and_the_vocabulary_limit(monkeypatch):
    monkeypatch.setattr(building, "MAX_VOCABULARY", 100)
    corpus = corpus_of(["สวัสดีครับ ขอบคุณมาก อาหารอร่อย บริการดี"])
    assert len(corpus.terms) == 100
    assert "Thai" in corpus.notes[0]
    assert "limit is 100" in corpus.notes[1]


@pytest.mark.parametrize("texts", [[], ["", "n/a"], ["a few words"], ["the of and " * 100]])
def test_too_little_text(texts):
    with pytest.raises(InputError, match="too little text"):
        build_corpus(lambda: texts)


def test_size_advice():
    corpus = corpus_of([])
    assert "pretrained" in size_advice(corpus, 2)
    assert "fewer categories" in size_advice(corpus, 50)
    assert size_advice(build_corpus(lambda: filler(5000)), 2) is None


def test_a_long_line_loses_nothing():
    assert build_corpus(lambda: [" ".join(filler() * 50)], TextSettings(phrases=False)).n_tokens == 200 * 24 * 50


def test_blocks_and_batches_leave_no_trace(monkeypatch):
    texts = [*uses("hong kong", 30), "", "unheard", *uses("hong kong", 5)]
    whole = corpus_of(texts)
    monkeypatch.setattr(corpus_module, "BLOCK", 400)
    monkeypatch.setattr(scanning, "BATCH_BYTES", 300)
    monkeypatch.setattr(scanning, "MAX_CACHED_CHUNKS", 10)
    assert same_arrays(whole, corpus_of(texts))


def test_new_text_is_read_like_the_old():
    corpus = corpus_of(uses("hong kong", 30))
    encoded = encode_texts(corpus, lambda: ["<p>Hong Kong</p> novel", "hong kong NOVEL", "novel", ""])
    assert encoded.tokens.tolist() == [corpus.index["hong kong"]]
    assert encoded.row_document.tolist() == [0, 0, -1, -1]
    assert encoded.unknown_share == pytest.approx(2 / 3)
    assert encode_texts(corpus, list).offsets.tolist() == [0]


def test_save_and_load(tmp_path):
    corpus = corpus_of(uses("größe 中国", 9), stop_words=("x",))
    corpus.save(tmp_path)
    loaded = Corpus.load(tmp_path)
    assert same_arrays(corpus, loaded)
    assert (loaded.terms, loaded.settings, loaded.digest) == (corpus.terms, corpus.settings, corpus.digest)


@pytest.mark.parametrize("name", ["tokens.npy", "corpus.json"])
@pytest.mark.parametrize("length", [0, 200])
def test_damaged_files(tmp_path, name, length):
    corpus_of([]).save(tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:length])
    with pytest.raises(InputError, match="damaged"):
        Corpus.load(tmp_path)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.text(st.characters(), max_size=30) | st.sampled_from(["balax", "\ud800 the", "-", ""]), max_size=9))
def test_any_rows_give_a_consistent_corpus(rows):
    texts = rows + filler(40)
    corpus = build_corpus(lambda: texts)
    assert (np.diff(corpus.offsets) > 0).all()
    assert np.array_equal(np.bincount(corpus.tokens), corpus.counts)
    assert corpus.row_document[corpus.row_status == RowStatus.USED].tolist() == list(range(corpus.n_documents))
    assert same_arrays(corpus, encode_texts(corpus, lambda: texts))


def test_a_survey_keeps_a_word_that_is_used_once_but_calls_it_a_weak_seed():
    corpus = corpus_of(["Parking"])
    assert (corpus.row_status[0], check_seed(corpus, "parking").rare) == (RowStatus.USED, True)
