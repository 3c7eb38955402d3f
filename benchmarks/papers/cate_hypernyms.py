"""Whether specificity and kappa tell a general noun from a specific one of similar frequency, by WordNet."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.stats import spearmanr

from benchmarks.corpora import load_corpus
from benchmarks.papers.common import fit, parser, print_table
from catelab.coder.lists.specificity import specificities
from catelab.embedding.model import Model
from catelab.text.building import build_corpus
from catelab.text.corpus import Corpus, TextSettings

CHOSEN_ON = ("newsgroups", "reuters")
HELD_OUT = ("wiki", "yelp", "imdb", "bbc", "nyt_sports", "agnews")
FEWEST_USES = 20
SIMILAR = 2
"""The most that the counts of a pair may differ by, as a factor."""

MEASURES = ("Frequency", "Context entropy", "κ", "Specificity")
TWINS, TWIN_SHARE = 100, 0.1

Pairs = list[tuple[str, str]]


def records(path: Path) -> Iterator[list[str]]:
    """The fields of each line. Those of the licence start with a space."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return (line.partition(" | ")[0].split() for line in lines if not line.startswith(" "))


def hypernym_pairs(wordnet: Path) -> dict[str, Pairs]:
    """(general, specific), where the commonest sense of one noun is a hypernym of the other's."""
    nouns: dict[str, list[str]] = {}
    for fields in records(wordnet / "index.noun"):
        first_sense = fields[-int(fields[2])]
        nouns.setdefault(first_sense, []).append(fields[0].replace("_", " "))
    parents = {
        fields[0]: {fields[at + 1] for at, field in enumerate(fields) if field == "@"}
        for fields in records(wordnet / "data.noun")
    }

    @cache
    def ancestors(sense: str) -> set[str]:
        return parents[sense].union(*map(ancestors, parents[sense]))

    return {
        kind: [(a, b) for sense in nouns for above in find(sense) for a in nouns.get(above, []) for b in nouns[sense]]
        for kind, find in (("Direct hypernyms", parents.__getitem__), ("Hypernyms at any distance", ancestors))
    }


def context_entropy(corpus: Corpus, window: int) -> np.ndarray:
    """Of the words within the window around each term's uses."""
    tokens, shape = corpus.tokens, (len(corpus.terms),) * 2
    documents, after = np.repeat(np.arange(corpus.n_documents), np.diff(corpus.offsets)), sparse.csr_array(shape)
    for gap in range(1, window + 1):
        inside = documents[gap:] == documents[:-gap]
        after += sparse.csr_array((np.ones(inside.sum()), (tokens[:-gap][inside], tokens[gap:][inside])), shape)
    around = after + after.T
    totals = around.sum(axis=1).clip(1)
    around.data *= np.log(around.data)
    return np.log(totals) - around.sum(axis=1) / totals


def measures(model: Model) -> np.ndarray:
    """MEASURES by terms, each higher for what it takes to be more specific."""
    entropy = context_entropy(model.corpus, model.plan.window)
    return np.array([-model.corpus.counts, -entropy, model.vectors.kappa, specificities(model)])


def usable(corpus: Corpus) -> np.ndarray:
    return (corpus.counts >= FEWEST_USES) & ~corpus.is_stop


def accuracies(corpus: Corpus, scores: np.ndarray, pairs: Pairs) -> list[object]:
    """The number of pairs, and the share that each measure orders rightly. A tie counts half."""
    ids = np.array([[corpus.index.get(word, -1) for word in pair] for pair in pairs])
    ids = ids[((ids >= 0) & usable(corpus)[ids]).all(axis=1)]
    general, specific = ids[corpus.counts[ids].max(axis=1) <= SIMILAR * corpus.counts[ids].min(axis=1)].T
    return [f"{len(general):,}", *(np.sign(scores[:, specific] - scores[:, general]).mean(axis=1) + 1) / 2]


def unguided(texts: list[str], *, phrases: bool = True) -> Model:
    """No measure depends on the categories, so any word serves as one."""
    corpus = build_corpus(lambda: texts, TextSettings(phrases=phrases))
    return fit(corpus, [corpus.terms[int(np.argmax(corpus.counts * ~corpus.is_stop))]], guidance=0)


def twins(texts: list[str]) -> Iterator[list[object]]:
    """Respell some uses of common words. Each twin means just what its word does, and is only rarer."""
    corpus, random = build_corpus(lambda: texts, TextSettings(phrases=False)), np.random.default_rng(0)
    commonest = (corpus.terms[term] for term in np.argsort(-corpus.counts * ~corpus.is_stop, kind="stable"))
    words = [word for word in commonest if word.isalpha() and len(word) > 3][:TWINS]
    pattern = re.compile(rf"\b({'|'.join(words)})\b", re.IGNORECASE)
    respelled = [pattern.sub(lambda use: use[0] + "twin" * (random.random() < TWIN_SHARE), text) for text in texts]
    model = unguided(respelled, phrases=False)
    own, twin = np.array([(model.corpus.index[word], model.corpus.index[f"{word}twin"]) for word in words]).T
    kappa, length = model.vectors.kappa, np.linalg.norm(model.vectors.word, axis=1)
    for name, values in {"κ": kappa, "κ times length": kappa * length, "Specificity": specificities(model)}.items():
        yield [name, *(float(np.median(values[ids])) for ids in (own, twin))]


def main() -> None:
    arguments = parser(__doc__, CHOSEN_ON + HELD_OUT)
    arguments.add_argument("wordnet", type=Path, help="the folder with WordNet's index.noun and data.noun")
    options = arguments.parse_args()
    pairs = hypernym_pairs(options.wordnet)
    tables: dict[str, list[list[object]]] = {kind: [] for kind in pairs}
    kinship = []
    for name in (name for name in CHOSEN_ON + HELD_OUT if name not in options.without):
        model = unguided(load_corpus(options.corpora, name)["text"].tolist())
        corpus, scores = model.corpus, measures(model)
        for kind, rows in tables.items():
            rows.append([name, *accuracies(corpus, scores, pairs[kind])])
        kinship.append([name, *-spearmanr(scores[:, usable(corpus)], axis=1).statistic[0, 1:]])
    for kind, rows in tables.items():
        print_table([kind, "Pairs", *MEASURES], rows)
    print_table(["Spearman with count", *MEASURES[1:]], kinship)
    print_table(["Median", "Words", "Their twins"], twins(load_corpus(options.corpora, "bbc")["text"].tolist()))


if __name__ == "__main__":
    main()
