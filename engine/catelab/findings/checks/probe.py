"""The test of the CatE paper's Table 1: how much the word vectors know of some labels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.embedding.model import Model
from catelab.errors import InputError
from catelab.findings.checks.truth import Truth
from catelab.ingest.table import listing

FOLDS = 5
PROBE_ROWS = 10_000


@dataclass(frozen=True)
class Probe:
    rows: int
    accuracy: float
    macro_f1: float
    commonest: float  # the accuracy of always giving the most common label
    notes: tuple[str, ...]


def probe(truth: Truth, model: Model) -> Probe:
    """Cross-validated one-vs-rest logistic regression on each text's mean word vector.

    It measures what the vectors know, not the codes. The classifier is thrown away.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    corpus, notes = model.corpus, []
    single = {row: codes[0] for row, codes in truth.items() if len(codes) == 1}
    if several := len(truth) - len(single):
        notes.append(f"The test leaves out rows with several labels ({several:,}).")
    rows, codes = np.array(list(single), int), np.array(list(single.values()), object)
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(corpus.row_document[rows] >= 0))
    if len(chosen) > PROBE_ROWS:
        notes.append(f"The test uses a random {PROBE_ROWS:,} of the {len(chosen):,} labelled rows.")
    documents = corpus.row_document[rows[chosen[:PROBE_ROWS]]]
    names, classes = np.unique(codes[chosen[:PROBE_ROWS]], return_inverse=True)
    enough = np.bincount(classes[np.unique(documents, return_index=True)[1]], minlength=len(names)) >= FOLDS
    if enough.sum() < 2:
        raise InputError(f"The test needs two labels with {FOLDS} different texts each. Label more rows.")
    if not enough.all():
        notes.append(
            f"Labels with fewer than {FOLDS} different texts are left out: {listing(list(names[~enough]), 5)}."
        )
    documents, classes = documents[enough[classes]], classes[enough[classes]]
    means = [model.vectors.word[corpus.tokens[corpus.offsets[d] : corpus.offsets[d + 1]]].mean(0) for d in documents]
    classifier = make_pipeline(StandardScaler(), OneVsRestClassifier(LogisticRegression(max_iter=1000)))
    said = cross_val_predict(classifier, np.array(means), classes, cv=PredefinedSplit(folds_of(documents, classes)))
    accuracy, commonest = float(np.mean(said == classes)), float(np.bincount(classes).max() / len(classes))
    return Probe(len(classes), accuracy, float(f1_score(classes, said, average="macro")), commonest, tuple(notes))


def folds_of(documents: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Each row's fold. A class is dealt out evenly, and duplicates stay together: a twin would give the answer away."""
    _, first, twins = np.unique(documents, return_index=True, return_inverse=True)
    return (np.argsort(np.lexsort((first, classes[first]))) % FOLDS)[twins]
