"""Small corpora in which the tests know every count."""

import random
from dataclasses import replace
from itertools import product

from catelab.text.building import build_corpus
from catelab.text.corpus import NEW_TEXT

FILLER = ["".join(letters) for letters in product("bdfgk", "aeiou", "lmrz", ["ax", "op"])]


def filler(n_texts=200, glue=("the", "of", "and", "in", "to", "was", "it", "for", "with", "that")):
    rng = random.Random(0)
    return [" ".join(f"{rng.choice(glue)} {rng.choice(FILLER)}" for _ in range(12)) for _ in range(n_texts)]


def uses(phrase, n):
    """Distinct texts that each use the phrase once."""
    return [f"{FILLER[i]}, {phrase}, {FILLER[-i - 1]}" for i in range(n)]


def corpus_of(texts, **settings):
    return build_corpus(lambda: [*texts, *filler()], replace(NEW_TEXT, **settings))


def document(corpus, row):
    d = corpus.row_document[row]
    return [corpus.terms[token] for token in corpus.tokens[corpus.offsets[d] : corpus.offsets[d + 1]]]


def count(corpus, term):
    return int((corpus.tokens == corpus.index[term]).sum())
