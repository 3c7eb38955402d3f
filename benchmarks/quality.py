"""Lists, codes, vectors and separation on every task: what guidance earns, and what editing the seeds does.

python -m benchmarks.quality CORPORA_FOLDER [--seeds 1] [--tasks places bbc]
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product, repeat
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.corpora import Task, load_task, task_specs
from benchmarks.scoring import Judge
from benchmarks.space import score_space
from catelab.analysis.fitting import guided, train
from catelab.analysis.separation import measure_separation
from catelab.text.building import build_corpus
from catelab.text.categories.codebook import Categories
from catelab.training.choices import DEFAULT_ENCODER
from catelab.training.loop import begin, iterate
from catelab.training.model import Model
from catelab.training.pretrained import encoder
from catelab.training.settings import Settings
from catelab.training.warmup import warm_up

WORD2VEC, UNGUIDED, DEFAULTS = "word2vec", "CatE, --guidance 0", "CatE"
TWO_NAMES = "only the first two names"
NONSENSE_SETS = 5


def variants(task: Task, judge: Judge, seed: int) -> Iterator[tuple[str, Model]]:
    corpus, names = build_corpus(lambda: task.texts), Categories.of(task.names)
    pretrained = DEFAULT_ENCODER if "--pretrained" in task.flags else None
    if pretrained:
        encoder.fetch(pretrained)
    plan = Settings(seed=seed, threads=1, pretrained=pretrained).resolve(corpus.n_tokens)
    warm = warm_up(corpus, plan)
    plain = begin(corpus, names, plan, warm)
    while not plain.finished:
        plain = iterate(plain)

    def run(categories: Categories) -> Model:
        return guided(begin(corpus, categories, plan, warm, after=plain))

    yield WORD2VEC, train(corpus, names, replace(plan, model="word2vec"))
    yield UNGUIDED, plain
    yield DEFAULTS, (first := run(names))

    # The labels play the analyst, who knows a right term from a wrong one on the first round's lists.
    seeded = rejected = names
    for label, (right, wrong) in judge.sort_terms(first).items():
        seeded = seeded.add_seeds(label, [term for term in right if term not in seeded.seeds][:2])
        rejected = rejected.reject(label, wrong)
    yield "two more seeds", run(seeded)
    yield "wrong terms rejected", run(rejected)
    yield TWO_NAMES, run(Categories.of(task.names[:2]))

    # Words about as common as the names.
    frequency, random = plain.bags.frequency[: len(corpus.terms)], np.random.default_rng(seed)
    usual = np.median([plain.bags.frequency[ids].max() for ids in plain.seed_ids])
    alike = [corpus.terms[term] for term in np.argsort(np.abs(np.log((frequency + 1) / usual)))[:300]]
    for _ in range(NONSENSE_SETS):
        yield "random words", run(Categories.of(random.choice(alike, 4, replace=False).tolist()))


def measure(folder: Path, job: tuple[str, int]) -> list[dict[str, object]]:
    task, rows = load_task(folder, job[0]), []
    judge = Judge(task)
    with threadpool_limits(1):
        for variant, model in variants(task, judge, job[1]):
            found = measure_separation(model)
            figures = {"separation": found.overall, "arbitrary": found.arbitrary, "beats them": float(found.lead == 1)}
            if set(model.labels) <= set(task.names):
                figures |= dict(zip(("terms", "reach"), judge.terms_and_reach(model), strict=True))
                figures["code"] = judge.f1_with_other(model)
            if set(model.labels) == set(task.names):
                figures |= {"f1": judge.f1(model), **score_space(model, task, judge, folder)}
            rows.append({"task": job[0], "seed": job[1], "variant": variant, **figures})
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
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
