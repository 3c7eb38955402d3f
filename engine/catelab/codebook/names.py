"""Terms for a name that the text seldom or never uses as written, such as "card payment not recognised"."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from catelab.codebook.categories import Categories, Category
from catelab.codebook.matching import Match, enough_uses, is_stop, is_wildcard, resolve
from catelab.text.corpus import Corpus
from catelab.text.planting import documents_at, find_uses
from catelab.text.stemming import stem_key
from catelab.text.tokenising import join_words, tokenise

MOST_TERMS = 6
BEST_DOCUMENTS = 50
OWN_WORD_BONUS = 2
TELLING_TERMS = 2
# What codebooks say about any category.
_FILLERS = re.compile(
    r"anything|apply|code[ds]?|comments?|general|includ(?:es?|ing)|issues?|mention(?:s|ed)?|misc(?:ellaneous)?|problems?"
    r"|refer(?:s|ences?)?|regarding|related|respondents?|talks?|used?"
)


def terms_for_names(
    corpus: Corpus, categories: Categories, resolved: Mapping[str, list[Match]]
) -> dict[str, list[Match]]:
    """For each such name, terms that no other category has. It takes the first of these that finds any:

    1. the words and two-word phrases of the name that are in no other name;
    2. those of its description and examples that are in no other's;
    3. the terms that best tell the documents with most of the name's words from the rest.
    """
    needy = {name: each for each in categories for name in each.names if _needs_terms(corpus, name, resolved[name])}
    if not needy:
        return {}
    reader = _Reader(corpus)
    taken = {match.term for matches in resolved.values() for match in matches}
    in_names = Counter(key for each in categories for key in reader.keys(each.names))
    in_prose = Counter(key for each in categories for key in reader.keys([*each.names, *_prose(each)]))
    found: dict[str, list[Match]] = {name: [] for name in sorted(needy)}  # sorted, so that order changes nothing

    def give(name: str, matches: Iterable[Match]) -> None:
        rejected = reader.keys(needy[name].rejected)
        free = {m.term: m for m in matches if m.term not in taken and reader.key(m.term) not in rejected}
        found[name] = list(free.values())[:MOST_TERMS]
        taken.update(match.term for match in found[name])

    def without_any() -> list[str]:
        return [name for name in found if not any(resolved[seed] or found.get(seed) for seed in needy[name].seeds)]

    for name in found:
        give(name, reader.own_terms([name], in_names))
    for name in without_any():
        give(name, reader.own_terms(_prose(needy[name]), in_prose))
    for name in without_any():
        give(name, reader.telling_terms(name, taken))
    return {name: matches for name, matches in found.items() if matches}


def is_phrase(name: str) -> bool:
    return len(tokenise(name.replace("_", " ").replace("-", " "))) > 1


def _needs_terms(corpus: Corpus, name: str, matches: list[Match]) -> bool:
    uses = sum(match.count for match in matches)
    # Two words that recur together may be one thing, like "new mexico", which its words would blur.
    least = enough_uses(corpus) if len(tokenise(name)) > 2 else 2 if is_phrase(name) else 1
    return uses < least and not is_wildcard(name)


def _prose(category: Category) -> list[str]:
    return [category.description, *category.examples]


class _Reader:
    """Finds the words of names and descriptions in a corpus, in whichever form it uses them."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def key(self, term: str) -> str:
        return stem_key(term, self._corpus.languages)

    def keys(self, texts: Iterable[str]) -> set[str]:
        return {self.key(piece) for text in texts for pieces in self._pieces(text) for piece in pieces}

    def own_terms(self, texts: Iterable[str], owners: Counter[str]) -> list[Match]:
        """A phrase counts only where neither of its words is this category's alone."""
        words, phrases = [], []
        for text in texts:
            singles, pairs = self._pieces(text)
            words += [word for word in singles if owners[self.key(word)] == 1]
            phrases += [pair for pair in pairs if owners[self.key(pair)] == 1 and not set(tokenise(pair)) & set(words)]
        matches = self._matches([form for word in words for form in self._usual_form(word)] + phrases)
        return [match for match in matches if match.count >= enough_uses(self._corpus)] or matches

    def telling_terms(self, name: str, taken: set[str]) -> list[Match]:
        corpus, fit = self._corpus, np.zeros(self._corpus.n_documents)
        for word in self._pieces(name)[0]:
            patterns = [(corpus.lexicon.index[form],) for form in self._forms(word)]
            if uses := find_uses(corpus.stream, patterns):
                documents = np.unique(documents_at(corpus.stream, np.concatenate(uses)))
                fit[documents] += np.log1p(corpus.n_documents / max(len(documents), 1))
        if not fit.any():
            return []
        best = np.argsort(-fit, kind="stable")[: min(BEST_DOCUMENTS, np.count_nonzero(fit))]
        weights = (fit[best] / fit.max()) ** 4  # a document that lacks a word of the name counts for little
        hits = np.zeros(len(corpus.terms))
        for at, weight in zip(best, weights, strict=True):
            hits[corpus.tokens[corpus.offsets[at] : corpus.offsets[at + 1]]] += weight
        dice, keys = hits / (weights.sum() + corpus.counts), self.keys([name])
        scores = {
            term: dice[at] * (OWN_WORD_BONUS if self.keys([term]) & keys else 1)
            for at in np.flatnonzero(hits * ~corpus.is_stop)
            if (term := corpus.terms[at]) not in taken
        }
        return self._matches(sorted(scores, key=lambda term: (-scores[term], term))[:TELLING_TERMS])

    def _pieces(self, text: str) -> tuple[list[str], list[str]]:
        """The content words, and each two of them that are neighbours."""
        known, words = self._corpus.lexicon.index, []
        for word in tokenise(text):
            words += [word] if word in known else word.replace("_", "-").split("-")
        content = [word if not is_stop(self._corpus, word) else "" for word in words]
        if any(word and not _FILLERS.fullmatch(word) for word in content):
            content = ["" if _FILLERS.fullmatch(word) else word for word in content]
        pairs = [join_words(pair) for pair in pairwise(content) if all(pair)]
        return list(filter(None, content)), pairs

    def _usual_form(self, word: str) -> list[str]:
        """The word itself, unless the text hardly uses it and has another form."""
        lexicon = self._corpus.lexicon
        if word in lexicon.index and lexicon.counts[lexicon.index[word]] >= enough_uses(self._corpus):
            return [word]
        return sorted(self._forms(word), key=lambda form: (-lexicon.counts[lexicon.index[form]], form))[:1]

    def _forms(self, word: str) -> list[str]:
        forms = [form for form in self._by_start.get(word[:3], ()) if self.key(form) == self.key(word)]
        # "footbal" has the stem of "football", and is a slip that the analyst should hear of.
        return [form for form in forms if form[:-1] != word or form.endswith("s")]

    def _matches(self, terms: list[str]) -> list[Match]:
        matches = (match for own in resolve(self._corpus, terms).values() for match in own)
        return [match for match in matches if not is_stop(self._corpus, match.term)]

    @cached_property
    def _by_start(self) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for word in self._corpus.lexicon.words:
            words.setdefault(word[:3], []).append(word)
        return words
