"""The other ways in which a text spells a word: without its accents, in capitals, or with a Turkish ending."""

from __future__ import annotations

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from catelab.text.corpus import Corpus, Lexicon, WordStream
from catelab.text.planting import find_uses
from catelab.text.tokenising import folded
from catelab.text.word_lists import ACRONYMS, ENGLISH

_KNOWN: WeakKeyDictionary[Lexicon, Variants] = WeakKeyDictionary()
_TEXTS_READ = 200

CAPITAL_SHARE = 0.05
"""Of a word's uses. Fewer in capitals are emphasis."""


def variants_of(corpus: Corpus, word: str) -> list[str]:
    """Those in the text, the word itself first. It is in lower case, or else one of ACRONYMS."""
    lexicon = corpus.lexicon
    if (upper := word.upper()) in ACRONYMS:
        uses = {
            each: lexicon.counts[lexicon.index[each]] for each in (word, upper, word.lower()) if each in lexicon.index
        }
        is_acronym = word in uses and (word.lower() in ENGLISH or uses[word] >= CAPITAL_SHARE * sum(uses.values()))
        return [word] if word == upper and is_acronym else list(uses)
    if lexicon not in _KNOWN:
        _KNOWN[lexicon] = Variants(lexicon.words, lexicon.index, corpus.stream)
    return _KNOWN[lexicon].of(word)


class Variants:
    def __init__(self, words: list[str], index: dict[str, int], stream: WordStream) -> None:
        self._words, self._index, self._stream = words, index, stream

    def of(self, word: str) -> list[str]:
        bare = folded(word)
        kin = [*[bare] * (bare in self._index), *self._marked.get(bare, ())]
        if len(kin) > 1 and word[0].isalpha():
            kin = self._same_word(word, kin)
        kin += [] if word in ENGLISH else [each for own in kin for each in self._with_endings.get(own, ())]
        return sorted(kin, key=lambda each: each != word)

    def _same_word(self, word: str, kin: list[str]) -> list[str]:
        """Whoever skips accents skips them all, so a spelling that stands among other accents is meant: "où", "ou"."""
        careful = {each: self._careful_uses(each) for each in kin}
        main = max(kin, key=lambda each: (not each.isascii(), careful[each][0]))
        meant = [
            each
            for each, (count, share) in careful.items()
            # "Irmak" is "ırmak" at the start of a sentence.
            if each.replace("i", "ı", 1) != main != each and count >= max(2, careful[main][0] / 10) and share >= 1 / 4
        ]
        return [word] if word in meant else [each for each in kin if each not in meant]

    def _careful_uses(self, word: str) -> tuple[float, float]:
        """How many of its uses are in texts with another word that has an accent, and their share."""
        stream, own = self._stream, self._index[word]
        (uses,) = find_uses(stream, [(own,)])
        texts = np.searchsorted(stream.offsets, uses[:_TEXTS_READ], side="right")
        others = (
            words[words != own] for words in (stream.words[stream.offsets[at - 1] : stream.offsets[at]] for at in texts)
        )
        share = sum(self._is_marked[words].any() for words in others) / max(1, len(texts))
        return share * len(uses), share

    @cached_property
    def _marked(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for word in self._words:
            if not word.isascii() and (bare := folded(word)) != word:
                found.setdefault(bare, []).append(word)
        return found

    @cached_property
    def _is_marked(self) -> np.ndarray:
        """By word, and last for a break."""
        marked = np.zeros(len(self._words) + 1, bool)
        marked[[self._index[word] for own in self._marked.values() for word in own]] = True
        return marked

    @cached_property
    def _with_endings(self) -> dict[str, list[str]]:
        """Turkish sets a name's ending off with an apostrophe: "iran'da"."""
        found: dict[str, list[str]] = {}
        for word in self._words:
            stem, _, ending = word.partition("'")
            if ending and len(stem) > 2 and word not in ENGLISH:
                found.setdefault(stem, []).append(word)
        return found
