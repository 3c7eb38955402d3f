"""A name's siblings, such as the other countries under a country. They keep its company, and are no part of it.

The text shows them itself, by standing them beside the name in lists: "France and Belgium", "Spain, Portugal".
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from catelab.coder.coder import coder_of
from catelab.coder.seeds import Cue
from catelab.embedding.bags import SAMPLE_TOKENS
from catelab.embedding.model import Model
from catelab.text.corpus import BREAK, Corpus

CONJUNCTIONS = ("and", "or", "und", "oder", "et", "ou", "y", "e", "en", "och", "og", "и", "和", "与")
COMMA = 0.25
"""What a mark of punctuation counts beside a conjunction, since it may be a full stop."""

MOST_SIBLINGS, FEWEST_LISTINGS, ALIKE = 12, 2, 0.25
"""A sibling is listed with the name so often, and has this cosine with it in the text's own vectors."""

KIN = 0.6
"""A term is a part or a synonym, as wheat is of grain, if its general cosine with the name and the share of its texts
that hold the name add up to this."""

STRICTNESS = 20
"""How fast a term's belonging falls as it comes nearer to a sibling than to the name."""

_LISTINGS: WeakKeyDictionary[Corpus, sparse.csr_array] = WeakKeyDictionary()


def belonging(model: Model) -> np.ndarray:
    """Terms by categories: 1 for most, and 0 for a sibling or a rejected term. Ask for it through `model.derived`."""
    coder = coder_of(model)
    cues, found = coder.classifier.cues, []
    company = model.bags.company(model.seed_ids) / model.bags.frequency.clip(1)[:, None]
    for at, cue in enumerate(cues.categories):
        own = (model.directions[cue.terms] @ model.directions.T).max(axis=0)
        siblings = _siblings(model, cue, (own > ALIKE) & (cue.general + company[:, at] < KIN))
        to_siblings = model.directions[siblings] @ model.directions.T + model.general[siblings] @ model.general.T
        lead = (to_siblings.max(axis=0, initial=0) - own - cue.general).clip(0) / 2
        # A whole topic has room for its name's siblings, as the military has for the navy.
        found.append(np.exp(-STRICTNESS * (1 - coder.teaching.surely_topic[at]) * lead))
    return (np.array(found) * ~cues.muted.toarray()).T


def _siblings(model: Model, cue: Cue, eligible: np.ndarray) -> np.ndarray:
    """Those that are listed with a seed, and then those that are listed with them."""
    listings, n_own = _listings(model.unseeded), len(model.unseeded.terms)
    eligible = (eligible & ~model.corpus.is_stop)[:n_own]
    found = [term for seed in cue.terms for term in (seed, *model.carriers.get(seed, ())) if term < n_own]
    siblings = np.empty(0, int)
    for _ in range(2):
        counts = listings[found].sum(axis=0) * eligible
        counts[siblings] = 0
        listed = np.flatnonzero(counts >= FEWEST_LISTINGS)
        found = listed[np.argsort(-counts[listed], kind="stable")[:MOST_SIBLINGS]].tolist()
        siblings = np.append(siblings, found).astype(int)
    return siblings


def _listings(corpus: Corpus) -> sparse.csr_array:
    """Terms by terms: how often nothing but a conjunction or a comma stands between the two."""
    if corpus not in _LISTINGS:
        words, spans = corpus.stream.words[:SAMPLE_TOKENS], corpus.stream.spans[:SAMPLE_TOKENS]
        starts = np.flatnonzero(spans)
        tokens, ends = corpus.tokens[: len(starts)], starts + spans[starts]
        between = words.take(ends[:-1], mode="clip")
        conjunctions = [corpus.lexicon.index[word] for word in CONJUNCTIONS if word in corpus.lexicon.index]
        second = np.searchsorted(starts, ends[:-1] + 1).clip(max=len(starts) - 1)
        counts = (starts[second] == ends[:-1] + 1) * (np.isin(between, conjunctions) + COMMA * (between == BREAK))
        first = np.flatnonzero(counts)
        found = sparse.csr_array((counts[first], (tokens[first], tokens[second[first]])), (len(corpus.terms),) * 2)
        _LISTINGS[corpus] = found + found.T
    return _LISTINGS[corpus]
