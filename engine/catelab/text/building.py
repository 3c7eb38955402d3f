"""Texts to a corpus, and more texts to the tokens of an existing one."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from catelab.errors import InputError
from catelab.mapping import Spool
from catelab.progress import Progress, reporting, silent
from catelab.text import stop_words
from catelab.text.boilerplate import learn_boilerplate
from catelab.text.cleaning import strip_markup
from catelab.text.corpus import (
    BREAK,
    MAX_PHRASE_WORDS,
    NEW_TEXT,
    Corpus,
    Lexicon,
    RowStatus,
    TextSettings,
    WordStream,
    blocks,
)
from catelab.text.phrases import PhraseMatcher, learn_phrases
from catelab.text.planting import plant_seeds
from catelab.text.scanning import Scan, scan
from catelab.text.tokenising import is_sign, join_words, unsegmented_scripts
from catelab.text.word_lists import ENGLISH

Texts = Callable[[], Iterable[str]]

MAX_VOCABULARY = 500_000
RARE = 3
MIN_TOKENS = 20
MIN_CONTENT_TERMS = 5
SHORT_ANSWER = 6
COMFORTABLE_TOKENS = 100_000
TERMS_PER_CATEGORY = 30
DOCUMENTS_PER_CATEGORY = 20


@dataclass(frozen=True, eq=False)
class Encoded:
    """Texts in the terms of a corpus. The arrays mean what the corpus's own do."""

    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]
    row_document: NDArray[np.int32]
    row_status: NDArray[np.uint8]
    unknown_share: float


def build_corpus(texts: Texts, settings: TextSettings = NEW_TEXT, progress: Progress = silent) -> Corpus:
    """Clean and tokenise the rows, find phrases and choose the vocabulary. `texts` is called twice."""
    boilerplate, n_rows = _first_look(reporting(texts(), lambda _: progress("Looking through the text", 0)), settings)
    reported = reporting(texts(), lambda row: progress("Reading words", 0.1 + 0.7 * row / max(n_rows, row + 1)))
    scanned = scan(reported, settings, boilerplate)
    words = scanned.types
    word_counts = np.zeros(len(words), dtype=np.int64)
    for block in blocks(scanned.offsets):
        word_counts += np.bincount(scanned.words[block] + 1, minlength=len(words) + 1)[1:]
    n_tokens = int(word_counts.sum())
    if n_tokens < MIN_TOKENS:
        raise _too_little_text(scanned, f"only {n_tokens} words")
    min_count = settings.min_count or default_min_count(n_tokens)

    progress("Finding phrases", 0.8)
    common = np.argsort(-word_counts, kind="stable")[: stop_words.COMMON_WORDS]
    shares = {words[i]: word_counts[i] / n_tokens for i in common}
    languages = stop_words.detect_languages(shares)
    own = stop_words.own_stop_terms(settings.stop_words)
    stops = stop_words.choose_stop_words(shares, n_tokens, languages)
    repeats = _repeated_answers(scanned)
    is_content = np.zeros(len(words), dtype=bool)
    for i in np.flatnonzero(word_counts + repeats >= min_count).tolist():
        is_content[i] = not ((word := words[i].lower()) in stops or (word,) in own or stop_words.is_junk(word))
    phrases = np.empty((0, MAX_PHRASE_WORDS), dtype=np.int32)
    if settings.phrases:
        phrases = learn_phrases(scanned, word_counts, is_content, min_count)

    progress("Choosing the vocabulary", 0.9)
    units, spans, unit_counts = _cut_into_units(scanned, phrases)
    phrase_words = [tuple(words[i] for i in row if i != BREAK) for row in phrases.tolist()]
    spellings = words + [join_words(phrase) for phrase in phrase_words]
    is_listable = np.append(is_content, [phrase not in own for phrase in phrase_words]).astype(bool)
    frequent = np.append(unit_counts[: len(words)] + repeats >= min_count, np.ones(len(phrases), dtype=bool))
    frequent[[i for i, word in enumerate(words) if is_sign(word)]] = False
    eligible = np.flatnonzero(frequent & (unit_counts > 0))
    # In the order of their first use, the rarest terms would spell the texts out to whoever is given the vectors.
    rare = unit_counts[eligible] < RARE
    eligible[rare] = sorted(eligible[rare].tolist(), key=spellings.__getitem__)
    kept = eligible[np.argsort(-unit_counts[eligible], kind="stable")[:MAX_VOCABULARY]]
    # A Chinese phrase may be spelled like a word, and is then the same term.
    index: dict[str, int] = {}
    unit_term = np.full(len(spellings), -1, dtype=np.int32)
    unit_term[kept] = [index.setdefault(spellings[unit], len(index)) for unit in kept.tolist()]
    is_stop = np.zeros(len(index), dtype=bool)
    is_stop[unit_term[kept[~is_listable[kept]]]] = True
    if (n_content := np.count_nonzero(~is_stop)) < MIN_CONTENT_TERMS:
        often = f" that occur {min_count} times or more" if min_count > 1 else ""
        raise _too_little_text(scanned, f"only {n_content} content words{often}")

    encoded, stream = _into_documents(scanned, units, spans, unit_term)
    progress("Choosing the vocabulary", 1.0)
    return Corpus(
        terms=list(index),
        counts=np.bincount(unit_term[kept], weights=unit_counts[kept]).astype(np.int64),
        is_stop=is_stop,
        tokens=encoded.tokens,
        offsets=encoded.offsets,
        row_document=encoded.row_document,
        row_status=encoded.row_status,
        settings=settings,
        min_count=min_count,
        languages=languages,
        notes=tuple(_notes(words, len(eligible), guessed_stops=not languages and stops != ENGLISH)),
        digest=scanned.digest,
        boilerplate=boilerplate,
        lexicon=Lexicon(words, word_counts, phrases, unit_term),
        stream=stream,
    )


def encode_texts(corpus: Corpus, texts: Texts) -> Encoded:
    """Read new rows with the corpus's cleaning, phrases, vocabulary and seeds."""
    lexicon = corpus.lexicon
    scanned = scan(texts(), corpus.settings, corpus.boilerplate, known=lexicon.words)
    units, spans, _ = _cut_into_units(scanned, lexicon.phrases)
    new_words = np.full(len(scanned.types) - len(lexicon.words), -1, dtype=np.int32)
    unit_term = np.insert(lexicon.unit_term, len(lexicon.words), new_words)
    encoded, stream = _into_documents(scanned, units, spans, unit_term)
    tokens, offsets = plant_seeds(stream, encoded.tokens, encoded.offsets, corpus.seed_terms)
    return Encoded(tokens, offsets, encoded.row_document, encoded.row_status, encoded.unknown_share)


def default_min_count(n_tokens: int) -> int:
    """A survey keeps every word: one may be all that a short answer says, and a pretrained start knows it."""
    return 1 if n_tokens < 50_000 else 3 if n_tokens < 250_000 else 5


def size_advice(corpus: Corpus, n_categories: int) -> str | None:
    """Why this corpus is too small for so many categories and what would help, or None if it isn't."""
    n_terms = np.count_nonzero(~corpus.is_stop)
    if n_terms < TERMS_PER_CATEGORY * n_categories:
        return (
            f"The text has {n_terms:,} usable terms, too few to fill {n_categories} categories with good ones. "
            "Add more text of the same kind, or use fewer categories."
        )
    if corpus.n_tokens < COMFORTABLE_TOKENS:
        return (
            f"The text has {corpus.n_tokens:,} words, and word meanings learnt from under {COMFORTABLE_TOKENS:,} are "
            "unreliable. Add more text of the same kind, start from pretrained vectors, or give each category "
            "several seeds."
        )
    if corpus.n_documents < DOCUMENTS_PER_CATEGORY * n_categories:
        return (
            f"There are {corpus.n_documents:,} documents, too few to tell {n_categories} categories apart. "
            "Make each paragraph or line a document, or add more text."
        )
    return None


def _first_look(texts: Iterable[str], settings: TextSettings) -> tuple[frozenset[str], int]:
    """The boilerplate, and the number of rows."""
    if not (settings.clean and settings.drop_boilerplate):
        return frozenset(), sum(1 for _ in texts)
    rows = count()
    boilerplate = learn_boilerplate(strip_markup(text, settings) for text, _ in zip(texts, rows, strict=False))
    return boilerplate, next(rows)


def _repeated_answers(scanned: Scan) -> NDArray[np.int64]:
    """Uses of each word in duplicates of short texts: "Parking", from fifty people, is not a rare word."""
    repeats = np.zeros(len(scanned.types) + 1, dtype=np.int64)
    texts, copies = np.unique(scanned.row_text[scanned.row_status == RowStatus.DUPLICATE], return_counts=True)
    starts, lengths = scanned.offsets[texts], np.diff(scanned.offsets)[texts]
    for step in range(SHORT_ANSWER):
        reached = (step < lengths) & (lengths <= SHORT_ANSWER)
        np.add.at(repeats, scanned.words[starts[reached] + step], copies[reached])
    return repeats[:BREAK]


def _cut_into_units(
    scanned: Scan, phrases: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.uint8], NDArray[np.int64]]:
    """The stream's words and phrases in order, their spans, and the count of each."""
    matcher = PhraseMatcher(phrases, len(scanned.types))
    units, spans = Spool(), Spool()
    counts = np.zeros(len(scanned.types) + len(phrases), dtype=np.int64)
    for block in blocks(scanned.offsets):
        found, lengths = matcher.cut(scanned.words[block])
        units.write(found)
        spans.write(lengths)
        counts += np.bincount(found, minlength=len(counts))
    return units.array(np.int32), spans.array(np.uint8), counts


def _into_documents(
    scanned: Scan, units: NDArray[np.int32], spans: NDArray[np.uint8], unit_term: NDArray[np.int32]
) -> tuple[Encoded, WordStream]:
    """Drop the units outside the vocabulary, and the texts left empty."""
    ends = np.zeros(len(scanned.offsets), dtype=np.int64)
    tokens, token_spans = Spool(), Spool()
    n_read = n_tokens = 0
    for block in blocks(scanned.offsets):
        starts = block.start + np.flatnonzero(spans[block])
        terms = unit_term[units[n_read : n_read + len(starts)]]
        n_read += len(starts)
        known = terms >= 0
        lengths = spans[block].copy()
        lengths[starts[~known] - block.start] = 0
        tokens.write(terms[known])
        token_spans.write(lengths)
        first, last = np.searchsorted(scanned.offsets, [block.start, block.stop], side="right")
        ends[first:last] = n_tokens + np.searchsorted(starts[known], scanned.offsets[first:last])
        n_tokens = int(ends[last - 1])
    has_terms = np.diff(ends) > 0
    documents = np.where(has_terms, np.cumsum(has_terms) - 1, -1).astype(np.int32)
    row_document = np.append(documents, np.int32(-1))[scanned.row_text]
    row_status = scanned.row_status.copy()
    row_status[(scanned.row_text >= 0) & (row_document < 0)] = RowStatus.NO_WORDS
    unknown_share = 1 - n_tokens / n_read if n_read else 0.0
    encoded = Encoded(tokens.array(np.int32), np.unique(ends), row_document, row_status, unknown_share)
    return encoded, WordStream(scanned.words, scanned.offsets, token_spans.array(np.uint8), documents)


def _notes(words: list[str], n_eligible: int, *, guessed_stops: bool) -> Iterator[str]:
    if guessed_stops:
        yield (
            "The language of the text was not recognised, so its shortest frequent words are taken for stop words. "
            "Add your own stop words if others crowd the lists."
        )
    for script in unsegmented_scripts(words):
        yield (
            f"Some of the text is in {script}, which catelab can't split into words reliably. "
            "For better terms, put spaces between its words first."
        )
    if n_eligible > MAX_VOCABULARY:
        yield (
            f"The text has {n_eligible:,} terms and the limit is {MAX_VOCABULARY:,}, so the rarest were left out. "
            "Any of them can still be a seed."
        )


def _too_little_text(scanned: Scan, shortage: str) -> InputError:
    n_rows, n_used = len(scanned.row_status), len(scanned.offsets) - 1
    return InputError(
        f"There is too little text to train on: {shortage}, in {n_used:,} distinct usable rows out of {n_rows:,}. "
        "Check that the right text column is chosen, or add more text: a few hundred answers or paragraphs at least."
    )
