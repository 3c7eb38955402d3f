"""English passages as the tone's models read them best: without names, and with no fault that is only denied.

Both models have a view of "Iraq", and neither gets past the "problems" in "no problems".
"""

from __future__ import annotations

from functools import cache, lru_cache

import numpy as np
import regex

from catelab.embedding.pretrained.general import general_vectors, is_usually_capitalised
from catelab.text.word_lists import ENGLISH

_FAULT_WORDS = """problem issue complaint complain fault flaw trouble regret disappoint disappointed disappointing bad
    terrible awful poor wrong worse rude unfriendly expensive overpriced pricey slow dirty noisy difficult hassle
    delay annoying boring bland greasy broken fail pushy"""
_PRAISE_WORDS = """good great excellent amazing wonderful best better nice love friendly helpful delicious fresh happy
    pleased perfect fair reasonable cheap clean quick easy worth recommend impressed"""
_LIKE_THEM = 0.45

_STAND_IN = "X"
_WORD = regex.compile(r"(?<opening>(?:^|[.!?:\n])\W*)?\b(?<word>\p{L}[\p{L}\p{M}]+)\b")
_BETWEEN = r"(?:(?:a|an|any|one|single|had|have|has|been|be|ever|at all|too|that|so|very|overly|real|really|major) )*"
_DENIED = regex.compile(
    rf"\b(?:no|not|never|without|nothing(?: to)?|zero|cannot|\w+n['’]t) {_BETWEEN}(?<word>\p{{L}}+)(?: at all)?",
    regex.I,
)
_UNSURPASSED = regex.compile(
    r"\b(?:could|can) ?(?:not|n?['’]t) (?:have )?(?:be|been|ask(?:ed)? for) (?:a |any )?"
    r"(?:more (?<word>\p{L}+)|(?<word>\p{L}+er|worse))\b",
    regex.I,
)


def plainly_worded(passage: str) -> str:
    passage = _UNSURPASSED.sub(lambda found: "terrible" if _leaning(found["word"].lower()) < 0 else "great", passage)
    passage = _DENIED.sub(lambda found: "good" if _leaning(found["word"].lower()) < 0 else found[0], passage)
    words = regex.findall(r"\p{L}+", passage)
    capitals_tell = 2 * sum(map(str.istitle, words)) <= len(words) + 1

    def masked(found: regex.Match[str]) -> str:
        word, opening = found["word"], found["opening"]
        is_name = (
            word.istitle()
            and word.lower() not in ENGLISH
            and (is_usually_capitalised(word) or (opening is None and capitals_tell and not _leaning(word.lower())))
        )
        if is_name or word.lower() in _peoples():
            return (opening or "") + _STAND_IN
        return found[0]

    return regex.sub(rf"\b{_STAND_IN}( {_STAND_IN}\b)+", _STAND_IN, _WORD.sub(masked, passage))


@lru_cache(100_000)
def _leaning(word: str) -> int:
    """1 for a word like those of praise, -1 for one like those of fault, and else 0."""
    praise, fault = (float((each @ general_vectors([word])[0]).max()) for each in _opinion_vectors())
    return 0 if max(praise, fault) < _LIKE_THEM else 1 if praise > fault else -1


@cache
def _opinion_vectors() -> tuple[np.ndarray, np.ndarray]:
    return general_vectors(_PRAISE_WORDS.split()), general_vectors(_FAULT_WORDS.split())


@cache
def _peoples() -> frozenset[str]:
    """Countries and their languages, which are names even in lower case."""
    from babel import Locale
    from babel.core import get_global

    english = Locale("en")
    official = {
        code for own in get_global("territory_languages").values() for code in own if own[code]["official_status"]
    }
    languages = (name for code, name in english.languages.items() if code in official)
    countries = (name for code, name in english.territories.items() if code.isalpha())
    return frozenset(name.lower() for name in (*countries, *languages))
