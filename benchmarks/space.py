"""Four figures for the word vectors alone. A category is its name's vector; neither ranking nor coder takes part.

near     `terms` (scoring.py) of the ten nearest words to each name by cosine.
cosine   Macro-F1 of giving each document, as the TF-IDF mean of its words, to the nearest name.
few      Macro-F1 of the nearest centroid of five labelled documents a category, over ten draws.
general  Spearman's correlation of cosines with the ratings of the MEN word pairs, where the text has 100 of them.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.metrics import f1_score

from benchmarks.corpora import Task
from benchmarks.scoring import Judge
from catelab.embedding.model import Model
from catelab.embedding.vectors import unit

SHOTS, DRAWS, FEWEST_PAIRS = 5, 10, 100


def score_space(model: Model, task: Task, judge: Judge, folder: Path) -> dict[str, float]:
    rows = np.flatnonzero(task.labels.notna() & (model.corpus.row_document >= 0))
    truth = task.labels[rows].map(model.labels.index).to_numpy(int)
    documents = unit(model.bags.means(model.corpus, model.unit_words))[model.corpus.row_document[rows]]
    return {
        "near": judge.terms_and_reach(model, "similarity")[0],
        "cosine": _nearest_f1(documents, model.category_vectors, truth),
        "few": _from_few(unit(documents - documents.mean(axis=0)), truth),
        "general": _general_similarity(model, folder),
    }


def _nearest_f1(documents: np.ndarray, centres: np.ndarray, truth: np.ndarray) -> float:
    return float(f1_score(truth, np.argmax(documents @ unit(centres).T, axis=1), average="macro"))


def _from_few(documents: np.ndarray, truth: np.ndarray) -> float:
    random, groups = np.random.default_rng(0), [documents[truth == category] for category in np.unique(truth)]
    draws = (np.array([random.choice(group, SHOTS).sum(axis=0) for group in groups]) for _ in range(DRAWS))
    return float(np.mean([_nearest_f1(documents, centres, truth) for centres in draws]))


def _general_similarity(model: Model, folder: Path) -> float:
    path = folder / "wordsim" / "men.tsv"
    index, words = model.corpus.index, model.unit_words
    pairs = pd.read_csv(path, sep="\t", header=None, keep_default_na=False).itertuples(index=False)
    known = [(words[index[a]] @ words[index[b]], rating) for a, b, rating in pairs if a in index and b in index]
    return float(spearmanr(known).statistic) if len(known) >= FEWEST_PAIRS else np.nan
