"""Do an analyst's right edits pay? Each task's text is trained once, and its labels play the analyst.

    python -m benchmarks.seed_loop CORPORA_FOLDER [--tasks places bbc] [--kept FOLDER]

Every second category is named, and the other labels are right as Other. The figures are `code` (scoring.py):

start     From the names alone. `few` is the same with only the task's last two names.
edited    After two rounds in which each list's first three right terms become seeds, and its wrong ones are rejected.
seeded    After one round of seeds without rejections.
answered  After up to five of the workbench's questions, answered as most documents with their words are labelled.
spill     The rows that one more seed moves between two other codes, as a share of what the other categories held.
"""

from __future__ import annotations

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.corpora import load_task, task_specs
from benchmarks.scoring import Judge
from catelab.analysis.coding.codes import code_rows
from catelab.analysis.questions import open_topics
from catelab.text.building import build_corpus
from catelab.text.categories.codebook import Categories
from catelab.text.corpus import Corpus
from catelab.training.choices import DEFAULT_ENCODER
from catelab.training.learning import guided
from catelab.training.loop import begin, train
from catelab.training.model import Model
from catelab.training.pretrained import encoder
from catelab.training.settings import Settings
from catelab.training.vectors import Vectors
from catelab.training.warmup import WarmUp

TASKS = ["bbc", "agnews", "sports", "topics", "places", "cuisines", "newsgroups", "german", "chinese"]
ROUNDS, NEW_SEEDS, SINGLE_EDITS, QUESTIONS = 2, 3, 3, 5

T = TypeVar("T")


class Result(NamedTuple):
    model: Model
    codes: np.ndarray


class Study:
    def __init__(self, corpora: Path, name: str, kept: Path) -> None:
        """`kept` is a folder for the prepared text and the vectors, which no seed changes."""
        self.name, self.task, folder = name, load_task(corpora, name), kept / name
        self.judge, names = Judge(self.task), Categories.of(self.task.names)
        pretrained = DEFAULT_ENCODER if "--pretrained" in self.task.flags else None
        if not (folder / "final").exists():
            build_corpus(lambda: self.task.texts).save(folder / "corpus")
        corpus = Corpus.load(folder / "corpus")
        plan = Settings(threads=1, pretrained=pretrained).resolve(corpus.n_tokens)
        if pretrained:
            encoder.fetch(pretrained)
        if not (folder / "final").exists():
            train(corpus, names, plan).trained.save(folder / "final")
        self._warm = WarmUp(Vectors.load(folder / "final"), np.ones((len(corpus.terms), 1)))
        self._last = replace(begin(corpus, names, plan, self._warm), iteration=plan.iterations)

    def forget_topics(self) -> None:
        self._last = replace(self._last, topics=None)

    def train(self, categories: Categories, **settings: float) -> Model:
        last = self._last
        model = guided(begin(last.unseeded, categories, replace(last.plan, **settings), self._warm, after=last))
        self._last = replace(last, topics=model.topics)
        return model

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
        return {
            "start": self.f1(first),
            "few": self.f1(self.code(Categories.of(self.task.names[-2:]))),
            "edited": self.f1(last),
            "seeded": self.f1(self.code(self.edited(first.model, NEW_SEEDS, reject=False))),
            "answered": self.f1(self._answered(first)),
            "first terms": self.judge.terms_and_reach(first.model)[0],
            "last terms": self.judge.terms_and_reach(last.model)[0],
            "spill": float(np.mean([self._spill(first, label) for label in first.model.labels[:SINGLE_EDITS]])),
        }

    def _answered(self, result: Result) -> Result:
        model = result.model
        for _ in range(QUESTIONS):
            for asked in open_topics(model)[0][:1]:
                ids = [model.corpus.index[seed] for seed in asked.seeds]
                documents = model.bags.documents[model.bags.holding([ids])[:, 0]]
                labels = self.task.labels[np.isin(model.corpus.row_document, documents)].dropna()
                answer = Categories.add_seeds if (labels == asked.label).mean() > 0.5 else Categories.reject
                model = self.train(answer(model.categories, str(asked.label), asked.seeds))
        return self.coded(model)

    def _spill(self, before: Result, label: str) -> float:
        after = self.code(self.edited(before.model, 1, reject=False, only=label)).codes
        moved = (before.codes != after) & (before.codes != label) & (after != label)
        return moved.sum() / max(1, np.isin(before.codes, list(set(before.model.labels) - {label})).sum())


def parse_options(description: str | None, tasks: list[str] | None = None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tasks", nargs="+", default=tasks)
    parser.add_argument("--kept", type=Path, help="keep the trained vectors here, and reuse them")
    return parser.parse_args()


def each_task(options: argparse.Namespace, measure: Callable[..., T], *more: Any) -> dict[str, T]:
    """`measure(study, *more)` by task, with a process for each core."""
    names = options.tasks or list(task_specs(options.corpora))
    with TemporaryDirectory() as scratch, ProcessPoolExecutor() as pool:
        run = partial(_measured, options.corpora, options.kept or Path(scratch), measure, more)
        return dict(zip(names, pool.map(run, names), strict=True))


def _measured(corpora: Path, kept: Path, measure: Callable[..., T], more: tuple, name: str) -> T:
    with threadpool_limits(1):
        return measure(Study(corpora, name, kept), *more)


def main() -> None:
    figures = pd.DataFrame(each_task(parse_options(__doc__, TASKS), Study.edit_loop)).T
    figures.loc["mean"] = figures.mean()
    print(figures.round(3).to_string())


if __name__ == "__main__":
    main()
