"""How far the codes can be trusted, judged against a label column or a sample that the user coded blind.

Nothing here feeds a model: labels are only ever compared with codes that were made without them.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from catelab.analysis.coding.codes import STRICTNESS, Coding, code_rows
from catelab.analysis.coding.dates import distinct_cells
from catelab.errors import InputError
from catelab.text.categories.codebook import OTHER, Categories, plain
from catelab.text.corpus import RowStatus
from catelab.text.stemming import stem_key
from catelab.text.table import Table, listing
from catelab.training.bags import count_terms
from catelab.training.model import Model
from catelab.training.vectors import flatten

SEED_COUNTING = "Counting the seeds"
MOST_VALUES = 500
FOLDS = 5
PROBE_ROWS = 10_000
FEW_EXAMPLES = 10
_DRAWS = 1000


@dataclass(frozen=True, eq=False)
class Truth:
    """The right code for some rows."""

    rows: np.ndarray
    codes: np.ndarray


class Estimate(NamedTuple):
    """A figure from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float


class CategoryScore(NamedTuple):
    """A figure is None where there is nothing to divide by."""

    label: str
    rows: int  # that truly belong to it
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None


@dataclass(frozen=True, eq=False)
class Score:
    name: str
    categories: tuple[CategoryScore, ...]  # then Other
    confusion: np.ndarray  # true code by given code, in the order of `categories`
    accuracy: Estimate | None
    macro_f1: Estimate | None  # over the user's categories that truly occur, and so without Other


@dataclass(frozen=True)
class Check:
    rows: int
    scores: tuple[Score, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Probe:
    rows: int
    accuracy: float
    macro_f1: float
    commonest: float  # the accuracy of always giving the most common label
    notes: tuple[str, ...]


def propose_mapping(table: Table, column: str, categories: Categories) -> dict[str, str | None]:
    """Each of a column's values, most common first, with the one category whose label or seed it holds, or None."""
    cells, positions = distinct_cells(table, column)
    values = dict.fromkeys(
        filter(None, (cells[at].strip() for at in np.argsort(-np.bincount(positions), kind="stable")))
    )
    if len(values) > MOST_VALUES:
        raise InputError(f'"{column}" has {len(values):,} values, too many to be labels. Choose another column.')
    names = [(label, label) for label in (*categories.labels, OTHER)]
    names += [(seed, category.label) for category in categories for seed in category.seeds]
    exact = {plain(name): label for name, label in reversed(names)}
    stems = {stem_key(plain(name)): label for name, label in reversed(names)}

    def match(value: str) -> str | None:
        by_word = {stems.get(stem_key(word)) for word in re.findall(r"[^\W_]+", value)} - {None}
        return exact.get(value) or stems.get(stem_key(value)) or (by_word.pop() if len(by_word) == 1 else None)

    return {value: match(plain(value)) for value in values}


def truth_from_column(
    table: Table, column: str, mapping: Mapping[str, str | None] | None = None, unmapped_is_other: bool = True
) -> Truth:
    """Empty cells are left out. Without a mapping the values stand as they are, which suits `probe`."""
    cells, positions = distinct_cells(table, column)
    values, rest = [cell.strip() for cell in cells], OTHER if unmapped_is_other else ""
    if mapping is not None:
        values = [value and (mapping.get(value) or rest) for value in values]
    codes = np.array(values, object)[positions]
    return Truth(np.flatnonzero(codes != ""), codes[codes != ""])


def blind_sample(coding: Coding, size: int, seed: int = 0) -> list[int]:
    """Random rows for the user to code. A larger sample starts with the smaller one, whatever the model says."""
    order = np.random.default_rng(seed).permutation(len(coding.status))
    return order[(_answered(coding) & (coding.corrected == ""))[order]][: max(size, 0)].tolist()


def truth_from_answers(answers: Mapping[int, str]) -> Truth:
    """`answers` gives a label, or Other, for rows of a `blind_sample`."""
    return Truth(np.array(list(answers), int), np.array(list(answers.values()), object))


def count_seeds(model: Model) -> np.ndarray:
    """The code that a keyword search gives each row: the most seeds win, a tie goes to rarer seeds, none is Other."""
    corpus, seeds = model.corpus, flatten(model.seed_ids)
    owners = np.repeat(np.arange(len(model.labels)), list(map(len, model.seed_ids)))
    votes = np.zeros((len(corpus.terms), len(model.labels)))
    votes[seeds, owners] = 1 + 1e-6 / (1 + corpus.counts[seeds])
    totals = count_terms(corpus.tokens, corpus.offsets, votes.sum(axis=1) > 0) @ sparse.csr_array(votes)
    best = np.where(np.diff(totals.indptr) > 0, totals.argmax(axis=1), -1)
    return np.array([*model.labels, OTHER], object)[np.append(best, -1)[corpus.row_document]]


def check_codes(
    truth: Truth, model: Model, coding: Coding, strictness: float = STRICTNESS, second: Model | None = None
) -> Check:
    """Score `coding`, of the model's own text, beside a second model's and counting the seeds, on the same rows."""
    n_rows, labels = len(model.corpus.row_document), [*coding.labels, OTHER]
    if len(coding.status) != n_rows or truth.rows.max(initial=0) >= n_rows:
        raise InputError("The labels or codes are for another text than the model's. Check on the training text.")
    name = model.plan.method.title
    given = {name: coding.categories(strictness)}
    if second:
        if second.corpus.digest != model.corpus.digest or set(second.labels) != set(model.labels):
            raise InputError("The second model has another text or other categories. Train it again with these.")
        corrections = {int(row): coding.corrected[row] for row in np.flatnonzero(coding.corrected != "")}
        rival = second.plan.method.title + (" (second run)" if second.plan.model == model.plan.model else "")
        given[rival] = code_rows(second, corrections=corrections).categories(strictness)
    given[SEED_COUNTING] = count_seeds(model)

    kept, notes = np.ones(len(truth.rows), bool), []
    for why, unfit in (
        ("blanks and non-answers", ~_answered(coding)[truth.rows]),
        ("rows that you corrected, which the model was told", coding.corrected[truth.rows] != ""),
        ("rows labelled with a category that no longer exists", _positions(truth.codes, labels) < 0),
    ):
        if count := np.count_nonzero(kept & unfit):
            notes.append(f"The check leaves out {why} ({count:,}).")
        kept &= ~unfit
    if not kept.any():
        raise InputError("No labelled row is left to check. Match a label to a category, or code some more rows.")
    scores = [score_codes(who, labels, truth.codes[kept], codes[truth.rows[kept]]) for who, codes in given.items()]
    *categories, other = scores[0].categories
    if absent := [own.label for own in categories if not own.rows]:
        notes.append(f"No checked row belongs to {listing(absent, 5)}, so macro-F1 is the mean of the rest.")
    if few := [own.label for own in categories if 0 < own.rows < FEW_EXAMPLES]:
        notes.append(f"Fewer than {FEW_EXAMPLES} checked rows belong to {listing(few, 5)}. More would tell you more.")
    if not other.rows and scores[0].confusion[:, -1].any():
        notes.append("No checked row is labelled Other, so every Other is a miss. A lower strictness gives fewer.")
    return Check(int(kept.sum()), tuple(scores), tuple(notes))


def score_codes(name: str, labels: list[str], true: np.ndarray, given: np.ndarray) -> Score:
    """`labels` ends with Other, and holds every code."""
    confusion = np.zeros((len(labels), len(labels)), int)
    np.add.at(confusion, (_positions(true, labels), _positions(given, labels)), 1)
    sums = zip(labels, confusion.diagonal().tolist(), confusion.sum(1).tolist(), confusion.sum(0).tolist(), strict=True)
    categories = tuple(
        CategoryScore(label, actual, _wilson(hits, said), _wilson(hits, actual), _f1(hits, actual + said - hits))
        for label, hits, actual, said in sums
    )
    return Score(name, categories, confusion, _wilson(int(confusion.trace()), len(true)), _macro_f1(confusion))


def probe(truth: Truth, model: Model) -> Probe:
    """The paper's Table 1 test: cross-validated one-vs-rest logistic regression on each text's mean word vector.

    It measures what the vectors know, not the codes. The classifier is thrown away.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score
    from sklearn.model_selection import PredefinedSplit, cross_val_predict
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    corpus, notes = model.corpus, []
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(corpus.row_document[truth.rows] >= 0))
    if len(chosen) > PROBE_ROWS:
        notes.append(f"The test uses a random {PROBE_ROWS:,} of the {len(chosen):,} labelled rows.")
    documents = corpus.row_document[truth.rows[chosen[:PROBE_ROWS]]]
    names, classes = np.unique(truth.codes[chosen[:PROBE_ROWS]], return_inverse=True)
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


def _answered(coding: Coding) -> np.ndarray:
    return (coding.status != RowStatus.BLANK) & (coding.status != RowStatus.NON_ANSWER)


def _positions(codes: np.ndarray, labels: list[str]) -> np.ndarray:
    index = {label: at for at, label in enumerate(labels)}
    return np.array([index.get(code, -1) for code in codes], int)


def _wilson(hits: int, trials: int) -> Estimate | None:
    from scipy.stats import binomtest

    if not trials:
        return None
    return Estimate(hits / trials, *map(float, binomtest(hits, trials, hits / trials).proportion_ci(method="wilson")))


def _f1(hits: int, involved: int) -> Estimate | None:
    """F1 is 2J / (1 + J), and J, the hits among the rows that either side put here, is a plain proportion."""
    jaccard = _wilson(hits, involved)
    return jaccard and Estimate(*(2 * j / (1 + j) for j in jaccard))


def _macro_f1(confusion: np.ndarray) -> Estimate | None:
    """A Bayesian bootstrap. Half a hit and half a miss in each category keep a small perfect sample from certainty."""
    present = np.flatnonzero(confusion.sum(axis=1)[:-1])
    if not len(present):
        return None
    true, given = np.nonzero(confusion)
    counts, random = confusion[true, given], np.random.default_rng(0)
    hits = (true[:, None] == present) & (given[:, None] == present)
    misses = (true[:, None] == present) ^ (given[:, None] == present)

    def macro(weights: np.ndarray, prior: np.ndarray) -> np.ndarray:
        right, wrong = 2 * (weights @ hits + prior[0]), weights @ misses + prior[1]
        return np.mean(right / (right + wrong), axis=-1)

    value = float(macro(counts, np.zeros(2)))
    draws = macro(random.gamma(counts, size=(_DRAWS, len(counts))), random.gamma(0.5, size=(2, _DRAWS, len(present))))
    low, high = np.quantile(draws, [0.025, 0.975]).tolist()
    return Estimate(value, min(low, value), max(high, value))
