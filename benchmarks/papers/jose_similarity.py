"""JoSE's Table 1: Spearman correlation of cosines with people's ratings of word pairs, trained on Wikipedia."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from benchmarks.corpora import load_corpus
from benchmarks.papers import bert, poincare
from benchmarks.papers.common import cosine, fit, parser, print_table
from benchmarks.papers.peers import Peers
from catelab.embedding.settings import Settings
from catelab.text.building import build_corpus
from catelab.text.corpus import Corpus, TextSettings

SETS = {"WordSim353": "wordsim353", "MEN": "men", "SimLex-999": "simlex999"}
PASSES = 5
METHODS: dict[str, Callable[[Peers, list[int]], np.ndarray]] = {
    "word2vec, gensim": lambda peers, ids: peers.word2vec()[ids],
    "word2vec, ours": lambda peers, ids: ours(peers.corpus, "word2vec")[ids],
    "GloVe": lambda peers, ids: peers.glove()[ids],
    "Poincaré GloVe": lambda peers, ids: peers.poincare_glove()[ids],
    "fastText": lambda peers, ids: peers.fasttext()[ids],
    "BERT": lambda peers, ids: bert.encode(bert.BERT, [peers.corpus.terms[term] for term in ids], peers.cache),
    "MiniLM": lambda peers, ids: bert.encode(bert.MINILM, [peers.corpus.terms[term] for term in ids], peers.cache),
    "JoSE": lambda peers, ids: ours(peers.corpus, "jose")[ids],
}


def ours(corpus: Corpus, model: str) -> np.ndarray:
    return fit(corpus, model=model, iterations=PASSES, warmup=0).vectors.word


def read_pairs(corpora: Path, name: str) -> pd.DataFrame:
    path = corpora / "wordsim" / f"{name}.tsv"
    pairs = pd.read_csv(path, sep="\t", names=["first", "second", "rating"], keep_default_na=False)
    return pairs.assign(first=pairs["first"].str.lower(), second=pairs["second"].str.lower())


def wiki_peers(corpora: Path, cache: Path | None) -> Peers:
    """Without phrases, which would take uses away from the single words that are rated."""
    corpus = build_corpus(load_corpus(corpora, "wiki")["text"].tolist, TextSettings(phrases=False))
    return Peers(corpus, Settings.window, PASSES, cache)


def correlation(pairs: pd.DataFrame, index: dict[str, int], vectors: np.ndarray, method: str) -> float:
    nearness = poincare.nearness if method == "Poincaré GloVe" else cosine
    first, second = (vectors[pairs[side].map(index)] for side in ("first", "second"))
    return float(spearmanr(nearness(first, second), pairs["rating"]).statistic)


def main() -> None:
    options = parser(__doc__, METHODS).parse_args()
    peers = wiki_peers(options.corpora, options.cache)
    corpus, whole = peers.corpus, [read_pairs(options.corpora, name) for name in SETS.values()]
    covered = [pairs[pairs["first"].isin(corpus.terms) & pairs["second"].isin(corpus.terms)] for pairs in whole]
    rated = sorted({word for pairs in covered for word in (*pairs["first"], *pairs["second"])})
    ids, index = [corpus.index[word] for word in rated], {word: at for at, word in enumerate(rated)}
    vectors = {name: method(peers, ids) for name, method in METHODS.items() if name not in options.without}
    rows = [[name, *(correlation(pairs, index, words, name) for pairs in covered)] for name, words in vectors.items()]
    coverage = [f"{len(part):,} of {len(pairs):,}" for part, pairs in zip(covered, whole, strict=True)]
    print_table(["Model", *SETS], [*rows, ["Pairs covered", *coverage]])


if __name__ == "__main__":
    main()
