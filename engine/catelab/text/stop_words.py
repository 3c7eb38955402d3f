"""Words that are trained on but never listed: function words of the corpus's languages, numbers and junk."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

import stopwordsiso

from catelab.text.tokenising import is_unspaced, tokenise
from catelab.text.word_lists import CONTENT_WORDS, ENGLISH

COMMON_WORDS = 2000
# A language needs several of its words to be frequent: one or two may be this corpus's jargon.
MAX_EVIDENCE_PER_WORD = 0.003
MIN_EVIDENCE = 0.02
MIN_TOKENS_FOR_STATISTICS = 2000
FUNCTION_WORD_SHARE = 0.004
FUNCTION_WORD_LENGTH = 3
MAX_WORD_LENGTH = 40

_JUNK = re.compile(
    r"""
      [\W\d_]+$                              # numbers
    | \d+(?:st|nd|rd|th|s|am|pm|k|m|bn|x)$   # 2nd, 1990s, 5pm
    | \d[\d.,-]+[a-z]{1,3}$                  # 1.5mb
    | .*'$                                   # French l'
    | .*\d[a-z]+\d+[a-z]+\d                  # identifiers
    | .*([a-z])\1{3}                         # aaaargh
    """,
    re.VERBOSE,
)


@cache
def function_words(language: str) -> frozenset[str]:
    # The library's English list runs to "computer" and "research", and a few others hold nouns too.
    return ENGLISH if language == "en" else frozenset(stopwordsiso.stopwords(language)) - CONTENT_WORDS


def detect_languages(shares: Mapping[str, float]) -> tuple[str, ...]:
    """The languages whose function words explain the most of the text, given its common words' shares of it."""
    unexplained = {w: min(share, MAX_EVIDENCE_PER_WORD) for w, share in shares.items() if not is_junk(w)}
    languages: list[str] = []
    while True:
        evidence = {
            language: sum(share for word, share in unexplained.items() if word in function_words(language))
            for language in sorted(stopwordsiso.langs())
        }
        best = max(evidence, key=evidence.__getitem__)
        if evidence[best] < MIN_EVIDENCE:
            return tuple(languages)
        languages.append(best)
        unexplained = {word: share for word, share in unexplained.items() if word not in function_words(best)}


def choose_stop_words(shares: Mapping[str, float], n_tokens: int, languages: Iterable[str]) -> frozenset[str]:
    """The languages' function words; where none was recognised, English ones and the short, very frequent words."""
    listed = frozenset().union(*map(function_words, languages))
    if listed or n_tokens < MIN_TOKENS_FOR_STATISTICS:
        return listed or ENGLISH
    return ENGLISH | {w for w in shares if shares[w] >= FUNCTION_WORD_SHARE and len(w) <= FUNCTION_WORD_LENGTH}


def own_stop_terms(typed: Iterable[str]) -> set[tuple[str, ...]]:
    """The user's stop words, each as the words that the tokeniser makes of it."""
    return {tuple(words) for words in map(tokenise, typed) if words}


def is_junk(word: str) -> bool:
    if len(word) == 1:
        return not is_unspaced(word)
    return len(word) > MAX_WORD_LENGTH or bool(_JUNK.match(word))
