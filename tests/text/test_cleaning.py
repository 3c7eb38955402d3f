import time

import pytest
from text.made_up_text import corpus_of, filler

from catelab.text.cleaning import clean, preview_cleaning
from catelab.text.corpus import TextSettings
from catelab.text.tokenising import tokenise

DISCLAIMER = "This message is confidential and meant only for its addressee."


def words_left(text, **settings):
    return " ".join(filter(None, tokenise(clean(text, TextSettings(**settings), frozenset()))))


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ('<p class="x">Fish &amp; <b>chips</b></p><br />caf&eacute;', "fish & chips café"),
        ("<style>p {color: red}</style>a<!-- hidden -->b", "a b"),
        ("&lt;Acme Corp> and <Big Bear Inc> rose", "acme corp and big bear inc rose"),
        ("see https://example.org/a?b=1, www.example.org or ann.lee@example.org now", "see or now"),
        ("In article <1@example.org>,\nAnn Lee writes:\n> quoted\nreply", "quoted reply"),
        ("a file\nM" + "9&5F" * 15 + "\n" + "aGVsbG8x" * 9 + "\nend", "a file end"),
        ("the body\n-- \nAnn Lee\nAcme", "the body"),
        ("thanks\nSent from my phone", "thanks"),
    ],
)
def test_cleaning(text, left):
    assert words_left(text) == left


def test_switches():
    assert words_left("<b>a</b>", clean=False) == words_left("<b>a</b>", drop_html=False) == "b a b"
    assert words_left("> theirs\nmine", drop_quotes=True) == "mine"
    assert words_left("> only a quote", drop_quotes=True) == "only a quote"


def test_boilerplate_goes_but_popular_answers_and_titles_stay():
    messages = [f"Parking fees\n{text}\n{text}\nAnn Lee\n{DISCLAIMER}" for text in filler(10)]
    answers = [f"answer {i}\nToo expensive" for i in range(30)]
    corpus = corpus_of(messages + answers + [DISCLAIMER] * 9)
    assert preview_cleaning(corpus, messages[0]) == messages[0].removesuffix(f"\nAnn Lee\n{DISCLAIMER}")
    assert preview_cleaning(corpus, answers[0]) == answers[0]
    assert preview_cleaning(corpus, DISCLAIMER) == DISCLAIMER


@pytest.mark.parametrize("piece", ["<", "<a ", "<!--", "<style>", "a@", "a.", "www.", "&", " ", "\n ", "\n>", "wrote:"])
def test_repetitive_text_takes_linear_time(piece):
    start = time.process_time()
    words_left(f"x;\n{piece * 50_000}", drop_quotes=True)
    assert time.process_time() - start < 3
