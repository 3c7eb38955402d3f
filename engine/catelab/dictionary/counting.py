"""Coding by exactly the dictionary: a text has each category of which it holds an entry."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from catelab.codebook.categories import Categories
from catelab.coder.coding import Coding
from catelab.coder.evidence import EVIDENCE_WORDS
from catelab.coder.labels import Told
from catelab.coder.scoring import Scored
from catelab.dictionary.lookup import Lookup
from catelab.embedding.bags import Bags
from catelab.embedding.model import Model
from catelab.embedding.pretrained.general import vocabulary_vectors
from catelab.embedding.settings import Plan
from catelab.embedding.vectors import Vectors
from catelab.errors import InputError
from catelab.text.corpus import Corpus

DICTIONARY = "The dictionary"


def code_exactly(lookup: Lookup, categories: Categories, status: np.ndarray) -> Coding:
    """The main code is the one with most matches. `status` tells the blanks and non-answers, as in a corpus."""
    if not categories:
        raise InputError("There is no dictionary to count by. Name some categories, or import one.")
    tokens, n = lookup.tokens, len(categories)
    forms: dict[tuple[str, int], int] = {}
    uses = []
    for at, own in enumerate(map(lookup.counted, categories)):
        ids = [forms.setdefault((form, at), len(forms)) for form in own.spellings]
        uses.append(np.column_stack([tokens.rows_at(own.starts) * n + at, ids]).astype(int))
    found, times = np.unique(np.vstack(uses), axis=0, return_counts=True)
    counts = np.bincount(found[:, 0], times, len(tokens) * n).astype(np.int32).reshape(-1, n)

    order = np.lexsort((-times, found[:, 0]))  # each code's commonest forms are its evidence
    (of_form, form), times = found[order].T, times[order]
    pairs, first, pair = np.unique(of_form, return_index=True, return_inverse=True)
    shown = (place := np.arange(len(form)) - first[pair]) < EVIDENCE_WORDS
    words, weights = np.full((len(pairs), EVIDENCE_WORDS), -1), np.zeros((len(pairs), EVIDENCE_WORDS))
    words[pair[shown], place[shown]] = form[shown]
    weights[pair[shown], place[shown]] = (times / counts.flat[of_form])[shown]

    scores = (counts > 0).astype(np.float32)
    scored = Scored(
        labels=np.array(categories.labels),
        of_rows=np.arange(len(tokens)),
        status=status,
        best=np.where(counts.any(axis=1), counts.argmax(axis=1), -1),
        scores=scores,
        probabilities=scores,
        pairs=pairs,
        words=words,
        weights=weights,
        clauses=np.full(len(pairs), -1),
        terms=np.array([spelled for spelled, _ in forms], str),
        seed_of=np.full(len(forms), -1),
        allowance=np.array(0),
    )
    return replace(Coding.of(categories, scored, Told()), counts=counts)


def general_model(corpus: Corpus, plan: Plan) -> Model:
    """Without training or categories. Its general word vectors are enough to tell subtopics and senses apart."""
    words = vocabulary_vectors(corpus)
    vectors = Vectors(words, words[:0], words[:0], words[:0], np.ones(len(words), np.float32))
    return Model(corpus, corpus, Categories(), plan, vectors, Bags.of(corpus, []), [], [], [], [], [], {})
