"""Three estimators in scikit-learn's manner, on the engine that the app and the command line use."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import fields, replace
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, TransformerTags, check_random_state

from catelab.api.dictionary import Dictionary
from catelab.api.inputs import (
    CategoryNames,
    Column,
    Splits,
    categories_of,
    is_missing,
    labels_of,
    table_of,
)
from catelab.codebook.categories import OTHER, Categories
from catelab.coder.coder import with_answers
from catelab.coder.coding import STRICTNESS, Coding, code_rows, code_texts
from catelab.coder.labels import Told, answers_in
from catelab.coder.learning import guided, train
from catelab.coder.lists.lists import TermList, first_terms, term_lists
from catelab.coder.lists.ranking import rankings_of
from catelab.coder.portable import without_texts
from catelab.coder.questions import questions
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.model import Model
from catelab.embedding.settings import Settings
from catelab.embedding.vectors import unit
from catelab.errors import InputError
from catelab.export.profile_tables import profile_tables
from catelab.export.report.page import write_study_report
from catelab.findings.checks.truth import Truth
from catelab.findings.profiles.opinions import Opinions
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.tone import ToneCorrections, fetch_tone_models, opinions_of, read_tone
from catelab.findings.signs import Sign, about_reading, measure_quality, signs_of
from catelab.findings.snapshot import take_snapshot
from catelab.ingest.columns.dates import Order
from catelab.ingest.table import Table, listing
from catelab.progress import silent
from catelab.project.parts.answers import checked_strictness
from catelab.project.project import Project
from catelab.project.running import runner
from catelab.project.views.tones import tone_corrections
from catelab.text.building import Encoded, build_corpus, encode_texts
from catelab.text.corpus import NEW_TEXT, TextSettings
from catelab.text.tokenising import join_words, tokenise

_PICKLED_TERMS = 100


class _Results(NamedTuple):
    """What a pickled estimator can no longer work out."""

    lists: dict[str | None, list[TermList]]  # by ranking
    signs: dict[str, Sign]


class _Embedding(ClassNamePrefixFeaturesOutMixin, BaseEstimator):
    _kind: ClassVar[str]
    _told: Told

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
        repeatable: bool = False,
        seed: int | None = Settings.seed,
        pretrained: str | PathLike[str] | bool | None = None,
        min_count: int | None = None,
        stop_words: Iterable[str] | None = (),
        clean: bool = True,
        phrases: bool = True,
        strictness: float = STRICTNESS,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        keep_texts: bool | None = None,
    ) -> None:
        self.__dict__.update({name: value for name, value in locals().items() if name != "self"})

    def __getstate__(self) -> dict[str, Any]:
        """A pickle gets passed around, so it holds nothing of the texts unless `keep_texts` is True."""
        state = dict(super().__getstate__())
        if "_model" not in state or state["keep_texts"] or self._results:
            return state
        model = self._model
        rankings = (None, *rankings_of(model)) if model.labels else ()
        results = _Results({rank: term_lists(model, _PICKLED_TERMS, rank) for rank in rankings}, signs_of(model))
        emptied: dict[str, Any] = {
            "_training_table": None,
            "_told": Told(),
            "_sample": {},
            "_tone_corrections": {},
            "_opinions": None,
        }
        return state | emptied | {"_model": without_texts(model), "_results": results}

    def __copy__(self) -> Self:
        """Unlike a pickle, it stays whole."""
        twin = object.__new__(type(self))
        twin.__dict__.update(vars(self))
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = self.__copy__()
        twin.__dict__.update(deepcopy(vars(self), memo))
        return twin

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.input_tags.allow_nan = True, False, True
        tags.transformer_tags = TransformerTags(preserves_dtype=[])
        return tags

    def fit(self, texts: Iterable[str], y: Iterable[object] | None = None) -> Self:
        """Train on one string a document.

        `y` teaches the coder: for each text a label, several (a list, or joined by "; "), "Other", or None if unread.
        """
        return self._fit(texts, y, strict=True)

    def _fit(self, texts: Iterable[str], y: Iterable[object] | None, strict: bool) -> Self:
        given = self.get_params()
        settings, categories, table = _settings(self._kind, given), categories_of(given["categories"]), table_of(texts)
        labels = labels_of(y, categories, len(table), strict)
        corpus = build_corpus(table.iter_texts, replace(NEW_TEXT, **_for(TextSettings, given)))
        plan = runner.fetch_start(settings.resolve(corpus.n_tokens), silent)
        told = Told.of(labels, categories.labels)
        self._adopt(train(corpus, categories, plan, table.iter_texts(), told.answers), table, settings, told)
        for warning in self._model.warnings:
            warnings.warn(warning, stacklevel=2)
        return self

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        """A unit vector for each text: the TF-IDF mean of its words' vectors. Zeros if it has no known word."""
        model, rows = self._fitted(), self._encode(texts)
        vectors = unit(model.bags.weigh(rows.tokens, rows.offsets) @ model.unit_words)
        return np.vstack([vectors, np.zeros(model.plan.dimensions, np.float32)])[rows.row_document]

    def fit_transform(self, texts: Iterable[str], y: Iterable[object] | None = None) -> np.ndarray:
        table = table_of(texts)  # an iterator can be read only once
        return self._fit(table.iter_texts(), y, strict=False).transform(table.iter_texts())

    def predict(self, texts: Iterable[str]) -> np.ndarray:
        """Each text's code: a label, "Other", "(nothing)", "(blank)" or "(non-answer)"."""
        return self._code(texts).categories(self._strictness)

    def predict_proba(self, texts: Iterable[str]) -> np.ndarray:
        """Texts by `classes_`: the probability of each code. A text may have none or several: rows don't sum to 1."""
        return np.nan_to_num(self._code(texts).probabilities)

    def decision_function(self, texts: Iterable[str]) -> np.ndarray:
        """Texts by `classes_`: each score less the strictness, so a text that is negative throughout gets no label."""
        return np.nan_to_num(self._code(texts).scores) - self._strictness

    def score(self, texts: Iterable[str], y: Iterable[object]) -> float:
        """The share of texts that `predict` gives the label in `y`. Those whose label is missing are left out."""
        codes, true = self.predict(texts), np.array(["" if is_missing(label) else str(label) for label in y])
        if len(true) != len(codes):
            raise InputError(f"There are {len(codes)} texts and {len(true)} labels. Give one label for each text.")
        if not np.isin(true, [*self.classes_, OTHER]).any():
            raise InputError(f"No label in y names a category. Spell them like these: {listing(list(self.classes_))}.")
        return float(np.mean((codes == true)[true != ""]))

    def most_similar(
        self, positive: str | Iterable[str] = (), negative: str | Iterable[str] = (), topn: int = 10
    ) -> list[tuple[str, float]]:
        """As in gensim: the terms nearest to the sum of the positive ones less the negative ones, with cosines."""
        model, added, taken = self._fitted(), self._term_ids(positive), self._term_ids(negative)
        if not added + taken or topn < 1:
            raise InputError('Give at least one term, as in most_similar("price"), and a topn of 1 or more.')
        words = model.unit_words
        cosines = words @ unit((words[added].sum(axis=0) - words[taken].sum(axis=0))[None])[0]
        order = np.argsort(-cosines, kind="stable")
        return [(model.corpus.terms[i], float(cosines[i])) for i in order[~np.isin(order, added + taken)][:topn]]

    def terms(self, top: int = 10, rank: str | None = None) -> dict[str, list[str]]:
        """Each category's terms, ranked by "evidence", "similarity" or, for CatE, "paper"."""
        is_kept = self._fitted() and self._results and rank in self._results.lists and 0 < top <= _PICKLED_TERMS
        if self._results and is_kept:
            ranking = rank or self._model.plan.method.ranking
            lists = [first_terms(own.label, own.terms, top, ranking) for own in self._results.lists[rank]]
        else:
            lists = term_lists(self._whole_model(), top, rank)
        for note in filter(None, (listed.note for listed in lists)):
            warnings.warn(note, stacklevel=2)
        return {listed.label: [term.text for term in listed.terms] for listed in lists}

    def explain(self, texts: Iterable[str]) -> pd.DataFrame:
        """The words that earned each code: `row` (from 0), `category`, `term`, `weight` and `is_seed`."""
        coding = self._code(texts)
        codes = ((row, coding.labels[at]) for row, at in np.argwhere(coding.membership(self._strictness)).tolist())
        found = [(row, label, *reason) for row, label in codes for reason in coding.reasons(row, label)]
        return pd.DataFrame(found, columns=["row", "category", "term", "weight", "is_seed"])

    def ask(self, top: int = 5) -> pd.DataFrame:
        """The training texts whose yes or no would teach most: `category`, `row` (from 0) and `text`."""
        model, table = self._fitted(), self._kept_table("A question shows a text")
        asked = [(label, row) for label in model.categories.labels for row in questions(model, label, max(top, 0))]
        frame = pd.DataFrame(asked, columns=["category", "row"])
        return frame.assign(text=table.texts(frame["row"].tolist()))

    def answer(self, answers: pd.DataFrame) -> Self:
        """Learn from the table of `ask`, with a further column `answer`: True or False, or missing to pass."""
        model = self._whole_model()
        given = answers_in(answers, model.categories, len(model.corpus.row_document), "the answers", first_row=0)
        added = {label: {**self._told.answers.get(label, {}), **said} for label, said in given.items()}
        self._told = Told(self._told.codes, {**self._told.answers, **added})
        self._take(guided(with_answers(model, self._told.answers)))
        return self

    def signs(self) -> pd.DataFrame:
        """By category: its `reach`, its `answers`, and from those its `precision`, with a `low` and a `high` end."""
        signs = self._results.signs if self._fitted() and self._results else signs_of(self._model)
        rows = [(own.reach, own.answers, *(own.precision or [np.nan] * 3), own.level) for own in signs.values()]
        return pd.DataFrame(rows, list(signs), ["reach", "answers", "precision", "low", "high", "level"])

    def dictionary(self) -> Dictionary:
        """The seeds as a dictionary of the training texts, for which this model finds candidates."""
        model, made = self._fitted(), Dictionary(self._entries or self._fitted().categories)
        made._adopt(self._kept_table("A dictionary is measured on texts"), model, self._told, self._strictness)
        return made

    def profile(
        self,
        *categories: str,
        by: Column | None = None,
        dates: Column | None = None,
        period: str | None = None,
        tone: bool = False,
        rows_are: str | None = None,
        exact: bool = False,
        weights: Column | None = None,
        source: Column | None = None,
        date_order: Order | None = None,
    ) -> dict[str, pd.DataFrame]:
        """Tables on the training texts: "findings", "subtopics", "quotes", "tone", "wording" and the shares.

        They cover these categories, or all and Other. `by`, `dates`, `weights` and `source` give a value for each text,
        or name a column of a loaded project.
        `tone` needs `pretrained`, and for English downloads a sentiment model once.
        `exact` codes by exactly the dictionary.
        """
        study = self._study(Splits(by, dates, period, date_order, weights, source), tone, rows_are, exact)
        tables = profile_tables(study, [study.label_named(label) for label in categories])
        return {name: pd.DataFrame(list(sheet.rows), columns=list(sheet.header)) for name, sheet in tables.items()}

    def report(
        self,
        path: str | PathLike[str],
        title: str = "Report",
        *,
        by: Column | None = None,
        dates: Column | None = None,
        period: str | None = None,
        tone: bool = False,
        rows_are: str | None = None,
        exact: bool = False,
        weights: Column | None = None,
        source: Column | None = None,
        date_order: Order | None = None,
    ) -> None:
        """Write the findings and every category's profile as one HTML file. The keywords are those of `profile`."""
        study, entries = (
            self._study(Splits(by, dates, period, date_order, weights, source), tone, rows_are, exact),
            self.dictionary()._appendix() if exact else None,
        )
        write_study_report(Path(path), title, study, entries=entries)

    def save(self, path: str | PathLike[str]) -> None:
        """Save as a project that the app and the command line open. On an existing project, this adds a round."""
        model, table = self._fitted(), self._kept_table("A project holds its texts")
        project = Project.create(Path(path))
        with project.store.working():
            project.texts.change(table, model.corpus.settings)
            name = project.state.active_set
            project.sets.edit(name, lambda _: model.categories)
            project.change_settings(**vars(self._settings))
            project.answers.set_strictness(self.get_params()["strictness"])
            round = replace(project.rounds.new(name), plan=model.plan)
            project.answers.record(round, self._told)
            round = project.rounds.save(round, model, [take_snapshot(model)])
            if model.labels:
                project.codings.own(round)

    def _adopt(self, model: Model, table: Table, settings: Settings, told: Told) -> None:
        self._settings, self._told = settings, told
        self._training_table = None if self.get_params()["keep_texts"] is False else table
        self._results: _Results | None = None
        self._sample: Truth = {}
        self._entries: Categories | None = None  # of a loaded project, where they may have grown since its round
        self._tone_corrections: ToneCorrections = {}
        self._opinions: Opinions | None = None
        self._take(model)

    def _take(self, model: Model) -> None:
        self._model, self._n_features_out = model, model.plan.dimensions
        self.classes_ = np.array(model.categories.labels, object)
        self.vocabulary_ = dict(model.corpus.index)
        self.word_vectors_ = model.vectors.word
        if model.plan.method.learns_kappa:
            self.kappa_ = model.vectors.kappa

    def _study(self, splits: Splits, tone: bool, rows_are: str | None, exact: bool) -> Study:
        model = self._fitted()
        table, choices = splits.applied_to(self._kept_table("A profile quotes the texts"))
        coding, strictness, tones = code_rows(model, self._told), self._strictness, None
        if exact:
            coding, strictness = self.dictionary()._code(None), STRICTNESS
        quality = measure_quality(
            coding, strictness, self._sample, () if exact else about_reading(model.plan, model.corpus)
        )
        notes = list[str](quality.cautions)
        if tone:
            notes += fetch_tone_models(model)
            self._opinions = self._opinions or opinions_of(model)
            reading = read_tone(table, coding, strictness, model.corpus, self._opinions)
            tones = reading.corrected(self._tone_corrections)
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return Study.of(table, coding, model, strictness, quality, replace(choices, row_name=rows_are), tones)

    def _fitted(self) -> Model:
        if not hasattr(self, "_model"):
            raise NotFittedError(f"This {type(self).__name__} is not trained yet. Call fit(texts) first.")
        return self._model

    def _whole_model(self) -> Model:
        if self._fitted() and self._results:
            raise InputError(
                "This needs the texts, which a pickle leaves out. Fit with keep_texts=True to pickle them."
            )
        return self._model

    def _kept_table(self, need: str) -> Table:
        if self._training_table is None:
            raise InputError(f"{need}, and these were not kept. Fit with keep_texts=True.")
        return self._training_table

    @property
    def _strictness(self) -> float:
        return checked_strictness(self.get_params()["strictness"])

    def _code(self, texts: Iterable[str]) -> Coding:
        return code_texts(self._fitted(), table_of(texts).iter_texts)[0]

    def _term_ids(self, typed: str | Iterable[str]) -> list[int]:
        """A term may be typed in any case, and a phrase with gensim's underscores."""
        ids, index = [], self._fitted().corpus.index
        for term in [typed] if isinstance(typed, str) else typed:
            spellings = [term, *map(join_words, filter(None, map(tokenise, (term, term.replace("_", " ")))))]
            if not (known := [index[each] for each in spellings if each in index]):
                raise InputError(f'"{term}" is not a term of this model. Choose one from its vocabulary_.')
            ids.append(known[0])
        return ids

    def _encode(self, texts: Iterable[str]) -> Encoded:
        return encode_texts(self._fitted().corpus, table_of(texts).iter_texts)


class CatE(_Embedding):
    """Category-name guided embedding. `categories` is a list of names, the Path of a codebook, or a mapping.

    The mapping gives each label its seeds, or a dict with some of "seeds", "description", "examples", "parent" and
    "reach", which is "words" or "topic".

    After `fit`: `classes_`, `vocabulary_` (term to row), `word_vectors_` and `kappa_` (the paper's, for each term).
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
    stored: dict[str, Any] = (
        vars(round.settings) | vars(round.text.settings) | {"strictness": project.answers.strictness}
    )
    known = CatE().get_params()
    estimator = kinds[round.plan.model](round.draft.categories, **{k: v for k, v in stored.items() if k in known})
    estimator._adopt(
        project.codings.taught(round), project.texts.table(round), round.settings, project.answers.told(round)
    )
    estimator._sample, estimator._tone_corrections = project.answers.sample(round), tone_corrections(project, round)
    estimator._entries = project.sets.categories(round.set_name)
    return estimator


def _settings(kind: str, given: dict[str, Any]) -> Settings:
    """scikit-learn's names, where they are given, win over ours."""
    seed = given["seed"] if given["random_state"] is None else given["random_state"]
    if seed is None or isinstance(seed, np.random.RandomState):
        seed = check_random_state(seed).randint(2**31 - 1)
    jobs = given["n_jobs"]
    threads = given["threads"] if jobs is None else effective_n_jobs(jobs) if jobs < 0 else jobs
    start = DEFAULT_ENCODER if given["pretrained"] is True else str(given["pretrained"] or "") or None
    return Settings(**_for(Settings, given | {"model": kind, "seed": seed, "threads": threads, "pretrained": start}))


def _for(kind: type[Settings | TextSettings], given: dict[str, Any]) -> dict[str, Any]:
    """NumPy's numbers, as a parameter search gives them, become Python's. None leaves a value at its default."""
    values = {each.name: given[each.name] for each in fields(kind) if given.get(each.name) is not None}
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}
