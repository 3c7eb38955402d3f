"""What do a few answers earn, and can the signs that rest on them be believed?

    python -m benchmarks.answers CORPORA_FOLDER [--tasks goods bbc] [--kept FOLDER]

The labels of subjects.py answer the coder's questions, five a round for each category. Macro-F1 leaves out the rows
that were asked about. Those are the close calls and much of a rare category, so `untaught` scores the coder without
answers on the same rows. A sign is held against the category's true precision. It counts fully labelled tasks.
"""

from __future__ import annotations

import argparse
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.prepared import Prepared, on_each_core, option_parser
from benchmarks.subjects import all_subjects
from catelab.codebook.categories import Categories
from catelab.coder.coder import Coder, coder_of, with_answers
from catelab.coder.questions import questions
from catelab.findings.signs import signs_of

ROUNDS, QUESTIONS, MOST_NAMES = 4, 5, 12


def measure(options: argparse.Namespace, task: str) -> list[dict]:
    subjects = all_subjects(options.corpora)[task]
    prepared, names = Prepared(subjects.source, options), list(subjects.names)
    truth, known = subjects.truth(prepared.table)
    if not known.all():
        return []
    chosen = names if subjects.reach == "words" and len(names) <= MOST_NAMES else names[::2][:MOST_NAMES]
    model, found = prepared.model(Categories.of(chosen)), []
    truth = truth[[names.index(label) for label in model.labels]]
    rows = np.flatnonzero(np.isin(model.corpus.row_document, model.bags.documents))
    places = np.searchsorted(model.bags.documents, model.corpus.row_document[rows])
    untaught = coder_of(model)

    def f1_of(coder: Coder, at: int, rest: np.ndarray) -> float:
        coded = (coder.margins[at] > 0 if subjects.has_several else coder.codes == at)[places[rest]]
        true = truth[at, rows[rest]]
        return 2 * (coded & true).sum() / max(coded.sum() + true.sum(), 1)

    for done in range(ROUNDS + 1):
        coder, signs = coder_of(model), signs_of(model)
        rest = ~np.isin(rows, [row for said in model.answers.values() for row in said])
        for at, label in enumerate(model.labels):
            every, true = coder.margins[at, places[rest]] > 0, truth[at, rows[rest]]
            precision = true[every].sum() / max(every.sum(), 1)
            estimate, low, high = signs[label].precision or [np.nan] * 3
            found.append(
                {
                    "task": task,
                    "answers": done * QUESTIONS,
                    "f1": f1_of(coder, at, rest),
                    "untaught": f1_of(untaught, at, rest),
                    "precision": precision,
                    "sign": signs[label].level,
                }
                | {"error": abs(estimate - precision), "in range": float(low - 0.05 <= precision <= high + 0.05)}
            )
        asked = {label: questions(model, label, QUESTIONS) for label in model.labels}
        more = {label: {row: bool(truth[at, row]) for row in asked[label]} for at, label in enumerate(model.labels)}
        model = with_answers(model, {label: {**model.answers.get(label, {}), **more[label]} for label in model.labels})
    return found


def main() -> None:
    options = option_parser(__doc__).parse_args()
    tasks = options.tasks or all_subjects(options.corpora)
    results = pd.DataFrame([row for rows in on_each_core(partial(measure, options), tasks) for row in rows])
    f1 = results.pivot_table(["f1", "untaught"], "task", "answers", sort=False)
    f1.loc["mean"] = f1.mean()
    answered = results[results.answers > 0]
    print(f1.round(3).to_string(), answered.groupby("answers")[["error", "in range"]].mean().round(2), sep="\n\n")
    print(pd.crosstab([pd.cut(answered.precision, [-1, 0.4999, 0.7, 1]), answered.answers], answered.sign))


if __name__ == "__main__":
    main()
