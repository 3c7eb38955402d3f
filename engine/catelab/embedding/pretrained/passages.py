"""The texts as the encoder reads them: a vector for each text, and for each of its passages."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained.encoder import load_encoder
from catelab.embedding.pretrained.start import is_encoder
from catelab.embedding.vectors import load_fields, save_fields, unit
from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.text.building import Encoded
from catelab.text.clauses import SHORT_TEXT, passages
from catelab.text.cleaning import clean
from catelab.text.corpus import Corpus, RowStatus

BUDGET = 4_000_000
"""Characters for a whole corpus. Each text is allowed an equal share, within these bounds."""
LEAST_ALLOWANCE, MOST_ALLOWANCE = SHORT_TEXT, 4000

MOST_TEXTS = 100_000
"""More would take too long to encode, and have words enough to learn from."""

READING = "Reading the texts with the pretrained model"
_TEXTS_AT_A_TIME = 5000
_TERMS_SAMPLED = 1000


class Encodings(NamedTuple):
    """Those of some texts, as `Passages` has them."""

    wholes: np.ndarray
    parts: np.ndarray
    starts: np.ndarray

    @property
    def owners(self) -> np.ndarray:
        """The text of each passage."""
        return np.repeat(np.arange(len(self.wholes)), np.diff(self.starts))

    def of(self, texts: np.ndarray) -> Encodings:
        counts = np.diff(self.starts)[texts]
        starts = np.append(0, np.cumsum(counts))
        parts = np.arange(starts[-1]) + np.repeat(self.starts[texts] - starts[:-1], counts)
        return Encodings(self.wholes[texts], self.parts[parts], starts)

    def centred(self, centre: np.ndarray) -> Encodings:
        return Encodings(unit(self.wholes - centre), unit(self.parts - centre), self.starts)


@dataclass(frozen=True, eq=False)
class Passages:
    """The texts are the documents, and after them the rows whose words the vocabulary lacks."""

    row_text: np.ndarray  # -1 for a row with nothing to read
    wholes: np.ndarray  # a vector for each text
    parts: np.ndarray  # a vector for each passage
    starts: np.ndarray  # text t has the passages from starts[t] to starts[t + 1]
    word_centre: np.ndarray  # the mean vector of single terms: what a name's vector owes to being short

    @property
    def encodings(self) -> Encodings:
        return Encodings(self.wholes, self.parts, self.starts)

    def save(self, folder: Path) -> None:
        save_fields(self, folder)

    @classmethod
    def load(cls, folder: Path) -> Passages:
        try:
            return cls(*load_fields(cls, folder))
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"The sentence vectors in {folder} are damaged. Train again.") from error


def reads_meaning(source: str | None, corpus: Corpus) -> bool:
    """Whether a round that starts from this source has its coder read the texts with it."""
    suits = corpus.n_documents <= MOST_TEXTS and (source != DEFAULT_ENCODER or not is_foreign(corpus))
    return is_encoder(source) and suits


def is_foreign(corpus: Corpus) -> bool:
    """Whether the text's language was recognised, and none of it is English."""
    return bool(corpus.languages) and "en" not in corpus.languages


def allowance(corpus: Corpus) -> int:
    return int(np.clip(BUDGET / corpus.n_documents, LEAST_ALLOWANCE, MOST_ALLOWANCE))


def read_passages(
    source: str,
    corpus: Corpus,
    texts: Iterable[str],
    rows: Encoded | None = None,
    progress: Progress = silent,
) -> Passages:
    """`texts` are the corpus's own rows, or else those that `rows` were made from."""
    progress(READING, 0)
    encoder, (row_text, firsts) = load_encoder(source), _distinct(rows or corpus, list(texts))
    wholes, parts, cut = [], [], []
    for start in range(0, max(1, len(firsts)), _TEXTS_AT_A_TIME):
        some = firsts[start : start + _TEXTS_AT_A_TIME] or [""]

        def report(stage: str, share: float, start: int = start, size: int = len(some)) -> None:
            progress(stage, (start + share * size) / max(1, len(firsts)))

        pieces = [[_cleaned(text[a:b], corpus) for a, b in passages(text, allowance(corpus))] for text in some]
        flat, counts = [piece for own in pieces for piece in own], [len(own) for own in pieces]
        short = [at for at, text in enumerate(some) if len(text) <= SHORT_TEXT]
        vectors = encoder.encode(flat + [_cleaned(some[at], corpus) for at in short], report, READING)
        means = unit(np.add.reduceat(vectors[: len(flat)], np.cumsum(counts) - counts))
        means[short] = vectors[len(flat) :]
        wholes.append(means.astype(np.float16))
        parts.append(vectors[: len(flat)].astype(np.float16))
        cut += pieces
    terms = corpus.terms[: corpus.lexicon.unit_term.max() + 1]
    centre = encoder.encode(terms[:: 1 + len(terms) // _TERMS_SAMPLED]).mean(axis=0) if rows is None else np.empty(0)
    starts = np.cumsum([0, *map(len, cut)])
    vectors_of = np.concatenate(wholes), np.concatenate(parts)
    return Passages(row_text, *vectors_of, starts, centre)


def _distinct(rows: Encoded | Corpus, texts: list[str]) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the distinct texts, and those texts."""
    row_text = rows.row_document.copy()
    documents, firsts = np.unique(row_text, return_index=True)
    known = [texts[row] for row in firsts[documents >= 0]]
    unknown: dict[str, int] = {}
    for row in np.flatnonzero(rows.row_status == RowStatus.NO_WORDS):
        if any(map(str.isalpha, texts[row])):
            row_text[row] = unknown.setdefault(texts[row], len(known) + len(unknown))
    return row_text, known + list(unknown)


def _cleaned(text: str, corpus: Corpus) -> str:
    return clean(text, corpus.settings, corpus.boilerplate).strip()[: 4 * SHORT_TEXT]
