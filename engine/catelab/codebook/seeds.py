"""From the seeds that an analyst typed to terms of the corpus."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catelab.codebook.advice import absent_error, advice, obstacle, suggest
from catelab.codebook.categories import Categories, Category, shared_seed_error
from catelab.codebook.matching import Match, enough_uses, is_wildcard, resolve, spelling
from catelab.codebook.names import is_phrase, terms_for_names
from catelab.errors import InputError
from catelab.text.corpus import BLOCK, BREAK, Corpus, SeedTerm
from catelab.text.planting import plant_seeds
from catelab.text.tokenising import folded, join_words

MAX_WILDCARD_TERMS = 50
MOST_TOLD = 8


@dataclass(frozen=True, eq=False)
class SeededCorpus:
    """A corpus in which every seed is a term. The lists have an entry for each category, in the order given."""

    unseeded: Corpus
    new_terms: list[str]
    seed_terms: tuple[SeedTerm, ...]
    seed_ids: list[list[int]]
    rejected_ids: list[list[int]]
    absent: list[list[str]]
    parts: dict[int, list[int]]  # for each appended term, the terms of the base corpus to start its vector from
    carriers: dict[int, list[int]]  # for a seed, the phrases and compounds of the base corpus that hold uses of it
    warnings: list[str]

    @cached_property
    def corpus(self) -> Corpus:
        """It copies the tokens, which a mere check of the seeds has no need of."""
        return with_seeds(self.unseeded, self.new_terms, self.seed_terms)


@dataclass(frozen=True)
class SeedCheck:
    count: int
    matches: list[tuple[str, int]]
    rare: bool
    suggestions: list[str]
    obstacle: str = ""  # the end of a sentence on why no such seed can be found


def check_seed(corpus: Corpus, seed: str) -> SeedCheck:
    """How often a seed occurs, also inside phrases, and what to try instead if that is seldom or never."""
    matches = resolve(corpus, [seed])[seed][:MAX_WILDCARD_TERMS]
    count = sum(match.count for match in matches)
    suggestions = suggest(corpus, seed) if count < enough_uses(corpus) else []
    rare, cause = 0 < count < enough_uses(corpus), "" if count else obstacle(corpus, seed)
    return SeedCheck(count, [(match.term, match.count) for match in matches], rare, suggestions, cause)


def name_terms(corpus: Corpus, categories: Categories) -> dict[str, list[tuple[str, int]]]:
    """The names that are trained through other terms, with those terms and their counts."""
    found = terms_for_names(corpus, categories, resolve(corpus, categories.seeds))
    return {name: [(match.term, match.count) for match in matches] for name, matches in found.items()}


def without_absent_seeds(corpus: Corpus, categories: Categories) -> tuple[Categories, list[str]]:
    """The categories with the typed seeds that never occur made spare entries, and those seeds."""
    resolved = resolve(corpus, categories.seeds)
    absent = [seed for category in categories for seed in category.typed_seeds if not resolved[seed]]
    kept = (
        replace(each, seeds=tuple(s for s in each.seeds if resolved[s] or s in each.names), spare=each.entries)
        for each in categories
    )
    return replace(categories, members=tuple(kept)), absent


def seed_corpus(corpus: Corpus, categories: Categories, *, allow_absent: bool = False) -> SeededCorpus:
    """Make every seed a term with its full count. Existing terms, documents and rows keep their numbers."""
    if corpus.seed_terms:
        raise ValueError("This corpus is seeded already. Pass the one that build_corpus returned.")
    resolved = resolve(corpus, categories.seeds)
    for_names = terms_for_names(corpus, categories, resolved)
    resolved |= {name: resolved[name] + matches for name, matches in for_names.items()}
    absent = [_absent_seeds(category, resolved) for category in categories]
    if any(absent) and not allow_absent:
        raise absent_error(corpus, [seed for seeds in absent for seed in seeds])
    chosen, warnings = _share_out(corpus, categories, resolved)
    warnings += _rarity_warnings(corpus, {seed: found for seed, found in resolved.items() if seed not in for_names})
    warnings += _name_notes(for_names)

    refused = _rejections(corpus, categories, chosen)

    # A rejection that is no term becomes one too. Sorted, so that the order of the categories changes nothing.
    new = {match.term: match for own in refused for match in own if match.term not in corpus.index}
    seeds = {match.term: match for own in chosen for match in own}
    matches = [match for _, match in sorted((new | seeds).items())]
    appended = [match for match in matches if match.term not in corpus.index]
    index = corpus.index | {match.term: len(corpus.terms) + i for i, match in enumerate(appended)}
    seed_ids = [[index[match.term] for match in own] for own in chosen]
    rejected_ids = [sorted({index[match.term] for match in own}) for own in refused]
    longer = [(index[m.term], words) for m in seeds.values() for words in (m.words, *m.variants) if len(words) > 1]
    seed_terms = [SeedTerm(index[term], match.words, ()) for term, match in new.items() if term not in seeds]
    carriers, spoken_for = {}, {match.words for match in seeds.values()}
    for own, ids, rejected in zip(chosen, seed_ids, refused, strict=True):
        rivals = [each for each in longer if each[0] not in ids] + [(index[m.term], m.words) for m in rejected]
        taken = spoken_for | {match.words for match in rejected}
        for match in own:
            term, holding = index[match.term], set()
            for words in (match.words, *(words for words in match.variants if words not in taken)):
                yields_to = {rival for rival, spelled in rivals if _holds(spelled, words)}
                seed_terms.append(SeedTerm(term, words, tuple(sorted(yields_to))))
                holding |= {*_phrases_holding(corpus, words), *_term_of(corpus, words)} - yields_to
            carriers[term] = sorted(holding - {term})

    new_terms = [match.term for match in appended]
    parts = {index[match.term]: _parts(corpus, match.words) for match in appended}
    carriers = {term: own for term, own in carriers.items() if own}
    planted = tuple(sorted(seed_terms))
    return SeededCorpus(corpus, new_terms, planted, seed_ids, rejected_ids, absent, parts, carriers, warnings)


def with_seeds(corpus: Corpus, new_terms: list[str], seed_terms: tuple[SeedTerm, ...]) -> Corpus:
    """Plant seeds that are resolved already, as those of a stored model are."""
    tokens, offsets = plant_seeds(corpus.stream, corpus.tokens, corpus.offsets, seed_terms)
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


def _absent_seeds(category: Category, resolved: dict[str, list[Match]]) -> list[str]:
    """A long name is not missed while the category has another seed to go by."""
    has_terms = any(resolved[seed] for seed in category.seeds)
    spare = [name for name in category.names if has_terms and is_phrase(name)]
    return [seed for seed in category.seeds if not resolved[seed] and seed not in spare]


def _rarity_warnings(corpus: Corpus, resolved: dict[str, list[Match]]) -> list[str]:
    counts = {seed: sum(match.count for match in matches) for seed, matches in sorted(resolved.items())}
    rare = [(seed, "once" if n == 1 else f"{n} times") for seed, n in counts.items() if 0 < n < enough_uses(corpus)]
    told = [
        f'"{seed}" occurs only {times}, so it is a weak guide. {advice(corpus, seed)}'
        for seed, times in rare[:MOST_TOLD]
    ]
    return told + [f"{len(rare) - MOST_TOLD:,} more seeds are rare too."] * (len(rare) > MOST_TOLD)


def _name_notes(for_names: dict[str, list[Match]]) -> list[str]:
    notes = [
        f'"{name}" is rare or absent as written, so these terms stand for it: {", ".join(m.term for m in matches)}.'
        for name, matches in for_names.items()
    ]
    if len(notes) > MOST_TOLD:
        notes[MOST_TOLD:] = [f"The same holds for {len(notes) - MOST_TOLD} more of the names. Seeds would steer them."]
    return notes


def _share_out(
    corpus: Corpus, categories: Categories, resolved: dict[str, list[Match]]
) -> tuple[list[list[Match]], list[str]]:
    """Give each term to one category: that of an explicit seed, or else of the longest wildcard."""
    claims = [(seed, category) for category in categories for seed in category.seeds]
    owners: dict[str, str] = {}
    taken: dict[str, list[Match]] = {}
    warnings = []
    for seed, category in sorted(claims, key=lambda claim: (-_precision(claim[0]), claim[0])):
        rejected = _rejected_terms(corpus, category) if is_wildcard(seed) else {}
        wanted = [match for match in resolved[seed] if match.term not in rejected]
        if len(wanted) > MAX_WILDCARD_TERMS:
            warnings.append(f'"{seed}" matches {len(wanted):,} words; the {MAX_WILDCARD_TERMS} commonest are used.')
        taken[seed] = []
        for match in wanted[:MAX_WILDCARD_TERMS]:
            if match.term not in owners:
                owners[match.term] = category.label
                taken[seed].append(match)
            elif not is_wildcard(seed) and owners[match.term] != category.label:
                raise shared_seed_error(match.term, owners[match.term], category.label)
    chosen = [[match for seed in category.seeds for match in taken[seed]] for category in categories]
    for category, own in zip(categories, chosen, strict=True):
        if not own and all(resolved[seed] for seed in category.seeds):
            raise InputError(
                f'Every word that the seeds of "{category.label}" match is rejected or belongs to another category. '
                "Give it another seed."
            )
    return chosen, warnings


def _precision(seed: str) -> float:
    return len(spelling(seed)) if is_wildcard(seed) else float("inf")


def _rejected_terms(corpus: Corpus, category: Category) -> dict[str, Match]:
    return {match.term: match for matches in resolve(corpus, category.rejected).values() for match in matches}


def _rejections(corpus: Corpus, categories: Categories, chosen: list[list[Match]]) -> list[list[Match]]:
    """What each category rejects, in every spelling. A wildcard also rejects the phrases that begin with a match."""
    resolved, found = resolve(corpus, {term for category in categories for term in category.rejected}), []
    for category, seeds in zip(categories, chosen, strict=True):
        own: dict[str, Match] = {}
        for typed in category.rejected:
            for match in resolved[typed][:MAX_WILDCARD_TERMS]:
                respelled = [
                    words for words in match.variants if _letters(corpus, words) == _letters(corpus, match.words)
                ]
                terms = [term for words in respelled for term in _term_of(corpus, words)]
                if is_wildcard(typed):
                    terms += [
                        t for t in _phrases_holding(corpus, match.words) if corpus.terms[t].startswith(match.term)
                    ]
                own[match.term] = match
                own |= {corpus.terms[term]: _match_of(corpus, term) for term in terms}
        found.append([match for term, match in own.items() if term not in {seed.term for seed in seeds}])
    return found


def _letters(corpus: Corpus, words: tuple[int, ...]) -> str:
    return "".join(folded(corpus.lexicon.words[word]).lower() for word in words).replace("-", "")


def _term_of(corpus: Corpus, words: tuple[int, ...]) -> list[int]:
    """The term of the base corpus that is these very words, if there is one."""
    spelled = "" if BREAK in words else join_words([corpus.lexicon.words[word] for word in words])
    return [corpus.index[spelled]] if spelled in corpus.index else []


def _match_of(corpus: Corpus, term: int) -> Match:
    lexicon = corpus.lexicon
    unit = int(np.flatnonzero(lexicon.unit_term == term)[0])
    words = [unit] if unit < len(lexicon.words) else lexicon.phrases[unit - len(lexicon.words)].tolist()
    return Match(corpus.terms[term], tuple(word for word in words if word != BREAK), int(corpus.counts[term]))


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
