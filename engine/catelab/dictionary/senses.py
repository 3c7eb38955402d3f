"""An entry's uses in two groups, by the words around them, and the phrases by which either could be left out."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.dictionary.lookup import Uses, is_pattern
from catelab.dictionary.tokens import END
from catelab.embedding.clustering import spherical_kmeans
from catelab.embedding.model import Model
from catelab.embedding.vectors import unit

WINDOW, FEWEST_USES, MOST_USES = 20, 40, 1500
APART = 0.45
"""Two groups are two uses if their contexts have a cosine under this."""
PURE = 0.75
"""A phrase marks a group if so many of its uses are there."""
_WORDS, _PHRASES = 6, 40


class Sense(NamedTuple):
    uses: Uses
    words: list[str]  # that its contexts have and the other's lack
    phrases: dict[str, int]  # with their uses
    reached: int  # its uses that are in one of those


def senses_of(uses: Uses, model: Model) -> list[Sense]:
    """One or two, the larger first. Where there is one, the phrases whose contexts are least like the rest lead."""
    if not len(uses := uses[:: len(uses) // MOST_USES + 1]):
        return []
    phrases, contexts = [_phrases(uses, at, model) for at in range(len(uses))], _contexts(uses, model)
    vectors = unit(contexts @ model.directions)
    groups, overall = _groups(vectors), Counter(phrase for own in phrases for phrase in own)
    worth = np.ones(len(uses)) if groups.any() else (1 - vectors @ unit(vectors.sum(axis=0))) ** 4

    def sense(members: np.ndarray) -> Sense:
        found: dict[str, list[int]] = {}
        for at in np.flatnonzero(members).tolist():
            for phrase in phrases[at]:
                found.setdefault(phrase, []).append(at)
        marking = [phrase for phrase, own in found.items() if len(own) >= PURE * overall[phrase]]
        marking = sorted(marking, key=lambda phrase: -worth[found[phrase]].sum())[:_PHRASES]
        surplus = contexts.T @ (members / members.sum() - ~members / max(1, (~members).sum()))
        words = [model.corpus.terms[term] for term in np.argsort(-surplus)[:_WORDS] if surplus[term] > 0]
        reached = {at for phrase in marking for at in found[phrase]}
        return Sense(uses[members], words, {phrase: overall[phrase] for phrase in marking}, len(reached))

    return [sense(groups == group) for group, _ in Counter(groups.tolist()).most_common()]


def _groups(vectors: np.ndarray) -> np.ndarray:
    together = np.zeros(len(vectors), int)
    if len(np.unique(vectors, axis=0)) < FEWEST_USES:
        return together
    found = spherical_kmeans(unit(vectors - vectors.mean(axis=0)), 2)[0]
    first, second = unit(np.array([vectors[found == side].sum(axis=0) for side in (0, 1)]))
    return found if first @ second < APART else together


def _contexts(uses: Uses, model: Model) -> sparse.csr_array:
    """Uses by the model's terms, weighted by rarity."""
    tokens, steps = uses.tokens, np.arange(1, WINDOW + 1)
    places, rows = (
        np.hstack([uses.starts[:, None] - steps, uses.ends[:, None] + steps - 1]),
        tokens.rows_at(uses.starts),
    )
    use, step = np.nonzero((places >= tokens.offsets[rows, None]) & (places < tokens.offsets[rows + 1, None] - 1))
    terms = np.array([model.corpus.index.get(tokens.types[at], -1) for at in tokens.ids[places[use, step]]], int)
    own = [model.corpus.index.get(form, -1) for form in uses.forms]
    known = (terms >= 0) & ~model.corpus.is_stop[terms] & ~np.isin(terms, own)
    shape = len(uses), len(model.corpus.terms)
    return sparse.csr_array((model.bags.rarity[terms[known]], (use[known], terms[known])), shape)


def _phrases(uses: Uses, at: int, model: Model) -> list[str]:
    """The use with the content word before it, and with that after it, past a stop word if need be."""
    tokens, corpus, found = uses.tokens, model.corpus, []
    for side in -1, 1:
        start, end = int(uses.starts[at]), int(uses.ends[at])
        for _ in range(2):
            start, end = start + min(side, 0), end + max(side, 0)
            added = tokens.ids[start if side < 0 else end - 1]
            if added == END or not (word := tokens.types[added])[0].isalpha() or is_pattern(word):
                break
            if word not in corpus.index or not corpus.is_stop[corpus.index[word]]:
                found.append(tokens.spelled(start, end))
                break
    return found
