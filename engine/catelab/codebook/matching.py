"""What a typed seed stands for in a corpus: its words, its wildcards, and how often they occur."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice, product

from catelab.codebook.categories import plain
from catelab.codebook.variants import variants_of
from catelab.text.corpus import BREAK, Corpus
from catelab.text.planting import find_uses
from catelab.text.tokenising import GAP, folded, is_unspaced, join_words, tokenise
from catelab.text.word_lists import ACRONYMS

MAX_PHRASE_PATTERNS = 2500
"""Of the runs of words that a phrase with several wildcards is tried as."""

MAX_HYPHENATED_PARTS, MAX_HEADS = 5, 20

_WILDCARD = re.compile(r"\*|(?<=\w)\?(?=[\w?*])")  # a question mark at the end is only a question mark
_INNER_WILDCARD = re.compile(r"[\w?][?*]+\w|\w\*\s+\w|\*\w|\w\?+\*")
# Letters that no seed holds, which carry wildcards through the tokeniser as parts of words.
_DISGUISE, _REVEAL = str.maketrans("*?", "ʘʖ"), str.maketrans("ʘʖ", "*?")

Words = tuple[int, ...]
Forms = dict[str, list[Words]]


@dataclass(frozen=True)
class Match:
    """A term that a seed stands for, its words, and how often they occur."""

    term: str
    words: Words
    count: int
    variants: tuple[Words, ...] = ()  # other spellings and hyphenations, and longer compounds


def is_wildcard(seed: str) -> bool:
    return seed.endswith("*") or bool(_INNER_WILDCARD.search(seed))


def enough_uses(corpus: Corpus) -> int:
    return max(2, corpus.min_count)


def is_stop(corpus: Corpus, term: str) -> bool:
    return term in corpus.index and bool(corpus.is_stop[corpus.index[term]])


def spelling(typed: str, *, symbols: bool = True) -> str:
    """The term for a typed seed. One with punctuation inside, like "women's rights", is spelled as typed."""
    words = [typed] if typed in ACRONYMS else tokenise(typed, symbols=symbols)
    return join_words(words) if words and GAP not in words else plain(typed).replace("’", "'").rstrip("*")


def resolve(corpus: Corpus, seeds: Iterable[str]) -> dict[str, list[Match]]:
    """The terms that each seed stands for and that occur, commonest first."""
    finder = _Finder(corpus)
    resolved: dict[str, list[Match]] = {seed: [] for seed in seeds}
    # What is in the text as typed comes first: "f**k" is no pattern there. Last, "#late_boat" is "late boat".
    for read in (finder.as_typed, finder.as_pattern, finder.without_symbols):
        candidates = {seed: read(seed) for seed, matches in resolved.items() if not matches}
        patterns = list({words for found in candidates.values() for forms in found.values() for words in forms})
        counts = dict(zip(patterns, map(len, find_uses(corpus.stream, patterns)), strict=True))
        for seed, found in candidates.items():
            used = {term: [words for words in forms if counts[words]] for term, forms in found.items()}
            matches = [
                Match(term, forms[0], sum(map(counts.__getitem__, forms)), tuple(forms[1:]))
                for term, forms in used.items()
                if forms
            ]
            matches.sort(key=lambda match: (-match.count, match.term))
            # A wildcard is not after misspellings and stop words, unless there is nothing else.
            common = [m for m in matches if m.count >= enough_uses(corpus) and not is_stop(corpus, m.term)]
            resolved[seed] = common or matches
    return resolved


@dataclass
class _Finder:
    """Gives the terms that a seed may stand for, each with the runs of word ids that spell it."""

    corpus: Corpus

    def as_typed(self, seed: str) -> Forms:
        return {} if re.match(r"\*\w", seed) else self._literal(seed, symbols=self.corpus.settings.symbols)

    def without_symbols(self, seed: str) -> Forms:
        bare = seed.lstrip("#@").replace("_", " ")
        return self._literal(bare, symbols=False) if bare != seed else {}

    def as_pattern(self, seed: str) -> Forms:
        """With * for any letters and ? for one, in any of its words."""
        if not _INNER_WILDCARD.search(seed):
            return {}
        disguised = _WILDCARD.sub(lambda wildcard: wildcard[0].translate(_DISGUISE), seed)
        patterns = [word.translate(_REVEAL) for word in tokenise(disguised)]
        lexicon, n_wild = self.corpus.lexicon, sum(map(bool, map(_WILDCARD.search, patterns)))
        most = round(MAX_PHRASE_PATTERNS ** (1 / max(n_wild, 1)))
        choices = [
            sorted(self._like(pattern), key=lambda word: -lexicon.counts[lexicon.index[word]])[:most]
            if pattern
            else [GAP]
            for pattern in patterns
        ]
        if not n_wild or n_wild > 4:
            return {}
        return {join_words([word for word in words if word]): [self._ids(words)] for words in product(*choices)}

    def _literal(self, seed: str, *, symbols: bool) -> Forms:
        known = self.corpus.lexicon.index
        words, spelled = tokenise(seed, symbols=symbols), spelling(seed, symbols=symbols)
        if spelled in ACRONYMS and variants_of(self.corpus, spelled) != [spelled]:
            spelled = spelled.lower()
        if spelled in known or (is_unspaced(spelled) and seed.endswith("*")):
            words = [spelled]  # Chinese may be cut differently on its own than in a sentence
        if not words:
            return {}
        found: Forms = {}
        for *head, last in _hyphenations(words):
            heads = list(
                islice(product(*(variants_of(self.corpus, word) if word else [GAP] for word in head)), MAX_HEADS)
            )
            if seed.endswith("*"):
                endings = {spelled + word[len(last) :]: [word] for word in self._starting(last)}
                for word in self._starting(folded(last)) if folded(last) != last else ():
                    endings.setdefault(spelled + word[len(last) :], []).append(word)
            else:
                endings = {spelled: variants_of(self.corpus, last)}
            for term, own in endings.items():
                found.setdefault(term, []).extend(self._ids((*first, word)) for first in heads for word in own)
        if not seed.endswith("*") and spelled not in ACRONYMS and not is_stop(self.corpus, spelled):
            inside = f"-{'-'.join(words)}-"
            compounds = (word for word in self._compounds if words[0] in word and inside in f"-{word}-" != inside)
            found.setdefault(spelled, []).extend(self._ids([word]) for word in compounds)
        return found

    def _ids(self, words: Iterable[str]) -> Words:
        return tuple(self.corpus.lexicon.index[word] if word else BREAK for word in words)

    def _like(self, pattern: str) -> list[str]:
        return [word for word in self._starting(re.split(r"[*?]", pattern)[0]) if fnmatchcase(word, pattern)]

    def _starting(self, start: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, start) : bisect_left(self._sorted, start + "\U0010ffff")]

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.corpus.lexicon.words)

    @cached_property
    def _compounds(self) -> list[str]:
        return [word for word in self.corpus.lexicon.words if "-" in word]


def _hyphenations(words: list[str]) -> list[tuple[str, ...]]:
    """The words as they are, and then with every other choice of hyphens and spaces between their parts."""
    first, *rest = parts = [part for word in words for part in word.split("-")]
    if GAP in parts or len(parts) > MAX_HYPHENATED_PARTS:
        return [tuple(words)]
    spellings = (first + "".join(map(str.__add__, joints, rest)) for joints in product(" -", repeat=len(rest)))
    return list(dict.fromkeys([tuple(words), *(tuple(spelled.split(" ")) for spelled in spellings)]))
