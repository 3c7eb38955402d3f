"""Do an analyst's right edits pay? Each task's text is trained once, and its labels play the analyst.

    python -m benchmarks.seed_loop CORPORA_FOLDER [--tasks places bbc] [--kept FOLDER]

Every second category is named, and the other labels are right as Other. The figures are `code` (scoring.py):

start     From the names alone. `few` is the same with only the task's last two names.
edited    After two rounds in which each list's first three right terms become seeds, and its wrong ones are rejected.
seeded    After one round of seeds without rejections.
spill     The rows that one more seed moves between two other codes, as a share of what the other categories held.
lost      The rows that the same seed costs its category, as a share of those that it rightly had.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from benchmarks.corpora import load_task, task_specs
from benchmarks.prepared import Prepared, on_each_core, option_parser
from benchmarks.scoring import Judge
from benchmarks.subjects import all_subjects
from catelab.codebook.categories import Categories
from catelab.coder.coding import code_rows
from catelab.coder.learning import guided
from catelab.embedding.model import Model

TASKS = ["bbc", "agnews", "sports", "topics", "places", "cuisines", "newsgroups", "german", "chinese"]
ROUNDS, NEW_SEEDS, SINGLE_EDITS = 2, 3, 3

T = TypeVar("T")


class Result(NamedTuple):
    model: Model
    codes: np.ndarray


class Study:
    def __init__(self, options: argparse.Namespace, name: str) -> None:
        self.name, self.task = name, load_task(options.corpora, name)
        self.judge, self._prepared = Judge(self.task), Prepared(all_subjects(options.corpora)[name].source, options)

    def train(self, categories: Categories, **settings: float) -> Model:
        return guided(self._prepared.model(categories, **settings))

    def code(self, categories: Categories) -> Result:
        return self.coded(self.train(categories))

    def coded(self, model: Model) -> Result:
        return Result(model, code_rows(model).categories())

    def f1(self, result: Result) -> float:
        return float(np.mean(list(self.judge.f1_by_label(result.codes, result.model.labels).values())))

    def edited(self, model: Model, seeds: int, reject: bool, only: str | None = None) -> Categories:
        """The first right terms of each list become seeds, and the wrong ones are rejected."""
        categories = model.categories
        for label, (right, wrong) in self.judge.sort_terms(model).items():
            if only in (None, label):
                categories = categories.add_seeds(label, right[:seeds]).reject(label, wrong * reject)
        return categories

    def after_edits(self, result: Result) -> Result:
        for _ in range(ROUNDS):
            result = self.code(self.edited(result.model, NEW_SEEDS, reject=True))
        return result

    def edit_loop(self) -> dict[str, float]:
        """With every second name, as a real codebook leaves much of a text unnamed."""
        first = self.code(Categories.of(self.task.names[::2]))
        last = self.after_edits(first)
        singles = [self._one_more(first, label) for label in first.model.labels[:SINGLE_EDITS]]
        return {
            "start": self.f1(first),
            "few": self.f1(self.code(Categories.of(self.task.names[-2:]))),
            "edited": self.f1(last),
            "seeded": self.f1(self.code(self.edited(first.model, NEW_SEEDS, reject=False))),
            "first terms": self.judge.terms_and_reach(first.model)[0],
            "last terms": self.judge.terms_and_reach(last.model)[0],
            **dict(zip(("spill", "lost"), np.mean(singles, axis=0), strict=True)),
        }

    def _one_more(self, before: Result, label: str) -> tuple[float, float]:
        after = self.code(self.edited(before.model, 1, reject=False, only=label)).codes
        moved = (before.codes != after) & (before.codes != label) & (after != label)
        held, right = np.isin(before.codes, before.model.labels), (before.codes == label) & (self.task.labels == label)
        return moved.sum() / max(1, np.sum(held & (before.codes != label))), np.mean(after[right] != label)


def each_task(options: argparse.Namespace, measure: Callable[..., T], *more: Any) -> dict[str, T]:
    """`measure(study, *more)` by task."""
    names = options.tasks or list(task_specs(options.corpora))
    return dict(zip(names, on_each_core(partial(_measured, options, measure, more), names), strict=True))


def _measured(options: argparse.Namespace, measure: Callable[..., T], more: tuple, name: str) -> T:
    return measure(Study(options, name), *more)


def main() -> None:
    parser = option_parser(__doc__)
    parser.set_defaults(tasks=TASKS)
    figures = pd.DataFrame(each_task(parser.parse_args(), Study.edit_loop)).T
    figures.loc["mean"] = figures.mean()
    print(figures.round(3).to_string())


if __name__ == "__main__":
    main()
