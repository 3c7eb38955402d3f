"""Terms, reach and f1 on every task: the defaults, what each part of CatE earns, and what editing seeds earns.

python -m benchmarks.quality CORPORA_FOLDER [--seeds 3] [--tasks places bbc]
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product, repeat
from pathlib import Path
from unittest.mock import patch

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.corpora import load_task, task_specs
from benchmarks.scoring import Judge
from catelab.analysis.fitting import train
from catelab.text.building import build_corpus
from catelab.text.categories.codebook import Categories
from catelab.training import passes
from catelab.training.loop import begin, iterate
from catelab.training.model import Model
from catelab.training.pretrained import encoder
from catelab.training.settings import DEFAULT_ENCODER, Settings
from catelab.training.warmup import warm_up

DEFAULTS = "+ guidance (the defaults)"
TWO_NAMES = "only the first two names"


def variants(folder: Path, name: str, seed: int) -> Iterator[tuple[str, Model, Judge]]:
    task = load_task(folder, name)
    corpus, names, judge = build_corpus(lambda: task.texts), Categories.of(task.names), Judge(task)
    pretrained = DEFAULT_ENCODER if "--pretrained" in task.flags else None
    if pretrained:
        encoder.fetch(pretrained)
    plan = Settings(seed=seed, threads=1, pretrained=pretrained).resolve(corpus.n_tokens)
    warm = warm_up(corpus, plan)

    def run(categories: Categories, guidance: float = 1.0) -> Model:
        model = begin(corpus, categories, replace(plan, guidance=guidance), warm)
        while not model.finished:
            model = iterate(model)
        return model

    yield "skip-gram", train(corpus, names, replace(plan, model="word2vec")), judge
    with patch.object(passes, "KAPPA_WEIGHT", 0.0):  # no setting offers this
        without_kappa = train(corpus, names, plan.unguided())
    yield "+ documents", without_kappa, judge
    yield "+ kappa (--guidance 0)", run(names, guidance=0.0), judge
    yield DEFAULTS, (first := run(names)), judge

    # The labels play the analyst, who knows a right term from a wrong one on the first round's lists.
    seeded = rejected = names
    for label, (right, wrong) in judge.sort_terms(first).items():
        seeded = seeded.add_seeds(label, [term for term in right if term not in seeded.seeds][:2])
        rejected = rejected.reject(label, wrong)
    yield "two more seeds", run(seeded), judge
    yield "wrong terms rejected", run(rejected), judge
    yield TWO_NAMES, run(Categories.of(task.names[:2])), judge


def measure(folder: Path, job: tuple[str, int]) -> list[dict[str, object]]:
    rows = []
    with threadpool_limits(1):
        for variant, model, judge in variants(folder, *job):
            figures = dict(zip(("terms", "reach"), judge.terms_and_reach(model), strict=True))
            figures["other"] = judge.f1_with_other(model)
            if variant != TWO_NAMES:
                by_similarity = judge.terms_and_reach(model, "similarity")
                figures |= dict(zip(("terms by similarity", "reach by similarity"), by_similarity, strict=True))
                figures["f1"] = judge.f1(model)
            rows.append({"task": job[0], "seed": job[1], "variant": variant, **figures})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--tasks", nargs="+")
    parser.add_argument("--csv", type=Path, help="also write every run's figures here")
    options = parser.parse_args()
    jobs = product(options.tasks or task_specs(options.corpora), range(options.seeds))
    with ProcessPoolExecutor() as pool:
        runs = pd.DataFrame([row for rows in pool.map(measure, repeat(options.corpora), jobs) for row in rows])
    if options.csv:
        runs.to_csv(options.csv, index=False)
    for key, rows in (("task", runs[runs.variant == DEFAULTS]), ("variant", runs)):
        print(rows.drop(columns="seed").groupby(key, sort=False).mean(numeric_only=True).round(3).to_string(), "\n")


if __name__ == "__main__":
    main()
