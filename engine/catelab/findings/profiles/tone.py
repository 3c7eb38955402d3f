"""The tone of each code of each text, judged on that code's clause. docs/profiles.md gives the method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from catelab.coder.coding import Coding
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.model import Model
from catelab.embedding.pretrained.download import MULTILINGUAL_ENCODER, check_revision, is_available
from catelab.embedding.pretrained.encoder import load_encoder
from catelab.embedding.pretrained.passages import MOST_TEXTS, is_foreign
from catelab.embedding.pretrained.sentiment import fetch_sentiment_model, has_sentiment_model
from catelab.embedding.pretrained.start import is_encoder
from catelab.embedding.vectors import unit
from catelab.errors import InputError
from catelab.findings.profiles.opinions import Opinions
from catelab.findings.profiles.quotes import BEST_LENGTH
from catelab.findings.profiles.rewording import plainly_worded
from catelab.ingest.table import Table
from catelab.progress import Progress, reporting, silent
from catelab.text.clauses import SHORT_TEXT, context_of, sides_of
from catelab.text.cleaning import clean
from catelab.text.corpus import Corpus

TONES = ("neutral", "positive", "negative", "mixed")
"""A tone's position has a bit for praise and a bit for fault, so tones combine by `|`."""
NEUTRAL, POSITIVE, NEGATIVE, MIXED = range(4)
NO_CODE = -1

ToneCorrections = Mapping[tuple[int, str], str]
"""The user's tone, by row and label."""

_PRAISE_AND_FAULT = """
    excellent | terrible, great | awful, very good | very bad, wonderful | poor, I loved it | I hated it,
    perfect | disappointing, better than expected | worse than expected, highly recommended | not recommended,
    never a problem | always a problem, not bad at all | not good at all, could not be better | could be a lot better,
    outstanding | mediocre, really special | nothing special, well worth it | not worth it, reasonable | too much,
    quick and easy | slow and difficult, pleasant | annoying, works well | does not work, reliable | unreliable,
    I am impressed | I was not impressed, I will come back | never again, just right | just okay but lacking,
    friendly and helpful | rude and careless, a good deal | a waste of money"""
_PRAISE, _FAULT = zip(*(pair.split("|") for pair in _PRAISE_AND_FAULT.split(",")), strict=True)
_FACTS = (
    *("I ordered it last week", "we went there on a weekday", "it is on the second floor", "it comes in three sizes"),
    *("I use it at work", "they also have other kinds", "I asked about it", "my friend had the same"),
    *("it is included", "no opinion", "it was average", "it is okay"),
)

AXIS_WEIGHT = 40
"""Puts a cosine along one of the encoder's axes on the scale of the sentiment model's log odds."""
CLAUSE_WEIGHT = 0.25
"""Of the sentiment model's reading of the clause alone, beside that of its context."""
MIXED_MARGIN = 1
SURE = 2
"""The log odds that every reading of a text needs before it is quoted as praise or as a complaint."""
TEMPERATURE = 6
"""Both models are far surer than they are right."""
REACH, DOUBT = 0.25, 0.5
"""A correction fades by a factor of e with each so much cosine distance, and is taken to have this much noise."""

MOST_ROWS = 250_000
_JUDGED_AT_A_TIME = 4000


@dataclass(frozen=True, eq=False)
class Tones:
    labels: list[str]
    values: np.ndarray  # rows by labels: a position in TONES, or NO_CODE
    certainty: np.ndarray  # likewise, from 0 to 1
    is_sure: np.ndarray  # likewise: the user said so, or every reading of it and of its whole text agrees
    taught: ToneCorrections
    by_sentiment_model: bool

    def names(self) -> np.ndarray:
        """Rows by labels: the tone's name, or "" where the row lacks the code."""
        return np.array([*TONES, ""], object)[self.values]

    def of(self, columns: Sequence[int]) -> np.ndarray:
        """Each row's tone about one label, or about a parent's children together."""
        own = self.values[:, columns]
        return np.where(own.max(axis=1) == NO_CODE, NO_CODE, np.bitwise_or.reduce(own.clip(0), axis=1))


class _Said(NamedTuple):
    row: int
    column: int
    clause: str
    context: str
    whole: str  # the text, if it is short enough to be quoted whole, and else the context
    sides: list[str]  # of a turn such as "but" in the context; just the context without one


@dataclass(frozen=True, eq=False)
class ToneReading:
    """The models' view of every code, before any correction. Each array has an entry for each code of each row."""

    labels: list[str]
    n_rows: int
    rows: np.ndarray
    columns: np.ndarray
    twins: np.ndarray  # the first entry with the same text and label
    vectors: np.ndarray
    chances: np.ndarray  # by TONES
    unanimous: np.ndarray  # POSITIVE or NEGATIVE where all readings agree, and else NEUTRAL
    by_sentiment_model: bool

    def corrected(self, corrections: ToneCorrections, taught_on: ToneReading | None = None) -> Tones:
        """A correction holds for its row and that row's duplicates, and draws similar clauses its way.

        The corrections are of this table's rows, or else of those of `taught_on`.
        """
        source = taught_on or self
        keys = zip(source.rows.tolist(), (source.labels[column] for column in source.columns), strict=True)
        taught = {at: key for at, key in enumerate(keys) if key in corrections} if corrections else {}
        told = {int(source.twins[at]): TONES.index(corrections[key]) for at, key in taught.items()}
        chances = self.chances
        if told:
            entries, right = np.array(list(told)), np.eye(len(TONES))[list(told.values())]
            chances = self.chances + self._error_near(source, entries, right - source.chances[entries])
            if source is self:
                chances[entries] = right
                chances = chances[self.twins]
        values = np.full((self.n_rows, len(self.labels)), NO_CODE, np.int8)
        certainty = np.zeros(values.shape, np.float32)
        values[self.rows, self.columns] = chances.argmax(axis=1)
        certainty[self.rows, self.columns] = chances.max(axis=1).clip(0, 1)
        is_sure, agreed = np.zeros(values.shape, bool), self.unanimous == chances.argmax(axis=1)
        is_sure[self.rows, self.columns] = agreed | np.isin(self.twins, list(told) if source is self else [])
        own = {key: corrections[key] for key in taught.values()} if source is self else {}
        return Tones(self.labels, values, certainty, is_sure, own, self.by_sentiment_model)

    def _error_near(self, source: ToneReading, entries: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """A Gaussian process of the models' errors, so that far from every correction nothing moves."""
        known, columns = source.vectors[entries].astype(np.float32), source.columns[entries]

        def likeness(vectors: np.ndarray, of: np.ndarray) -> np.ndarray:
            return np.exp((vectors @ known.T - 1) / REACH) * np.where(of[:, None] == columns, 1, 0.5)

        weights = np.linalg.solve(likeness(known, columns) + DOUBT * np.eye(len(entries)), errors)
        batches = np.array_split(np.arange(len(self.rows)), 1 + len(self.rows) // _JUDGED_AT_A_TIME)
        return np.concatenate([likeness(self.vectors[some], self.columns[some]) @ weights for some in batches])


class NoEncoder(InputError):
    """Training with a suitable pretrained model is the remedy."""

    def __init__(self, cause: str) -> None:
        remedy = "Train again from a pretrained model: `catelab train --pretrained`, or `pretrained=True` in Python."
        super().__init__(f"{cause} {remedy}")
        self.cause = cause


def tone_encoder(model: Model) -> str:
    """The encoder that judges this model's tone."""
    source = str(model.plan.pretrained)
    if model.corpus.n_documents > MOST_TEXTS:
        raise InputError(f"Tone can be read in at most {MOST_TEXTS:,} different texts. Train on a random sample.")
    if not is_encoder(model.plan.pretrained):
        raise NoEncoder("Tone needs a pretrained encoder, and these codes were made without one.")
    if source == DEFAULT_ENCODER and is_foreign(model.corpus):
        raise NoEncoder(f'Tone needs an encoder for the language of the text, such as "{MULTILINGUAL_ENCODER}".')
    if not is_available(source):
        raise NoEncoder(f'Tone needs the pretrained model "{source}", which is not on this machine.')
    check_revision(source, model.plan.revision)
    return source


def can_read_tone(model: Model) -> bool:
    with suppress(InputError):
        return bool(tone_encoder(model))
    return False


def fetch_tone_models(model: Model, progress: Progress = silent) -> list[str]:
    """For a user who has asked for tone: download the sentiment model if it suits the text. Returns warnings."""
    tone_encoder(model)
    try:
        if suits_sentiment_model(model.corpus):
            fetch_sentiment_model(progress)
    except InputError as error:
        return [f"{error} Until then the encoder judges the tone alone, which is less accurate."]
    return []


def opinions_of(model: Model) -> Opinions:
    """As yet unread. The sentiment model joins in if it suits the text and is on this machine."""
    return Opinions(tone_encoder(model), suits_sentiment_model(model.corpus) and has_sentiment_model())


def suits_sentiment_model(corpus: Corpus) -> bool:
    """It knows only English."""
    return not is_foreign(corpus) and len(corpus.languages) <= 1


def checked_tone(tone: str) -> str:
    if tone not in TONES:
        raise InputError(f'There is no tone "{tone}". Choose one of: {", ".join(TONES)}.')
    return tone


def read_tone(
    table: Table, coding: Coding, strictness: float, corpus: Corpus, opinions: Opinions, progress: Progress = silent
) -> ToneReading:
    if len(table) > MOST_ROWS:
        raise InputError(f"Tone can be read in at most {MOST_ROWS:,} rows. Code a random sample of them.")
    said = list(_what_is_said(table, coding, strictness, corpus, progress))
    passages = [passage for each in said for passage in (each.clause, each.context, each.whole, *each.sides)]
    places = {passage: at for at, passage in enumerate(dict.fromkeys(passages or [""]))}
    vectors, odds = opinions.read(list(places), progress)
    rows, columns = (np.array([each[field] for each in said], int) for field in (0, 1))
    clauses, contexts, wholes = (np.array([places[str(each[field])] for each in said], int) for field in (2, 3, 4))
    together = unit(vectors[clauses].astype(np.float32) + vectors[contexts])

    say = 1 if opinions.with_sentiment_model else 2  # alone, the encoder speaks for both
    scores = np.zeros((len(said), len(TONES)), np.float32)
    unanimous = np.full(len(said), NEUTRAL)
    for column, label in enumerate(coding.labels):
        own = np.flatnonzero(columns == column)
        praise, fault, fact = (_meaning(opinions.encoder, label, phrases) for phrases in (_PRAISE, _FAULT, _FACTS))
        leaning = (1 - CLAUSE_WEIGHT) * odds[contexts[own]] + CLAUSE_WEIGHT * odds[clauses[own]]
        leaning += say * _along(together[own], praise, fault)
        scores[own, POSITIVE], scores[own, NEGATIVE] = leaning, -leaning
        scores[own, NEUTRAL] = _along(together[own], fact, (praise + fault) / 2)
        readings = [odds[at[own]] for at in (clauses, contexts, wholes)] * opinions.with_sentiment_model
        readings += [_along(vectors[at[own]], praise, fault) for at in (clauses, contexts, wholes)]
        unanimous[own] = np.select(
            [np.min(readings, axis=0) > SURE, np.max(readings, axis=0) < -SURE], [POSITIVE, NEGATIVE]
        )
        sides = np.array([places[side] for at in own for side in said[at].sides], int)
        starts = np.cumsum([0, *(len(said[at].sides) for at in own)])[:-1]
        by_side = odds[sides] + say * _along(vectors[sides], praise, fault)
        weaker_side = np.minimum(np.maximum.reduceat(by_side, starts), np.maximum.reduceat(-by_side, starts))
        scores[own, MIXED] = weaker_side - MIXED_MARGIN

    firsts: dict[tuple[int, str, str], int] = {}
    twins = np.array([firsts.setdefault(each[1:4], at) for at, each in enumerate(said)], int)
    chances, vectors = softmax(scores / TEMPERATURE, axis=1), together.astype(np.float16)
    return ToneReading(
        coding.labels, len(table), rows, columns, twins, vectors, chances, unanimous, opinions.with_sentiment_model
    )


def _what_is_said(
    table: Table, coding: Coding, strictness: float, corpus: Corpus, progress: Progress
) -> Iterator[_Said]:
    def cleaned(passage: str) -> str:
        passage = clean(passage, corpus.settings, corpus.boilerplate).strip()[: 2 * SHORT_TEXT]
        return passage if is_foreign(corpus) else plainly_worded(passage)

    membership = coding.membership(strictness)
    coded = np.flatnonzero(membership.any(axis=1)).tolist()
    for row in reporting(coded, lambda done: progress("Finding the clauses", done / (len(coded) + 1))):
        (text,) = table.texts([row])
        spans = coding.spans(row, text, strictness)
        for column in np.flatnonzero(membership[row]).tolist():
            clause = spans.get(coding.labels[column], (0, min(len(text), SHORT_TEXT)))
            context = cleaned(text[slice(*context_of(text, clause, spans.values()))])
            whole = cleaned(text) if len(text) <= BEST_LENGTH else context
            yield _Said(row, column, cleaned(text[slice(*clause)]), context, whole, sides_of(context))


def _meaning(encoder: str, label: str, phrases: Sequence[str]) -> np.ndarray:
    """The mean vector of the phrases, each alone and said of the category."""
    said = [about + phrase.strip() for phrase in phrases for about in ("", f"{label}: ")]
    return load_encoder(encoder).encode(said).mean(axis=0)


def _along(vectors: np.ndarray, towards: np.ndarray, away: np.ndarray) -> np.ndarray:
    """How far each vector lies past the point halfway between two others."""
    return AXIS_WEIGHT * (vectors - (towards + away) / 2) @ unit(towards - away)
