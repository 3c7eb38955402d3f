"""Fit the coder's weights on labelled text, and say how they do on a corpus that they were not fitted on.

    python -m benchmarks.fit_coder CORPORA_FOLDER [--kept FOLDER] [--write]

The steps are fitted in turn, each to the mean F1 of the categories in subjects.py, from their names alone and with a
few right seeds. Self-training runs on the weights in the package, so run it again after a large change.

The table has, for each task's names alone, the F1 of searching for the seeds, of each reach, of the coder, and of the
coder with its last three steps fitted without that task's corpus.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.prepared import Prepared, on_each_core, option_parser
from benchmarks.subjects import Subjects, all_subjects
from catelab.codebook.categories import Categories
from catelab.coder.classifier import Reaches, best_of_the_others, breadth_at, seed_classifier
from catelab.coder.coder import read_sample
from catelab.coder.seeds import nearness
from catelab.coder.weights import FILE, Features, weighed
from catelab.embedding.bags import presence
from catelab.embedding.model import Model

Step = dict[str, float]
AllWeights = dict[str, dict[str, Step]]

TEXTS_A_STRATUM = 300
CAUTION = 1.5
"""Too many codes do so many times the harm of too few."""

SAME_TEXT = {"addresses": "agendas"}


@dataclass
class Case:
    """One category of one run, on a sample of the texts."""

    task: str
    subjects: Subjects
    run: str
    name: str
    features: dict[str, Features]  # by step
    truth: np.ndarray
    counts: np.ndarray  # the texts that each one stands for
    rivals: np.ndarray  # what a margin has to beat
    say: float = 1.0

    @property
    def corpus(self) -> str:
        return SAME_TEXT.get(self.subjects.source.corpus, self.subjects.source.corpus)

    def f1(self, margins: np.ndarray) -> np.ndarray:
        coded = (margins > self.rivals) * self.counts
        return 2 * coded @ self.truth / (coded.sum(axis=-1) + self.counts @ self.truth)

    def reaches(self, weights: dict[str, Step]) -> Reaches:
        return Reaches(*(weighed(self.features[step], weights[step]) for step in Reaches._fields))

    def margins(self, weights: dict[str, Step]) -> np.ndarray:
        return self.reaches(weights).mixed(breadth_at(weighed(self.features["reach"], weights["reach"])))


def runs(prepared: Prepared, subjects: Subjects, truth: np.ndarray, known: np.ndarray) -> Iterator[tuple[str, Model]]:
    names = list(subjects.names)
    by_halves = subjects.reach != "words" or subjects.is_complete
    yield "names", (model := prepared.model(Categories.of(names[::2] if by_halves else names)))
    if by_halves:
        yield "other half", prepared.model(Categories.of(names[1::2][:8]))
        yield "all names", prepared.model(Categories.of(names))
    elif subjects.column and len(names) < 30:  # as most analysts begin, with no neighbour to show a name's limits
        for start in range(3):
            yield f"few from {start}", prepared.model(Categories.of(names[start::3][:4]))
    if subjects.column and len(names) < 30:
        seeds = {name: _right_terms(model, name, truth[names.index(name)], known) for name in model.labels}
        for count in 3, 14:
            taken = set(names)
            chosen = {
                name: [name, *(t for t in own[:count] if not (t in taken or taken.add(t)))]
                for name, own in seeds.items()
            }
            yield f"{count} more", prepared.model(Categories.of(chosen))


def _right_terms(model: Model, name: str, truth: np.ndarray, known: np.ndarray) -> list[str]:
    """Those that an analyst might add: near the name, common, and mostly in its texts."""
    rows, holders = _rows(model), presence(model.bags.weights).T
    inside, seeds = holders @ (truth & known)[rows], model.seed_ids[model.labels.index(name)]
    precision = inside / (holders @ known[rows] + 1)
    scores = nearness(model, seeds)[1] ** 3 * inside**0.7 * precision * (precision > 0.4)
    scores[[term for own in model.seed_ids for term in own]] = 0
    return [model.corpus.terms[term] for term in np.argsort(-scores)[:20] if scores[term] > 0]


def _rows(model: Model) -> np.ndarray:
    """The first row of the table for each row of the bags."""
    documents, firsts = np.unique(model.corpus.row_document, return_index=True)
    return firsts[documents >= 0][model.bags.documents]


def cases_of(options: argparse.Namespace, weights: AllWeights, learn: bool, task: str) -> list[Case]:
    subjects = all_subjects(options.corpora)[task]
    prepared, random, cases = Prepared(subjects.source, options), np.random.default_rng(0), []
    truth, known = subjects.truth(prepared.table)
    for run, model in runs(prepared, subjects, truth, known):
        reader, sample = read_sample(model)
        classifier = seed_classifier(model, reader, sample, weights["encoder" if model.passages else "words"])
        steps = dict(zip(("first words", "first topic"), classifier.first_features(sample), strict=True))
        first = classifier.first_reaches(sample)
        rivals, rows = np.zeros_like(first.words), _rows(model)
        if learn:
            classifier = classifier.self_trained(sample, model.learning_steps)
            learned = classifier.learned_features(first, classifier.regression.predict(sample))
            steps |= dict(zip(Reaches._fields, learned, strict=True))
            if not subjects.has_several:
                rivals = best_of_the_others(classifier.reaches(sample).mixed(breadth_at(classifier.topic_odds))).clip(0)
        for at, name in enumerate(model.labels):
            own = truth[list(subjects.names).index(name), rows]
            if own[known[rows]].sum() >= 5:
                which, counts = _strata(own, known[rows], np.maximum(*first)[at], random)
                features = {
                    step: {key: np.broadcast_to(values[at], len(sample))[which] for key, values in each.items()}
                    for step, each in steps.items()
                }
                features["reach"] = {key: each[at] for key, each in classifier.of_reach.items()}
                cases.append(Case(task, subjects, run, name, features, own[which], counts, rivals[at, which]))
    sizes, main_run = Counter(case.run for case in cases), "all names" if subjects.reach == "either" else "names"
    for case in cases:  # a task counts about the same however many names it has,
        case.say = (1 if case.run == main_run else 0.3) * subjects.say / sizes[case.run] ** 0.7
    return cases


def _strata(truth: np.ndarray, known: np.ndarray, scores: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """Members, and outsiders from the likeliest to the least likely."""
    order = np.argsort(-scores)[known[np.argsort(-scores)]]
    members, size = order[truth[order]], max(TEXTS_A_STRATUM // 2, (truth & known).sum())
    strata = [each for each in (members, *np.split(order[~truth[order]], [size, 5 * size])) if len(each)]
    drawn = [random.choice(each, min(len(each), TEXTS_A_STRATUM), replace=False) for each in strata]
    counts = [np.full(len(some), len(each) / len(some)) for each, some in zip(strata, drawn, strict=True)]
    return [np.concatenate(drawn), np.concatenate(counts)]


def _minimised(loss: Callable, design: np.ndarray, names: list[str], prior: Step, start: Step, penalty: float) -> Step:
    """`loss` takes the margins, and gives its value and slopes. Each weight is held near its prior, on its scale."""
    means, scales = design.mean(axis=0), design.std(axis=0).clip(1e-6)
    scaled = np.column_stack([np.ones(len(design)), (design - means) / scales]).astype(np.float32)

    def packed(step: Step) -> np.ndarray:
        own = np.array([step.get(name, 0.0) for name in names])
        return np.append(step.get("bias", 0.0) + own @ means, own * scales)

    def penalised(values: np.ndarray) -> tuple[float, np.ndarray]:
        value, slopes = loss(scaled @ values.astype(np.float32))
        gaps = np.append(0, (values - packed(prior))[1:])
        return value + penalty * gaps @ gaps, slopes.astype(np.float32) @ scaled + 2 * penalty * gaps

    found = minimize(penalised, packed(start), jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    own = found[1:] / scales
    return {
        name: round(float(value), 2)
        for name, value in zip(["bias", *names], [found[0] - own @ means, *own], strict=True)
    }


def _design(cases: list[Case], step: str) -> tuple[np.ndarray, list[str]]:
    names = list(cases[0].features[step])
    return np.vstack([np.column_stack([case.features[step][name] for name in names]) for case in cases]), names


def fit_margin(cases: list[Case], step: str, prior: Step, start: Step) -> Step:
    """To a smooth F1, with a little of the logistic loss so that margins stay log-odds."""
    cases = [case for case in cases if case.subjects.reach in ("either", step.removeprefix("first "))]
    owners = np.repeat(np.arange(len(cases)), [len(case.truth) for case in cases])
    truth, rivals = (np.concatenate([getattr(case, name) for case in cases]) for name in ("truth", "rivals"))
    counts = np.concatenate([case.counts / (case.counts @ case.truth) for case in cases])
    says = np.array([case.say for case in cases]) / sum(case.say for case in cases)

    def loss(margins: np.ndarray) -> tuple[float, np.ndarray]:
        coded, odds, weights = expit(2 * (margins - rivals)), margins - 0.7, counts * says[owners]
        sizes = np.bincount(owners, counts * coded) + 1
        f1 = 2 * np.bincount(owners, counts * coded * truth) / sizes
        slopes = 0.05 * (expit(odds) - truth) - (2 * truth - f1[owners]) / sizes[owners] * 2 * coded * (1 - coded)
        return 0.05 * weights @ (np.logaddexp(0, odds) - truth * odds) - says @ f1, weights * slopes

    return _minimised(loss, *_design(cases, step), prior, start, 2e-4)


def fit_reach(cases: list[Case], weights: dict[str, Step], prior: Step) -> Step:
    """A logistic regression on which reach is the better one, in which each category counts by how much better."""
    gains = np.array([np.diff(case.f1(case.reaches(weights).mixed(np.array([[0], [1]]))))[0] for case in cases])
    says = np.array([case.say for case in cases]) * np.where(gains > 0, gains, -CAUTION * gains)
    says, is_topic = says / says.sum(), gains > 0

    def loss(odds: np.ndarray) -> tuple[float, np.ndarray]:
        return says @ (np.logaddexp(0, odds) - is_topic * odds), says * (expit(odds) - is_topic)

    return _minimised(loss, *_design(cases, "reach"), prior, prior, 1e-2 if prior else 2e-3)


def fit_odds(cases: list[Case], weights: dict[str, Step]) -> Step:
    """Where it matters: on the texts that are not far outside."""
    margins, truth = np.concatenate([case.margins(weights) for case in cases]), np.concatenate([c.truth for c in cases])
    counts, near = np.concatenate([case.say * case.counts / (case.counts @ case.truth) for case in cases]), margins > -3
    found = LogisticRegression(C=np.inf).fit(margins[near, None], truth[near], counts[near])
    return {"bias": round(float(found.intercept_[0]), 2), "margin": round(float(found.coef_[0, 0]), 2)}


def fit_steps(cases: list[Case], weights: AllWeights, steps: list[str]) -> AllWeights:
    """Fewer tasks have an encoder, so its weights are held near those without one."""
    fitted = {kind: dict(own) for kind, own in weights.items()}
    for kind, own in fitted.items():
        some = [case for case in cases if case.subjects.source.pretrained == (kind == "encoder")]
        for step in steps:
            prior = fitted["words"][step] if kind == "encoder" else {}
            if step == "reach":
                own[step] = fit_reach(some, own, prior)
            else:
                own[step] = fit_odds(some, own) if step == "odds" else fit_margin(some, step, prior, own[step])
    return fitted


def report(cases: list[Case], weights: AllWeights) -> pd.DataFrame:
    corpora, steps = sorted({case.corpus for case in cases}), ["words", "topic", "reach"]
    others = ([case for case in cases if case.corpus != corpus] for corpus in corpora)
    left_out = dict(zip(corpora, on_each_core(partial(fit_steps, weights=weights, steps=steps), others), strict=True))
    rows = []
    for case in (case for case in cases if case.run == "names"):
        kind = "encoder" if case.subjects.source.pretrained else "words"
        reaches = case.reaches(weights[kind])
        margins = {
            "search": 99.0 * (case.features["first words"]["seeds"] > 0),
            "words": reaches.words,
            "topic": reaches.mixed(1),
            "coder": case.margins(weights[kind]),
            "left out": case.margins(left_out[case.corpus][kind]),
        }
        rows.append({"task": case.task} | {name: case.f1(own) for name, own in margins.items()})
    table = pd.DataFrame(rows).groupby("task", sort=False).mean()
    table.loc["mean"] = table.mean()
    return table


def gather(options: argparse.Namespace, weights: AllWeights, learn: bool) -> list[Case]:
    tasks = options.tasks or all_subjects(options.corpora)
    return [case for own in on_each_core(partial(cases_of, options, weights, learn), tasks) for case in own]


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--write", action="store_true", help="put the weights into the package")
    options, weights = parser.parse_args(), json.loads(FILE.read_text(encoding="utf-8"))
    weights = fit_steps(gather(options, weights, learn=False), weights, ["first words", "first topic"])
    cases = gather(options, weights, learn=True)
    weights = fit_steps(cases, weights, ["words", "topic", "reach", "odds"])
    if options.write:
        FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    print(json.dumps(weights), report(cases, weights).round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main()
