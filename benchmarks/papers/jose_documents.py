"""JoSE's Tables 2 and 3: document vectors clustered on newsgroups, and classified by 3-NN there and on polarity."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.model_selection import PredefinedSplit, cross_validate
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.papers.common import figure, parser, print_table
from benchmarks.papers.studies import DocumentStudy
from catelab.embedding.clustering import spherical_kmeans

METHODS: dict[str, Callable[[DocumentStudy], np.ndarray]] = {
    "JoSE": DocumentStudy.jose,
    "Doc2Vec DBOW": lambda study: study.doc2vec(memory=False),
    "Doc2Vec DM": lambda study: study.doc2vec(memory=True),
    "Mean word2vec": DocumentStudy.mean_word2vec,
    "SIF": DocumentStudy.sif,
    "MiniLM": DocumentStudy.minilm,
}
RUNS = 10
CLUSTERINGS: dict[str, Callable[[np.ndarray, int, int], np.ndarray]] = {
    "k-means": lambda vectors, k, seed: KMeans(k, n_init=1, random_state=seed).fit_predict(vectors),
    "spherical": lambda vectors, k, seed: spherical_kmeans(vectors, k, seed, restarts=1)[0],
}


def purity(labels: np.ndarray, clusters: np.ndarray) -> float:
    return metrics.cluster.contingency_matrix(labels, clusters).max(axis=0).sum() / len(labels)


SCORES = {
    "MI": metrics.mutual_info_score,
    "NMI": metrics.normalized_mutual_info_score,
    "ARI": metrics.adjusted_rand_score,
    "Purity": purity,
}


def cluster_rows(table: pd.DataFrame, embeddings: dict[str, np.ndarray]) -> Iterator[list[str]]:
    labels, groups = pd.factorize(table["label"])
    for name, vectors in embeddings.items():
        for way, cluster in CLUSTERINGS.items():
            runs = [cluster(vectors, len(groups), seed) for seed in range(RUNS)]
            scores = [[score(labels, run) for run in runs] for score in SCORES.values()]
            yield [name, way, *(f"{figure(np.mean(each))} ± {figure(np.std(each))}" for each in scores)]


def neighbour_scores(table: pd.DataFrame, vectors: np.ndarray) -> list[float]:
    """Macro-F1 and micro-F1, on the corpus's own test split or else over its own folds."""
    folds = np.where(table["split"] == "test", 0, -1) if "split" in table else pd.factorize(table["fold"])[0]
    classifier, scoring = KNeighborsClassifier(3, metric="cosine"), ("f1_macro", "f1_micro")
    labels = pd.factorize(table["label"], sort=True)[0]
    scores = cross_validate(classifier, vectors, labels, cv=PredefinedSplit(folds), scoring=scoring)
    return [float(scores[f"test_{name}"].mean()) for name in scoring]


def main() -> None:
    options = parser(__doc__, METHODS).parse_args()
    posts, reviews = (DocumentStudy(options.corpora, name, options.cache) for name in ("newsgroups", "polarity"))
    embeddings = {name: method(posts) for name, method in METHODS.items() if name not in options.without}
    print_table(["Embedding", "Clustering", *SCORES], cluster_rows(posts.table, embeddings))
    print_table(
        ["Embedding", "Newsgroups, macro-F1", "micro-F1", "Polarity, macro-F1", "micro-F1"],
        (
            [name, *neighbour_scores(posts.table, vectors), *neighbour_scores(reviews.table, METHODS[name](reviews))]
            for name, vectors in embeddings.items()
        ),
    )


if __name__ == "__main__":
    main()
