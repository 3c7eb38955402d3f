"""What each part of the classifier, the ranking and guidance earns: the change in a figure when it is switched off.

    python -m benchmarks.ablation CORPORA_FOLDER [--tasks places bbc] [--kept FOLDER]

The figures are those of scoring.py, space.py and seed_loop.py, as means over the tasks. `one more` is `start` after
each category has gained one right seed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from benchmarks.seed_loop import TASKS, Study, each_task, parse_options
from benchmarks.space import score_space
from catelab.text.categories.codebook import Categories

SEEDS, CLASSIFIER, TOPICS = "training.seed_scores.", "training.classifier.", "training.topics."
RANKING, GUIDANCE = "analysis.terms.evidence.", "training.guidance."

CODING_PARTS = {
    "topics of five sizes (only 16)": {TOPICS + "SIZES": (16,)},
    "three clusterings of each (only one)": {TOPICS + "RESTARTS": 1},
    "whitening": {TOPICS + "SHRINKAGE": 1e6},
    "the score by words": {SEEDS + "MOST_LEXICAL": 0},
    "the line where seeds thin out": {SEEDS + "THINNING_SAY": 0},
    "the name's own score": {"training.learning.plain": lambda _: ""},
    "room": {SEEDS + "ROOM": 1e3},
    "the seeds' say after iteration 0": {CLASSIFIER + "SEED_SAY": 0},
    "the document vector in the ridge": {CLASSIFIER + "VECTOR_WEIGHT": 0},
    "sure documents teach more": {CLASSIFIER + "SURE": 1e-6},
    "the line's rise with Other": {CLASSIFIER + "OTHERS_LINE": 0},
}
LIST_PARTS = {
    "closeness": {RANKING + "CLOSENESS": 0},
    "purity": {RANKING + "PURITY": 0},
    "specificity": {RANKING + "SPECIFICITY": 0},
    "company": {RANKING + "COMPANY": 0, RANKING + "LEXICAL_COMPANY": 0},
    "targets by purity": {GUIDANCE + "FULL_TARGET": 0},
    "the targets' correction": {GUIDANCE + "STEPS": 0},
}


@contextmanager
def without(changes: dict[str, object]) -> Iterator[None]:
    with ExitStack() as patches:
        for name, value in changes.items():
            patches.enter_context(patch(f"catelab.{name}", value))
        yield


def coding_figures(study: Study) -> dict[str, float]:
    names = study.task.names
    first = study.code(Categories.of(names[::2]))
    return {
        "f1": study.judge.f1(study.train(Categories.of(names))),
        "start": study.f1(first),
        "few": study.f1(study.code(Categories.of(names[-2:]))),
        "one more": study.f1(study.code(study.edited(first.model, 1, reject=False))),
        "edited": study.f1(study.after_edits(first)),
    }


def list_figures(study: Study, corpora: Path) -> dict[str, float]:
    model = study.train(Categories.of(study.task.names))
    space = score_space(model, study.task, study.judge, corpora)
    terms, reach = study.judge.terms_and_reach(model)
    return {"terms": terms, "reach": reach, "near": space["near"], "cosine": space["cosine"]}


def measure(study: Study, corpora: Path) -> list[pd.DataFrame]:
    tables = []
    for parts, figures in (
        (CODING_PARTS, lambda: coding_figures(study)),
        (LIST_PARTS, lambda: list_figures(study, corpora)),
    ):
        rows = {}
        for part, changes in ({"all parts": {}} | parts).items():
            with without(changes):
                study.forget_topics()
                rows[part] = figures()
        tables.append(pd.DataFrame(rows).T)
    return tables


def main() -> None:
    options = parse_options(__doc__, TASKS)
    for tables in zip(*each_task(options, measure, options.corpora).values(), strict=True):
        means = sum(tables) / len(tables)
        means.iloc[1:] -= means.iloc[0]
        print(means.round(3).to_string(), "\n")


if __name__ == "__main__":
    main()
