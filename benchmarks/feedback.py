"""How well is short feedback coded from names, from random labels, and from the queue's?

    python -m benchmarks.feedback FOLDER [TASK ...] [--pretrained] [--projects FOLDER] [--draws N]

FOLDER holds feedback.json and its Parquet files. Each task is trained once, from its names. Its true labels then
stand in for the analyst; the queue is asked again after ten rows, or a quarter more.
Figures are on the rows that were not labelled.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.corpora import load_corpus
from benchmarks.shares import trained
from catelab.analysis.coding.codes import Coding, code_rows
from catelab.analysis.coding.labels import Codes, as_codes
from catelab.analysis.coding.outline import membership_of

BATCH = 10
BINS = 10

Teach = Callable[[list[int]], Coding]


def figures(coding: Coding, truth: np.ndarray) -> dict[str, float]:
    rest = coding.corrected == ""
    true, coded, chances = truth[rest], coding.membership()[rest], np.nan_to_num(coding.probabilities[rest])
    bins = np.minimum(chances * BINS, BINS - 1).astype(int).ravel()
    return {
        "macro F1": f1_score(true, coded, average="macro", zero_division=0),
        "share error": np.abs(coded.sum(axis=0) - true.sum(axis=0)).sum() / true.sum(),
        "micro F1": f1_score(true, coded, average="micro"),
        "its estimate": coding.accuracy.value if coding.accuracy else np.nan,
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("task", nargs="*")
    parser.add_argument("--pretrained", action="store_true")
    parser.add_argument("--projects", type=Path, help="keep the trained projects here, and reuse them")
    parser.add_argument("--draws", type=int, default=3, help="of the random rows")
    options = parser.parse_args()
    specs = json.loads((options.folder / "feedback.json").read_text(encoding="utf-8"))
    with TemporaryDirectory() as scratch:
        for name in options.task or specs:
            spec, folder = specs[name], (options.projects or Path(scratch)) / name
            table = load_corpus(options.folder, spec["corpus"]).sample(frac=1, random_state=0)
            right = [as_codes(filter(None, map(spec["names"].get, labels))) for labels in table["labels"]]
            names = list(dict.fromkeys(spec["names"].values()))
            project = trained(folder, table["text"].tolist(), names, ["--pretrained"] * options.pretrained)
            round = project.rounds.result()
            model, meaning = project.rounds.model(round), project.codings.meaning(round)

            def teach(rows: list[int], right: list[Codes] = right, model=model, meaning=meaning) -> Coding:
                return code_rows(model, corrections={row: right[row] for row in rows}, meaning=meaning)

            results = compare(teach, membership_of(right, names), [20, 100, spec["taught"]], options.draws)
            print(name, results.round(3).to_string(), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
