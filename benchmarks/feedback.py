"""How well is short feedback coded from names, from random labels, and from the queue's?

    python -m benchmarks.feedback CORPORA_FOLDER [--tasks banking] [--kept FOLDER]

Each task of feedback.json is trained once, from its names and with the default encoder. Its true labels then
stand in for the analyst; the queue is asked again after ten rows, or a quarter more.
Figures are on the rows that were not labelled. `few names` trains again with every second name, and at most eight.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from functools import partial
from itertools import compress

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.prepared import Prepared, on_each_core, option_parser
from benchmarks.subjects import all_subjects
from catelab.codebook.categories import Categories
from catelab.coder.coding import Coding, code_rows
from catelab.coder.labels import Told, as_codes

BATCH = 10
BINS = 10
DRAWS = 3

Teach = Callable[[list[int]], Coding]


def figures(coding: Coding, truth: np.ndarray) -> dict[str, float]:
    rest = ~coding.is_corrected
    true, coded, chances = truth[rest], coding.membership()[rest], np.nan_to_num(coding.probabilities[rest])
    bins = np.minimum(chances * BINS, BINS - 1).astype(int).ravel()
    return {
        "macro F1": f1_score(true, coded, average="macro", zero_division=0),
        "share error": np.abs(coded.sum(axis=0) - true.sum(axis=0)).sum() / true.sum(),
        "micro F1": f1_score(true, coded, average="micro"),
        "calibration error": np.abs(np.bincount(bins, (chances - true).ravel())).sum() / true.size,
    }


def compare(teach: Teach, truth: np.ndarray, sizes: list[int], draws: int) -> pd.DataFrame:
    coding, queued = teach([]), []
    results = {("names", 0): figures(coding, truth)}
    for size in sizes:
        samples = (np.random.default_rng(seed).permutation(len(truth))[:size].tolist() for seed in range(draws))
        results["random", size] = pd.DataFrame(figures(teach(rows), truth) for rows in samples).mean().to_dict()
        while len(queued) < size:
            queued += coding.queue(max(BATCH, len(queued) // 4))[: size - len(queued)]
            coding = teach(queued)
        results["queue", size] = figures(coding, truth)
    return pd.DataFrame(results).T


def measure(options: argparse.Namespace, taught: dict[str, int], name: str) -> str:
    subjects = all_subjects(options.corpora)[f"{name}, pretrained"]
    prepared, names = Prepared(subjects.source, options), list(subjects.names)
    truth, model = subjects.truth(prepared.table)[0].T, prepared.model(Categories.of(names))

    def teach(rows: list[int]) -> Coding:
        return code_rows(model, Told.of({row: as_codes(compress(names, truth[row])) for row in rows}, names))

    results = compare(teach, truth, [20, 100, taught[name]], DRAWS)
    few = slice(1, None, max(2, len(names) // 8 + 1))
    results.loc[("few names", 0), :] = figures(code_rows(prepared.model(Categories.of(names[few]))), truth[:, few])
    return f"{name}\n{results.round(3).to_string()}\n"


def main() -> None:
    options = option_parser(__doc__).parse_args()
    specs = json.loads((options.corpora / "feedback.json").read_text(encoding="utf-8"))
    taught = {name: spec["taught"] for name, spec in specs.items()}
    print(*on_each_core(partial(measure, options, taught), options.tasks or specs), sep="\n")


if __name__ == "__main__":
    main()
