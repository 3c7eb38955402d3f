"""Choosing quotes that are typical, specific and unlike each other."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from catelab.embedding.model import Model
from catelab.embedding.vectors import unit
from catelab.findings.profiles.mentions import Mentions
from catelab.text.building import encode_texts
from catelab.text.cleaning import clean

SHORTLIST = 30
ENOUGH_TERMS = 8
"""A quote with fewer content words says less: "The food is delicious" is typical, and tells nothing."""
BEST_LENGTH, LONGEST_QUOTE = 220, 420
REPETITION, SAME_VOICE = 0.6, 0.3
"""A quote loses so much of its cosine with the nearest that was chosen before, to which the same group or era adds."""

_WHOLE = regex.compile(r"""["“']?[\p{Lu}\p{Lo}].*\p{Sentence_Terminal}["”')]?""")
_PARAGRAPH_END = regex.compile(r"\n\s*\n|<br ?/?>")


class Quote(NamedTuple):
    row: int  # from 0
    text: str  # as it was written, but `tidied`
    source: str = ""  # its date and group


class Quoter:
    """Never gives a row twice, so the parts of one profile don't repeat each other."""

    def __init__(
        self,
        model: Model,
        mentions: Mentions,
        fitness: np.ndarray,
        voices: list[np.ndarray],
        offer: Callable[[int], list[Quote]],
    ) -> None:
        """`fitness` says from 0 to 1 how surely each mention belongs, and `voices` its group and its era.

        `offer` gives what could be quoted of a row.
        """
        self._model, self._mentions, self._voices, self._offer = model, mentions, voices, offer
        self._fitness = fitness * _specificity(mentions.lengths)
        self._free = mentions.is_first.copy()
        self._mean = mentions.vectors.mean(axis=0)

    def pick(
        self, members: np.ndarray, count: int, terms: Sequence[str] = (), merit: np.ndarray | None = None
    ) -> list[Quote]:
        """Of these mentions. With a subtopic's `terms`, a quote should show what sets it apart from the others."""
        vectors, origin = self._mentions.vectors, self._mean * bool(terms)
        fitness = self._fitness if merit is None else self._fitness * merit
        if not len(free := members[self._free[members]]):
            return []
        target = unit(vectors[members].mean(axis=0) - origin)
        shortlist = free[
            np.argsort(-(unit(vectors[free] - origin) @ target) * fitness[free], kind="stable")[:SHORTLIST]
        ]
        offers = [(at, quote) for at in shortlist for quote in self._offer(int(self._mentions.rows[at]))]
        owners, texts = np.array([at for at, _ in offers]), [quote.text for _, quote in offers]
        encoded = encode_texts(self._model.corpus, texts.copy)
        weights = self._model.bags.weigh_some(encoded.tokens, encoded.offsets, encoded.row_document)
        said = unit(weights @ self._model.directions)
        scores = (unit(said - origin) @ target).clip(0.01) * _specificity(np.diff(weights.indptr)) * fitness[owners]
        scores *= [self._readability(text) for text in texts]
        scores *= 1 + weights[:, [self._model.corpus.index[term] for term in terms]].sign().sum(axis=1).clip(max=2) / 2
        scores /= scores.max() or 1
        said, likeness = unit(said - self._mean), np.zeros(len(texts))
        chosen: list[Quote] = []
        while len(chosen) < count and self._free[owners].any():
            best = int(np.where(self._free[owners], scores - REPETITION * likeness, -np.inf).argmax())
            self._free[owners[best]] = False
            same_voice = sum(voice[owners] == voice[owners[best]] for voice in self._voices)
            likeness = np.maximum(likeness, said @ said[best] + SAME_VOICE * same_voice)
            chosen.append(offers[best][1]._replace(text=_shortened(texts[best])))
        return chosen

    def _readability(self, text: str) -> float:
        """Less for one that is long, is no whole sentence, is full of figures, or holds markup or an address."""
        corpus = self._model.corpus
        faults = (
            not _WHOLE.fullmatch(text),
            sum(map(str.isdigit, text)) > len(text) / 10,
            clean(text, corpus.settings, corpus.boilerplate).split() != text.split(),
        )
        return min(1, BEST_LENGTH / len(text)) * 0.7 ** sum(faults)


def tidied(text: str) -> str:
    """A line for each paragraph, so that a headline doesn't run into what follows it."""
    return "\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in _PARAGRAPH_END.split(text))))


def _specificity(n_terms: np.ndarray) -> np.ndarray:
    return np.minimum(n_terms / ENOUGH_TERMS, 1)


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE].rsplit(" ", 1)[0] + " …"
