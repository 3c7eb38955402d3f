"""The tone of each code of each text, judged on that code's clause. docs/profiles.md gives the method."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from catelab.analysis.coding.codes import Coding
from catelab.analysis.profiles.opinions import Opinions
from catelab.errors import InputError
from catelab.progress import Progress, reporting, silent
from catelab.text.clauses import SHORT_TEXT, context_of, sides_of
from catelab.text.cleaning import clean
from catelab.text.corpus import Corpus
from catelab.text.table import Table
from catelab.training.model import Model
from catelab.training.pretrained.encoder import is_available, load_encoder
from catelab.training.pretrained.passages import MOST_TEXTS, is_foreign, reads_meaning
from catelab.training.pretrained.start import is_encoder
from catelab.training.vectors import unit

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
TEMPERATURE = 6
"""Both models are far surer than they are right."""
REACH, DOUBT = 0.25, 0.5
"""A correction fades by a factor of e with each so much cosine distance, and is taken to have this much noise."""

_JUDGED_AT_A_TIME = 4000


@dataclass(frozen=True, eq=False)
class Tones:
    labels: list[str]
    values: np.ndarray  # rows by labels: a position in TONES, or NO_CODE
    certainty: np.ndarray  # likewise, from 0 to 1
    taught: ToneCorrections
    by_sentiment_model: bool

    def names(self, rows: slice = slice(None)) -> np.ndarray:
        """Rows by labels: the tone's name, or "" where the row lacks the code."""
        return np.array([*TONES, ""], object)[self.values[rows]]

    def of(self, columns: Sequence[int]) -> np.ndarray:
        """Each row's tone about one label, or about a parent's children together."""
        own = self.values[:, columns]
        return np.where(own.max(axis=1) == NO_CODE, NO_CODE, np.bitwise_or.reduce(own.clip(0), axis=1))


class _Said(NamedTuple):
    row: int
    column: int
    clause: str
    context: str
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
    by_sentiment_model: bool

    def corrected(self, corrections: ToneCorrections) -> Tones:
        """A correction holds for its row and that row's duplicates, and draws similar clauses its way."""
        keys = zip(self.rows.tolist(), (self.labels[column] for column in self.columns), strict=True)
        taught = {at: (key, corrections[key]) for at, key in enumerate(keys) if key in corrections}
        told = {int(self.twins[at]): TONES.index(tone) for at, (_, tone) in taught.items()}
        chances = self.chances
        if told:
            entries, right = np.array(list(told)), np.eye(len(TONES))[list(told.values())]
            chances = self._learned(entries, right)
            chances[entries] = right
            chances = chances[self.twins]
        values = np.full((self.n_rows, len(self.labels)), NO_CODE, np.int8)
        certainty = np.zeros(values.shape, np.float32)
        values[self.rows, self.columns] = chances.argmax(axis=1)
        certainty[self.rows, self.columns] = chances.max(axis=1).clip(0, 1)
        return Tones(self.labels, values, certainty, dict(taught.values()), self.by_sentiment_model)

    def _learned(self, entries: np.ndarray, right: np.ndarray) -> np.ndarray:
        """A Gaussian process of the models' errors, so that far from every correction nothing moves."""
        known = self.vectors[entries].astype(np.float32)

        def likeness(some: np.ndarray | slice) -> np.ndarray:
            cosines, same = self.vectors[some] @ known.T, self.columns[some, None] == self.columns[entries]
            return np.exp((cosines - 1) / REACH) * np.where(same, 1, 0.5)

        weights = np.linalg.solve(likeness(entries) + DOUBT * np.eye(len(entries)), right - self.chances[entries])
        batches = (slice(start, start + _JUDGED_AT_A_TIME) for start in range(0, len(self.rows), _JUDGED_AT_A_TIME))
        return self.chances + np.concatenate([likeness(batch) @ weights for batch in batches])


def tone_encoder(model: Model, how: str) -> str:
    """The encoder that judges this model's tone. `how` tells this front's user how to train with one."""
    source = str(model.plan.pretrained)
    if model.corpus.n_documents > MOST_TEXTS:
        raise InputError(f"Tone can be read in at most {MOST_TEXTS:,} different texts. Train on a random sample.")
    if not is_encoder(model.plan.pretrained) or model.plan.edition == 1:
        raise InputError(f"Tone needs a pretrained encoder, and these codes were made without one. {how}")
    if not reads_meaning(model.plan, model.corpus):
        raise InputError(f'Tone needs an encoder for the text\'s language, and "{source}" knows only English. {how}')
    if not is_available(source):
        raise InputError(f'Tone needs the pretrained model "{source}", which is not on this machine. {how}')
    return source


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
    if len(table) > 10 * MOST_TEXTS:
        raise InputError(f"Tone can be read in at most {10 * MOST_TEXTS:,} rows. Code a random sample of them.")
    said = list(_what_is_said(table, coding, strictness, corpus, progress))
    passages = [passage for each in said for passage in (each.clause, each.context, *each.sides)]
    places = {passage: at for at, passage in enumerate(dict.fromkeys(passages or [""]))}
    vectors, odds = opinions.read(list(places), progress)
    rows, columns = (np.array([each[field] for each in said], int) for field in (0, 1))
    clauses, contexts = (np.array([places[str(each[field])] for each in said], int) for field in (2, 3))
    together = unit(vectors[clauses].astype(np.float32) + vectors[contexts])

    say = 1 if opinions.with_sentiment_model else 2  # alone, the encoder speaks for both
    scores = np.zeros((len(said), len(TONES)), np.float32)
    for column, label in enumerate(coding.labels):
        own = np.flatnonzero(columns == column)
        praise, fault, fact = (_meaning(opinions.encoder, label, phrases) for phrases in (_PRAISE, _FAULT, _FACTS))
        leaning = (1 - CLAUSE_WEIGHT) * odds[contexts[own]] + CLAUSE_WEIGHT * odds[clauses[own]]
        leaning += say * _along(together[own], praise, fault)
        scores[own, POSITIVE], scores[own, NEGATIVE] = leaning, -leaning
        scores[own, NEUTRAL] = _along(together[own], fact, (praise + fault) / 2)
        sides = np.array([places[side] for at in own for side in said[at].sides], int)
        starts = np.cumsum([0, *(len(said[at].sides) for at in own)])[:-1]
        by_side = odds[sides] + say * _along(vectors[sides], praise, fault)
        weaker_side = np.minimum(np.maximum.reduceat(by_side, starts), np.maximum.reduceat(-by_side, starts))
        scores[own, MIXED] = weaker_side - MIXED_MARGIN

    firsts: dict[tuple[int, str, str], int] = {}
    twins = np.array([firsts.setdefault(each[1:4], at) for at, each in enumerate(said)], int)
    chances, vectors = softmax(scores / TEMPERATURE, axis=1), together.astype(np.float16)
    return ToneReading(coding.labels, len(table), rows, columns, twins, vectors, chances, opinions.with_sentiment_model)


def _what_is_said(
    table: Table, coding: Coding, strictness: float, corpus: Corpus, progress: Progress
) -> Iterator[_Said]:
    def cleaned(passage: str) -> str:
        return clean(passage, corpus.settings, corpus.boilerplate).strip()[: 2 * SHORT_TEXT]

    membership = coding.membership(strictness)
    coded = np.flatnonzero(membership.any(axis=1)).tolist()
    for row in reporting(coded, lambda done: progress("Finding the clauses", done / (len(coded) + 1))):
        (text,) = table.texts([row])
        spans = coding.spans(row, text, strictness)
        for column in np.flatnonzero(membership[row]).tolist():
            clause = spans.get(coding.labels[column], (0, min(len(text), SHORT_TEXT)))
            context = cleaned(text[slice(*context_of(text, clause, spans.values()))])
            yield _Said(row, column, cleaned(text[slice(*clause)]), context, sides_of(context))


def _meaning(encoder: str, label: str, phrases: Sequence[str]) -> np.ndarray:
    """The mean vector of the phrases, each alone and said of the category."""
    said = [about + phrase.strip() for phrase in phrases for about in ("", f"{label}: ")]
    return load_encoder(encoder).encode(said).mean(axis=0)


def _along(vectors: np.ndarray, towards: np.ndarray, away: np.ndarray) -> np.ndarray:
    """How far each vector lies past the point halfway between two others."""
    return AXIS_WEIGHT * (vectors - (towards + away) / 2) @ unit(towards - away)
