"""The Python API: three estimators in scikit-learn's manner, on the engine that the app and the command line use."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from catelab.analysis.coding.codes import STRICTNESS, code_rows
from catelab.analysis.snapshot import take_snapshot
from catelab.analysis.terms.lists import term_lists
from catelab.errors import InputError
from catelab.progress import silent
from catelab.project.parts.codes import checked_strictness
from catelab.project.project import Project
from catelab.project.running import runner
from catelab.text.building import Encoded, build_corpus, encode_texts
from catelab.text.categories.codebook import Categories
from catelab.text.corpus import TextSettings
from catelab.text.table import Table
from catelab.training.loop import train
from catelab.training.model import Model
from catelab.training.settings import DEFAULT_ENCODER, Settings
from catelab.training.vectors import unit

CategoryNames = Mapping[str, Iterable[str] | str] | Iterable[str] | Categories


class _Embedding(BaseEstimator):
    _kind: ClassVar[str]

    def __init__(
        self,
        categories: CategoryNames = (),
        *,
        preset: str = Settings.preset,
        iterations: int | None = None,
        warmup: int | None = None,
        dimensions: int = Settings.dimensions,
        window: int = Settings.window,
        negatives: int | None = None,
        subsample: float | None = None,
        learning_rate: float | None = None,
        guidance: float = Settings.guidance,
        threads: int | None = None,
        seed: int = Settings.seed,
        pretrained: str | PathLike[str] | bool | None = None,
        min_count: int | None = None,
        stop_words: Iterable[str] = (),
        clean: bool = True,
        phrases: bool = True,
        strictness: float = STRICTNESS,
    ) -> None:
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def fit(self, texts: Iterable[str], y: object = None) -> Self:
        """Train on one string a document. `y` is ignored: the category names are the only supervision."""
        given = self.get_params()
        start = DEFAULT_ENCODER if given["pretrained"] is True else str(given["pretrained"] or "") or None
        settings = Settings(**_for(Settings, given | {"model": self._kind, "pretrained": start}))
        categories, table = _categories(given["categories"]), _table(texts)
        corpus = build_corpus(table.iter_texts, TextSettings(**_for(TextSettings, given)))
        plan = settings.resolve(corpus.n_tokens)
        runner.fetch_start(plan, silent)
        self._adopt(train(corpus, categories, plan), table, settings, {})
        for warning in self._model.warnings:
            warnings.warn(warning, stacklevel=2)
        return self

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        """A unit vector for each text: the TF-IDF mean of its words' vectors. Zeros if it has no known word."""
        model, rows = self._fitted(), self._encode(texts)
        vectors = unit(model.bags.weigh(rows.tokens, rows.offsets) @ model.unit_words)
        return np.vstack([vectors, np.zeros(model.plan.dimensions, np.float32)])[rows.row_document]

    def fit_transform(self, texts: Iterable[str], y: object = None) -> np.ndarray:
        return self.fit(texts).transform(self._training_table.iter_texts())

    def predict(self, texts: Iterable[str]) -> np.ndarray:
        """Each text's code: a label, "Other", "(blank)" or "(non-answer)"."""
        strictness = checked_strictness(self.get_params()["strictness"])
        return code_rows(self._fitted(), self._encode(texts), self._corrections).categories(strictness)

    def terms(self, top: int = 10, rank: str | None = None) -> dict[str, list[str]]:
        """Each category's terms, ranked by "evidence", "similarity" or, for CatE, "paper"."""
        lists = term_lists(self._fitted(), top, rank)
        for note in filter(None, (listed.note for listed in lists)):
            warnings.warn(note, stacklevel=2)
        return {listed.label: [term.text for term in listed.terms] for listed in lists}

    def save(self, path: str | PathLike[str]) -> None:
        """Save as a project that the app and the command line open. On an existing project, this adds a round."""
        model, project = self._fitted(), Project.create(Path(path))
        with project.store.working():
            project.texts.change(self._training_table, model.corpus.settings)
            name = project.state.active_set
            project.sets.edit(name, lambda _: model.categories)
            project.change_settings(**vars(self._settings))
            project.codes.set_strictness(self.get_params()["strictness"])
            round = replace(runner.new_round(project, name), plan=model.plan)
            project.codes.correct(project.contents.save_round(round, model, [take_snapshot(model)]), self._corrections)

    def _adopt(self, model: Model, table: Table, settings: Settings, corrections: dict[int, str]) -> None:
        self._model, self._training_table, self._settings, self._corrections = model, table, settings, corrections
        self.classes_ = np.array(model.categories.labels, object)
        self.vocabulary_ = dict(model.corpus.index)
        self.word_vectors_ = model.vectors.word
        if model.plan.method.learns_kappa:
            self.kappa_ = model.vectors.kappa

    def _fitted(self) -> Model:
        if not hasattr(self, "_model"):
            raise NotFittedError(f"This {type(self).__name__} is not trained yet. Call fit(texts) first.")
        return self._model

    def _encode(self, texts: Iterable[str]) -> Encoded:
        return encode_texts(self._fitted().corpus, _table(texts).iter_texts)


class CatE(_Embedding):
    """Category-name guided embedding. `categories` is a list of names, or a mapping of label to seeds.

    After `fit`: `classes_`, `vocabulary_` (term to row), `word_vectors_` and `kappa_` (each term's specificity).
    """

    _kind = "cate"


class Word2Vec(_Embedding):
    """Plain skip-gram. Categories don't change its training; they serve `terms` and `predict`."""

    _kind = "word2vec"


class JoSE(_Embedding):
    """Joint spherical embedding of words and documents. Categories serve only `terms` and `predict`."""

    _kind = "jose"


def load(path: str | PathLike[str], category_set: str | None = None) -> CatE | Word2Vec | JoSE:
    """The latest finished run of a project, with the corrections that were made in the app."""
    project = Project.open(Path(path))
    round = project.rounds.result(category_set)
    kinds: dict[str, type[CatE | Word2Vec | JoSE]] = {"cate": CatE, "word2vec": Word2Vec, "jose": JoSE}
    stored: dict[str, Any] = vars(round.settings) | vars(round.text.settings) | {"strictness": project.codes.strictness}
    known = CatE().get_params()
    estimator = kinds[round.plan.model](round.draft.categories, **{k: v for k, v in stored.items() if k in known})
    estimator._adopt(
        project.rounds.model(round), project.texts.table(round), round.settings, project.codes.corrections(round)
    )
    return estimator


def _for(kind: type[Settings | TextSettings], given: dict[str, Any]) -> dict[str, Any]:
    """NumPy's numbers, as a parameter search gives them, become Python's."""
    values = {each.name: given[each.name] for each in fields(kind) if each.name in given}
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}


def _categories(given: CategoryNames) -> Categories:
    if isinstance(given, str):
        raise InputError(f'The categories are one string. Give a list of names, such as ["{given}"].')
    return given if isinstance(given, Categories) else Categories.of(given)


def _table(texts: Iterable[str]) -> Table:
    if isinstance(texts, str) or hasattr(texts, "columns"):
        raise InputError('The texts must be a list of strings, one a document, or one column such as frame["text"].')
    return Table.from_texts(texts)
