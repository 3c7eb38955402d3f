"""How well is short feedback coded from names, from random labels, and from the queue's?

    python -m benchmarks.feedback FOLDER [TASK ...] [--pretrained] [--projects FOLDER] [--draws N]

FOLDER holds feedback.json and its Parquet files. Each task is trained once, from its names. Its true labels then
stand in for the analyst; the queue is asked again after ten rows, or a quarter more.
Figures are on the rows that were not labelled. `few names` trains again with every second name, and at most eight.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from benchmarks.feedback_sets import feedback_sets, parse_options
from catelab.analysis.coding.codes import Coding, code_rows
from catelab.analysis.coding.labels import Codes
from catelab.analysis.coding.meaning import fit_meaning
from catelab.analysis.coding.outline import membership_of
from catelab.project.project import Project
from catelab.text.categories.codebook import Categories
from catelab.training.learning import guided
from catelab.training.loop import begin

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


def with_few_names(project: Project, right: list[Codes]) -> dict[str, float]:
    round = project.rounds.result()
    full, read = project.rounds.model(round), project.codings.meaning(round)
    labels = full.categories.labels[1 :: max(2, len(full.labels) // 8 + 1)]
    warm = project.contents.warm_up(round.warm_up)
    model = guided(begin(full.unseeded, Categories.of(labels), full.plan, warm, after=full))
    coding = code_rows(model, meaning=read and fit_meaning(model, read.passages))
    return figures(coding, np.array([[label in own for label in labels] for own in right]))


def main() -> None:
    options = parse_options(__doc__, draws=3)
    for name, project, right, taught in feedback_sets(options):
        round = project.rounds.result()
        model, meaning = project.rounds.model(round), project.codings.meaning(round)

        def teach(rows: list[int], right: list[Codes] = right, model=model, meaning=meaning) -> Coding:
            return code_rows(model, corrections={row: right[row] for row in rows}, meaning=meaning)

        results = compare(teach, membership_of(right, model.categories.labels), [20, 100, taught], options.draws)
        results.loc[("few names", 0), :] = with_few_names(project, right)
        print(name, results.round(3).to_string(), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
