"""Lists, codes, vectors and separation on every task, beside word2vec.

python -m benchmarks.quality CORPORA_FOLDER [--tasks places bbc] [--kept FOLDER]
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.prepared import option_parser
from benchmarks.seed_loop import Study, each_task
from benchmarks.space import score_space
from catelab.codebook.categories import Categories
from catelab.coder.learning import earlier_iterations, train
from catelab.embedding.model import Model
from catelab.embedding.settings import Settings
from catelab.findings.separation import measure_separation

DEFAULTS = "CatE"


def variants(study: Study) -> Iterator[tuple[str, Model]]:
    names = Categories.of(study.task.names)
    yield DEFAULTS, (model := study.train(names))
    for earlier in earlier_iterations(model):
        if earlier.iteration in (0, 2):
            yield f"iteration {earlier.iteration}", earlier
    plan = Settings(model="word2vec", threads=1, pretrained=model.plan.pretrained).resolve(model.corpus.n_tokens)
    yield "word2vec", train(model.unseeded, names, plan, study.task.texts)


def measure(study: Study, corpora: Path) -> list[dict]:
    runs, judge = [], study.judge
    for variant, model in variants(study):
        figures = dict(zip(("terms", "reach"), judge.terms_and_reach(model), strict=True))
        figures |= {"f1": judge.f1(model), "code": study.f1(study.coded(model))}
        figures |= {"separation": measure_separation(model).overall, **score_space(model, study.task, judge, corpora)}
        runs.append({"task": study.name, "variant": variant, **figures})
    return runs


def main() -> None:
    options = option_parser(__doc__).parse_args()
    runs = pd.DataFrame([row for rows in each_task(options, measure, options.corpora).values() for row in rows])
    for key, rows in (("task", runs[runs.variant == DEFAULTS]), ("variant", runs)):
        print(rows.groupby(key, sort=False).mean(numeric_only=True).round(3).to_string(), "\n")


if __name__ == "__main__":
    main()
