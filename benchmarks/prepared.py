"""A labelled corpus whose passes are made once, and which then takes any categories in about a second."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.corpora import load_corpus
from catelab.codebook.categories import Categories
from catelab.coder.coder import with_topics
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.loop import begin, iterate
from catelab.embedding.model import Model
from catelab.embedding.pretrained import download
from catelab.embedding.pretrained.passages import Passages, read_passages
from catelab.embedding.settings import Settings
from catelab.embedding.warmup import WarmUp, warm_up
from catelab.text.building import build_corpus
from catelab.text.corpus import NEW_TEXT, Corpus

T = TypeVar("T")
Job = TypeVar("Job")


class Source(NamedTuple):
    corpus: str
    rows: int | None = None  # a random so many
    having: str | None = None  # only those with something in this column of lists
    pretrained: bool = False

    @property
    def name(self) -> str:
        return "-".join(map(str, filter(None, (*self[:3], "pretrained" * self.pretrained))))

    def table(self, corpora: Path) -> pd.DataFrame:
        table = load_corpus(corpora, self.corpus)
        table = table.sample(self.rows or len(table), random_state=0)
        return (table[table[self.having].map(len) > 0] if self.having else table).reset_index(drop=True)


class Prepared:
    def __init__(self, source: Source, options: argparse.Namespace) -> None:
        self.table, folder = source.table(options.corpora), options.kept / source.name
        settings = Settings(threads=1, pretrained=DEFAULT_ENCODER if source.pretrained else None)
        if source.pretrained:
            download.fetch(DEFAULT_ENCODER)
        if not (folder / "final").exists():
            _prepare(self.table.text.tolist(), settings, folder)
        self.corpus, self._warm = Corpus.load(folder / "corpus"), WarmUp.load(folder / "final")
        plan = settings.resolve(self.corpus.n_tokens)
        passages = Passages.load(folder / "passages") if source.pretrained else None
        first = begin(self.corpus, _any_category(self.corpus), plan, self._warm)
        self._last = with_topics(replace(first, iteration=plan.iterations, passages=passages))

    def model(self, categories: Categories, **settings: float) -> Model:
        """At its last iteration, and not yet `guided`."""
        return begin(self.corpus, categories, replace(self._last.plan, **settings), self._warm, after=self._last)


def _prepare(texts: list[str], settings: Settings, folder: Path) -> None:
    corpus = build_corpus(texts.copy, NEW_TEXT)
    corpus.save(folder / "corpus")
    plan = settings.resolve(corpus.n_tokens)
    if plan.pretrained:
        (folder / "passages").mkdir(exist_ok=True)
        read_passages(plan.pretrained, corpus, texts).save(folder / "passages")
    model = begin(corpus, _any_category(corpus), plan, warm := warm_up(corpus, plan))
    while not model.finished:
        model = iterate(model)
    WarmUp(model.trained, warm.known).save(folder / "final")


def _any_category(corpus: Corpus) -> Categories:
    """No pass sees it."""
    return Categories.of([corpus.terms[np.argmin(corpus.is_stop)]])


def option_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tasks", nargs="+")
    parser.add_argument("--kept", type=Path, default=_SCRATCH.name, help="keep the trained vectors here, for reuse")
    return parser


_SCRATCH = TemporaryDirectory()


def on_each_core(work: Callable[[Job], T], jobs: Iterable[Job]) -> list[T]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(_on_one_thread, work), jobs))


def _on_one_thread(work: Callable[[Job], T], job: Job) -> T:
    with threadpool_limits(1):
        return work(job)
