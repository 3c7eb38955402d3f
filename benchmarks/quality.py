"""Lists, codes, vectors, separation and health on every task, beside word2vec and beside no guidance.

python -m benchmarks.quality CORPORA_FOLDER [--tasks places bbc] [--kept FOLDER]
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.seed_loop import Study, each_task, parse_options
from benchmarks.space import score_space
from catelab.analysis.health import check_health
from catelab.analysis.separation import measure_separation
from catelab.text.categories.codebook import Categories
from catelab.training.learning import earlier_iterations
from catelab.training.loop import train
from catelab.training.model import Model
from catelab.training.settings import Settings

DEFAULTS, HALF, RANDOM = "CatE", "every second name", "random words"
RANDOM_SETS = 10


def variants(study: Study) -> Iterator[tuple[str, Model]]:
    names = Categories.of(study.task.names)
    yield DEFAULTS, (model := study.train(names))
    for earlier in earlier_iterations(model):
        if earlier.iteration < 3:
            yield f"iteration {earlier.iteration}", earlier
    yield "--guidance 0", study.train(names, guidance=0)
    plan = Settings(model="word2vec", threads=1, pretrained=model.plan.pretrained).resolve(model.corpus.n_tokens)
    yield "word2vec", train(model.unseeded, names, plan)
    yield HALF, study.train(Categories.of(study.task.names[::2]))
    yield HALF, study.train(Categories.of(study.task.names[1::2]))

    # Content words about as common as the names.
    terms, random = model.unseeded.terms, np.random.default_rng(0)
    usual = np.median([model.bags.frequency[ids].max() for ids in model.seed_ids])
    alike = np.argsort(np.abs(np.log((model.bags.frequency[: len(terms)] + 1e-9) / usual)))[:300]
    for _ in range(RANDOM_SETS):
        yield RANDOM, study.train(Categories.of([terms[term] for term in random.choice(alike, 4, replace=False)]))


def measure(study: Study, corpora: Path) -> tuple[list[dict], list[dict]]:
    runs, signs, judge = [], [], study.judge
    for variant, model in variants(study):
        found = measure_separation(model)
        figures = {"separation": found.overall, "arbitrary": found.arbitrary, "beats them": float(found.lead == 1)}
        if variant != RANDOM:
            by_label = judge.f1_by_label(study.coded(model).codes, model.labels)
            figures |= dict(zip(("terms", "reach"), judge.terms_and_reach(model), strict=True))
            figures["code"] = np.mean(list(by_label.values()))
        if variant in (DEFAULTS, HALF):
            signs += [{"f1": by_label[label], "health": own.level} for label, own in check_health(model).items()]
        if variant not in (RANDOM, HALF):
            figures |= {"f1": judge.f1(model), **score_space(model, study.task, judge, corpora)}
        runs.append({"task": study.name, "variant": variant, **figures})
    return runs, signs


def main() -> None:
    options = parse_options(__doc__)
    results = each_task(options, measure, options.corpora)
    runs, signs = (pd.DataFrame([row for result in results.values() for row in result[at]]) for at in (0, 1))
    for key, rows in (("task", runs[runs.variant == DEFAULTS]), ("variant", runs)):
        print(rows.groupby(key, sort=False).mean(numeric_only=True).round(3).to_string(), "\n")
    print(runs.pivot_table("separation", "task", "variant", sort=False).round(2).to_string(), "\n")
    print(pd.crosstab(pd.cut(signs.f1, [-1, 0.5, 0.8, 1]), signs.health))


if __name__ == "__main__":
    main()
