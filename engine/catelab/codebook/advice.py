"""Why a seed is not found, and what to try instead."""

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from catelab.codebook.matching import is_stop, spelling
from catelab.errors import InputError
from catelab.text.cleaning import clean
from catelab.text.corpus import Corpus
from catelab.text.stemming import stem_key
from catelab.text.tokenising import join_words, tokenise

MAX_SUGGESTIONS = 6
SPELLING_CANDIDATES = 30_000
SEEDS_NAMED = 10


def suggest(corpus: Corpus, seed: str) -> list[str]:
    """Terms to try instead: the seed's own words, its other forms, near spellings, and terms that hold it."""
    spelled = spelling(seed, symbols=False)
    if not spelled:
        return []
    terms = [corpus.terms[i] for i in np.flatnonzero(~corpus.is_stop)[:SPELLING_CANDIDATES].tolist()]
    words = [word for word in tokenise(seed.replace("-", " ")) if word]
    inside = [join_words(words[i : i + n]) for n in (3, 2, 1) for i in range(len(words) - n + 1)]
    stem = stem_key(spelled, corpus.languages)
    found = [
        *(term for term in inside if term in corpus.index and not is_stop(corpus, term)),
        *(term for term in terms if term[:3] == spelled[:3] and stem_key(term, corpus.languages) == stem),
        *_near_spellings(spelled, terms),
        *(term for term in terms if spelled in term),
    ]
    itself = spelling(seed, symbols=corpus.settings.symbols)
    return [term for term in dict.fromkeys(found) if term != itself][:MAX_SUGGESTIONS]


def _near_spellings(word: str, terms: list[str]) -> list[str]:
    """The fewest edits first, and then as the terms come, which is the commonest first."""
    near = extract(word, terms, scorer=OSA.distance, score_cutoff=1 + len(word) // 6, limit=None)
    return [term for term, edits, _ in sorted(near, key=lambda found: found[1:]) if 0 < edits < len(word)][:3]


def advice(corpus: Corpus, seed: str) -> str:
    suggestions = suggest(corpus, seed)
    return f"Try: {', '.join(suggestions)}." if suggestions else "Try a word that the text itself uses for this."


def obstacle(corpus: Corpus, seed: str) -> str:
    """Why a seed could not be found even if the text held it. Empty if it could."""
    if not tokenise(seed, symbols=True):
        return "is punctuation, which is not counted. Use a word, an emoji, a hashtag or a handle."
    if not tokenise(seed, symbols=corpus.settings.symbols):
        return (
            "is an emoji or a symbol, and this text was prepared without those. "
            'Turn on "Count emoji, hashtags and handles" on the Text page, or give --symbols.'
        )
    if tokenise(clean(seed, corpus.settings, frozenset())) != tokenise(seed):
        return (
            "is a web address, an e-mail address or markup, which cleaning removes from the text. "
            "Turn that off on the Text page, or give --no-clean."
        )
    return ""


def absent_error(corpus: Corpus, seeds: list[str]) -> InputError:
    lines = [
        f'The seed "{seed}" ' + (obstacle(corpus, seed) or f"does not occur in the usable text. {advice(corpus, seed)}")
        for seed in seeds[:SEEDS_NAMED]
    ]
    if more := seeds[SEEDS_NAMED:]:
        lines.append(f"{len(more):,} more seeds are absent too.")
    if len(seeds) > 1:
        lines.append("To leave out all such seeds, give --skip-absent-seeds, or choose that when importing in the app.")
    return InputError("\n".join(lines))
