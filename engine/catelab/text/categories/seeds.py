"""From the seeds that an analyst typed to terms of the corpus."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from catelab.errors import InputError
from catelab.text.categories.codebook import Categories, Category, plain, shared_seed_error
from catelab.text.categories.planting import find_uses, plant_seeds
from catelab.text.corpus import BLOCK, BREAK, Corpus, SeedTerm
from catelab.text.stemming import stem_key
from catelab.text.tokenising import GAP, is_unspaced, join_words, tokenise

MAX_WILDCARD_TERMS = 50
MAX_SUGGESTIONS = 6
SPELLING_CANDIDATES = 30_000


@dataclass(frozen=True, eq=False)
class SeededCorpus:
    """A corpus in which every seed is a term. The lists have an entry for each category, in the order given."""

    corpus: Corpus
    seed_ids: list[list[int]]
    rejected_ids: list[list[int]]
    absent: list[list[str]]
    parts: dict[int, list[int]]  # for each appended term, the terms of the base corpus to start its vector from
    warnings: list[str]


@dataclass(frozen=True)
class SeedCheck:
    count: int
    matches: list[tuple[str, int]]
    rare: bool
    suggestions: list[str]


@dataclass(frozen=True)
class _Match:
    """A term that a seed stands for, its words, and how often they occur."""

    term: str
    words: tuple[int, ...]
    count: int


def check_seed(corpus: Corpus, seed: str) -> SeedCheck:
    """How often a seed occurs, also inside phrases, and what to try instead if that is seldom or never."""
    matches = _resolve(corpus, [seed])[seed][:MAX_WILDCARD_TERMS]
    count = sum(match.count for match in matches)
    suggestions = _suggest(corpus, seed) if count < _enough_uses(corpus) else []
    return SeedCheck(count, [(m.term, m.count) for m in matches], 0 < count < _enough_uses(corpus), suggestions)


def seed_corpus(corpus: Corpus, categories: Categories, *, allow_absent: bool = False) -> SeededCorpus:
    """Make every seed a term with its full count. Existing terms, documents and rows keep their numbers."""
    if corpus.seed_terms:
        raise ValueError("This corpus is seeded already. Pass the one that build_corpus returned.")
    resolved = _resolve(corpus, categories.seeds)
    absent = [[seed for seed in category.seeds if not resolved[seed]] for category in categories]
    if any(absent) and not allow_absent:
        raise _absent_error(corpus, [seed for seeds in absent for seed in seeds])
    chosen, warnings = _share_out(corpus, categories, resolved)

    # Sorted, so that the order of the categories changes nothing.
    matches = sorted((match for own in chosen for match in own), key=lambda match: match.term)
    appended = [match for match in matches if match.term not in corpus.index]
    index = corpus.index | {match.term: len(corpus.terms) + i for i, match in enumerate(appended)}
    seed_ids = [[index[match.term] for match in own] for own in chosen]
    rejected_ids = [
        sorted({index[term] for term in _rejected_terms(category) if term in index} - set(ids))
        for category, ids in zip(categories, seed_ids, strict=True)
    ]
    longer = [match for match in matches if len(match.words) > 1]
    seed_terms = []
    for own, ids, rejected in zip(chosen, seed_ids, rejected_ids, strict=True):
        for match in own:
            rivals = {index[other.term] for other in longer if _holds(other.words, match.words)} - set(ids)
            yields_to = rivals | (set(rejected) & set(_phrases_holding(corpus, match.words) if rejected else ()))
            seed_terms.append(SeedTerm(index[match.term], match.words, tuple(sorted(yields_to))))

    seeded = with_seeds(corpus, [match.term for match in appended], tuple(sorted(seed_terms)))
    parts = {index[match.term]: _parts(corpus, match.words) for match in appended}
    return SeededCorpus(seeded, seed_ids, rejected_ids, absent, parts, warnings)


def with_seeds(corpus: Corpus, new_terms: list[str], seed_terms: tuple[SeedTerm, ...]) -> Corpus:
    """Plant seeds that are resolved already, as those of a stored model are."""
    tokens, offsets = plant_seeds(corpus.stream, corpus.tokens, corpus.offsets, seed_terms)
    corpus.release_pages()  # training reads neither the words nor the unseeded tokens
    if tokens is corpus.tokens and not new_terms:
        return corpus
    counts = np.zeros(len(corpus.terms) + len(new_terms), dtype=np.int64)
    for start in range(0, len(tokens), BLOCK):
        counts += np.bincount(tokens[start : start + BLOCK], minlength=len(counts))
    return replace(
        corpus,
        terms=corpus.terms + new_terms,
        # A term whose every use went into a seed keeps its id, and a count that is safe to divide by.
        counts=np.maximum(counts, 1),
        is_stop=np.append(corpus.is_stop, np.zeros(len(new_terms), dtype=bool)) | (counts == 0),
        tokens=tokens,
        offsets=offsets,
        seed_terms=seed_terms,
    )


def _share_out(
    corpus: Corpus, categories: Categories, resolved: dict[str, list[_Match]]
) -> tuple[list[list[_Match]], list[str]]:
    """Give each term to one category: that of an explicit seed, or else of the longest wildcard."""
    claims = [(seed, category) for category in categories for seed in category.seeds]
    owners: dict[str, tuple[float, str]] = {}
    taken: dict[str, list[_Match]] = {}
    warnings = []
    for seed, category in sorted(claims, key=lambda claim: (-_precision(claim[0]), claim[0])):
        rejected = _rejected_terms(category) if seed.endswith("*") else set()
        wanted = [match for match in resolved[seed] if match.term not in rejected]
        if len(wanted) > MAX_WILDCARD_TERMS:
            warnings.append(f'"{seed}" matches {len(wanted):,} words; the {MAX_WILDCARD_TERMS} commonest are used.')
        taken[seed] = []
        for match in wanted[:MAX_WILDCARD_TERMS]:
            if match.term not in owners:
                owners[match.term] = (_precision(seed), category.label)
                taken[seed].append(match)
            elif owners[match.term][0] == _precision(seed) and owners[match.term][1] != category.label:
                raise shared_seed_error(match.term, owners[match.term][1], category.label)
        if 0 < (count := sum(match.count for match in wanted)) < _enough_uses(corpus):
            times = "once" if count == 1 else f"{count} times"
            warnings.append(f'"{seed}" occurs only {times}, so it is a weak guide. {_advice(corpus, seed)}')
    chosen = [[match for seed in category.seeds for match in taken[seed]] for category in categories]
    for category, own in zip(categories, chosen, strict=True):
        if not own and all(resolved[seed] for seed in category.seeds):
            raise InputError(
                f'Every word that the seeds of "{category.label}" match is rejected or belongs to another category. '
                "Give it another seed."
            )
    return chosen, warnings


def _enough_uses(corpus: Corpus) -> int:
    return max(2, corpus.min_count)


def _precision(seed: str) -> float:
    return len(_spelling(seed)) if seed.endswith("*") else float("inf")


def _spelling(typed: str) -> str:
    """The term for a typed seed. One with punctuation inside, like "women's rights", is spelled as typed."""
    words = tokenise(typed)
    return join_words(words) if words and GAP not in words else plain(typed).replace("’", "'").rstrip("*")


def _rejected_terms(category: Category) -> set[str]:
    return {spelled for term in category.rejected for spelled in (term, _spelling(term))}


def _resolve(corpus: Corpus, seeds: Iterable[str]) -> dict[str, list[_Match]]:
    """The terms that each seed stands for and that occur, commonest first."""
    candidates = {seed: _candidates(corpus, seed) for seed in seeds}
    patterns = list({words for found in candidates.values() for words in found.values()})
    counts = dict(zip(patterns, map(len, find_uses(corpus.stream, patterns)), strict=True))
    resolved = {}
    for seed, found in candidates.items():
        matches = [_Match(term, words, counts[words]) for term, words in found.items() if counts[words]]
        matches.sort(key=lambda match: (-match.count, match.term))
        # A wildcard is not after misspellings and stop words, unless there is nothing else.
        resolved[seed] = [
            m for m in matches if m.count >= _enough_uses(corpus) and not _is_stop(corpus, m.term)
        ] or matches
    return resolved


def _candidates(corpus: Corpus, seed: str) -> dict[str, tuple[int, ...]]:
    """Spellings and word ids of what a seed may stand for."""
    known = corpus.lexicon.index
    words, spelled = tokenise(seed), _spelling(seed)
    if spelled in known or (is_unspaced(spelled) and seed.endswith("*")):
        words = [spelled]  # Chinese may be cut differently on its own than in a sentence
    if not words or any(word and word not in known for word in words[:-1]):
        return {}
    head, last = tuple(known[word] if word else BREAK for word in words[:-1]), words[-1]
    if seed.endswith("*"):
        return {spelled + word[len(last) :]: (*head, i) for word, i in known.items() if word.startswith(last)}
    return {spelled: (*head, known[last])} if last in known else {}


def _is_stop(corpus: Corpus, term: str) -> bool:
    return term in corpus.index and bool(corpus.is_stop[corpus.index[term]])


def _holds(longer: tuple[int, ...], words: tuple[int, ...]) -> bool:
    return len(longer) > len(words) and any(longer[i : i + len(words)] == words for i in range(len(longer)))


def _phrases_holding(corpus: Corpus, words: tuple[int, ...]) -> list[int]:
    lexicon = corpus.lexicon
    rows = np.flatnonzero((lexicon.phrases == words[0]).any(axis=1))
    terms = [
        lexicon.unit_term[len(lexicon.words) + row] for row in rows if _holds((*lexicon.phrases[row], BREAK), words)
    ]
    return sorted({int(term) for term in terms if term >= 0})


def _parts(corpus: Corpus, words: tuple[int, ...]) -> list[int]:
    terms = [int(corpus.lexicon.unit_term[word]) for word in words if word != BREAK]
    return _phrases_holding(corpus, words) or [term for term in terms if term >= 0 and not corpus.is_stop[term]]


def _suggest(corpus: Corpus, seed: str) -> list[str]:
    """Terms to try instead: the seed's own words, its other forms, near spellings, and terms that hold it."""
    spelled = _spelling(seed)
    if not spelled:
        return []
    terms = [corpus.terms[i] for i in np.flatnonzero(~corpus.is_stop)[:SPELLING_CANDIDATES].tolist()]
    words = [word for word in tokenise(seed.replace("-", " ")) if word]
    inside = [join_words(words[i : i + n]) for n in (3, 2, 1) for i in range(len(words) - n + 1)]
    alike = [term for term in terms if term[0] == spelled[0] or term[-2:] == spelled[-2:]]
    stem = stem_key(spelled, corpus.languages)
    found = [
        *(term for term in inside if term in corpus.index and not _is_stop(corpus, term)),
        *(term for term in alike if term[:3] == spelled[:3] and stem_key(term, corpus.languages) == stem),
        *get_close_matches(spelled, alike, n=3, cutoff=0.5 if is_unspaced(spelled) else 0.75),
        *(term for term in terms if spelled in term),
    ]
    return [term for term in dict.fromkeys(found) if term != spelled][:MAX_SUGGESTIONS]


def _advice(corpus: Corpus, seed: str) -> str:
    suggestions = _suggest(corpus, seed)
    return f"Try: {', '.join(suggestions)}." if suggestions else "Try a word that the text itself uses for this."


def _absent_error(corpus: Corpus, seeds: list[str]) -> InputError:
    lines = [f'The seed "{seed}" does not occur in the usable text. {_advice(corpus, seed)}' for seed in seeds[:10]]
    if more := seeds[10:]:
        lines.append(f"{len(more):,} more seeds are absent too.")
    return InputError("\n".join(lines))
