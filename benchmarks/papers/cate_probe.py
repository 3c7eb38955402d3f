"""CatE's Table 1: accuracy of one-vs-rest logistic regression on mean word vectors, over five folds."""

from __future__ import annotations

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.papers import bert, poincare
from benchmarks.papers.common import mean_vectors, parser, print_table
from benchmarks.papers.studies import TASKS, CategoryStudy

WORDS = {
    "word2vec, gensim": lambda study: study.peers.word2vec(),
    "word2vec, ours": lambda study: study.ours("word2vec").vectors.word,
    "GloVe": lambda study: study.peers.glove(),
    "Poincaré GloVe": lambda study: poincare.tangent(study.peers.poincare_glove()),
    "fastText": lambda study: study.peers.fasttext(),
    "BERT": lambda study: study.peers.bert(),
    "CatE, guidance 0": lambda study: study.ours(guidance=0).vectors.word,
    "CatE": lambda study: study.ours().vectors.word,
}
METHODS = (*WORDS, "MiniLM, in context")


def features(study: CategoryStudy, method: str) -> np.ndarray:
    if method in WORDS:
        return mean_vectors(study.corpus, WORDS[method](study))[study.documents]
    return bert.encode(bert.MINILM, study.texts, study.peers.cache)


def accuracy(study: CategoryStudy, documents: np.ndarray) -> float:
    # Scaled, or the penalty would favour whichever method has the longest vectors.
    probe = make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression(max_iter=1000)))
    return float(cross_val_score(probe, documents, study.labels).mean())


def main() -> None:
    options = parser(__doc__, [*TASKS, *METHODS]).parse_args()
    tasks, methods = ([name for name in names if name not in options.without] for names in (TASKS, METHODS))
    studies = [CategoryStudy(options.corpora, task, options.cache) for task in tasks]
    print_table(
        ["Model", *(f"{task} ({len(study.labels):,})" for task, study in zip(tasks, studies, strict=True))],
        ([name, *(accuracy(study, features(study, name)) for study in studies)] for name in methods),
    )


if __name__ == "__main__":
    main()
