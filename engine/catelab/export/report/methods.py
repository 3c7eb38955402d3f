"""How a result was made: as a table of settings, and as a paragraph for a methods section."""

from __future__ import annotations

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from catelab.coder.coding import Coding
from catelab.coder.lists.ranking import RANKINGS
from catelab.embedding.model import Model
from catelab.embedding.pretrained.sentiment import SENTIMENT_MODEL
from catelab.findings.profiles.differences import LEVEL
from catelab.findings.profiles.study import Study
from catelab.findings.profiles.tone import Tones
from catelab.findings.profiles.wording import MOST_CHANCE, SHUFFLES
from catelab.findings.shares.tally import Shares
from catelab.findings.signs import REACHES, signs_of
from catelab.ingest.table import Table


def settings_of(model: Model, table: Table, coding: Coding | None, strictness: float) -> list[tuple[str, str | float]]:
    corpus = model.corpus
    plan = asdict(model.plan) | {"model": model.plan.method.title, "iterations": model.iteration}
    plan["pretrained"] = _start(model)
    values: dict[str, Any] = {
        "catelab version": version("catelab"),
        "files": "; ".join(table.names),
        "text columns": "; ".join(table.text_columns),
        "rows": len(table),
    }
    trained = {
        **({"strictness": strictness, "rows coded by the user": _corrected(coding)} if coding else {}),
        "training documents": corpus.n_documents,
        "training tokens": corpus.n_tokens,
        "vocabulary": len(corpus.terms),
        "corpus hash": corpus.digest,
        **{"random seed" if name == "seed" else name: value for name, value in plan.items()},
        **asdict(corpus.settings),
        "min_count": corpus.min_count,
    }
    values |= {"coded by": "exactly the dictionary"} if coding and coding.is_exact else trained
    return [(name.replace("_", " "), cell) for name, value in values.items() if (cell := _cell(value)) != ""]


def _cell(value: Any) -> str | float:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(map(str, value)) if isinstance(value, tuple) else value


def methods_paragraph(model: Model, coding: Coding | None, strictness: float, shares: Shares | None = None) -> str:
    sentences = _counting(coding) if coding and coding.is_exact else _training(model, coding, strictness)
    if shares and shares.corrected:
        sentences.append(
            f"Shares were estimated by prediction-powered inference from the codes and a simple random "
            f"sample of {sum(shares.sampled):,} rows with the analyst's codes, which the coder was not taught; their "
            "95% intervals are Wilson's at the effective sample size."
        )
    elif shares:
        sentences.append("Shares are counts of the codes, and were not corrected for coding errors.")
    return " ".join(filter(None, sentences))


def _counting(coding: Coding) -> list[str]:
    entries = sum(len(category.entries) for category in coding.codebook)
    return [
        f"The {len(coding.scores):,} rows were coded in catelab {version('catelab')} by a dictionary with "
        f"{entries:,} entries. A row was given each category of which it held an entry, and Other if it held none.",
        "Entries were matched as by quanteda's glob lookup, whatever their case, outside the phrases left out.",
    ]


def _training(model: Model, coding: Coding | None, strictness: float) -> list[str]:
    plan, corpus = model.plan, model.corpus
    sentences = [
        f"Word vectors were trained with {plan.method.title} in catelab {version('catelab')} on "
        f"{corpus.n_documents:,} distinct documents ({corpus.n_tokens:,} tokens; {len(corpus.terms):,} terms, with a "
        f"minimum count of {corpus.min_count}; corpus hash {corpus.digest[:12]}).",
        f"Training started from the pretrained model {_start(model)}." if plan.pretrained else "",
        f"The settings were: dimensions {plan.dimensions}, window {plan.window}, negative samples {plan.negatives}, "
        f"subsampling {plan.subsample:g}, learning rate {plan.learning_rate:g}, warm-up passes {plan.warmup}, "
        f"iterations {model.iteration}, {f'guidance {plan.guidance:g}, ' if plan.method.takes_guidance else ''}"
        f"random seed {plan.seed}, threads {plan.threads}.",
        f"The run was repeatable: {plan.shards} shards were trained apart and merged." if plan.shards > 1 else "",
        "" if plan.repeatable else "With several threads, a repeated run gives similar but not identical results.",
    ]
    if model.labels:
        seeds = "; ".join(f"{category.label} ({', '.join(category.seeds)})" for category in model.categories)
        sentences += [
            f"The categories and their seeds were: {seeds}.",
            f"Terms were ranked by {RANKINGS[model.plan.method.ranking]}.",
        ]
    if coding:
        sentences += [
            _reaches(model),
            "The pretrained model also encoded each text and its clauses for coding." if coding.by_meaning else "",
            f"Of {len(coding.scores):,} rows, each that held an answer was given its best category, and any further "
            f"one, if that scored at least {strictness:g} on a scale from 0 to 1, and Other if not.",
            f"The analyst set the code of {_corrected(coding):,} of them." if _corrected(coding) else "",
        ]
    return sentences


def _reaches(model: Model) -> str:
    signs = signs_of(model) if not model.lacks_passages else {}
    taken = {reach: ", ".join(label for label, sign in signs.items() if sign.reach == reach) for reach in REACHES}
    found = "; ".join(f"{REACHES[reach]} ({labels})" for reach, labels in taken.items() if labels)
    general = f"The coder also read general word vectors from wordllama {version('wordllama')}."
    return general + f" A category took {found}." * bool(found)


def profile_methods(study: Study) -> str:
    sentences = [
        "Subtopics are clusters, by spherical k-means, of the mean word vectors of what is said about a category.",
        "The program chose quotes that are typical, specific and unlike each other, and so are no random sample.",
    ]
    if study.breakdown.periods or study.breakdown.groups:
        sentences += [
            f"A difference between shares is reported if Fisher's exact test finds it significant at {LEVEL:.0%}, "
            "after Bonferroni's correction for the pairs or periods that were compared, and in the summary for the "
            "categories too.",
            "Words are scored by their log-likelihood ratio among texts of like length, and listed at a false "
            f"discovery rate of {MOST_CHANCE:.0%}, estimated from {SHUFFLES} shuffles of the groups.",
            "Comparisons within periods use Mantel and Haenszel's weights, at 5%." * bool(study.breakdown.cells),
            f"The tests allow for the likeness of {study.row_name} with the same “{source}”, by effective sample sizes."
            if (source := study.breakdown.design.source_column)
            else f"The tests take the {study.row_name} to be independent.",
        ]
    return " ".join(filter(None, [*sentences, _tone_method(study.tones) if study.tones else ""]))


def _tone_method(tones: Tones) -> str:
    models = "a sentence encoder" + f" and the sentiment model {SENTIMENT_MODEL}" * tones.by_sentiment_model
    taught = f" The analyst set {len(tones.taught):,} tones, which also moved those of similar clauses." * bool(
        tones.taught
    )
    return (
        f"The tone of each code was judged on its clause and that clause's context, by {models}.{taught} "
        "Its accuracy was not measured on these texts."
    )


def _corrected(coding: Coding) -> int:
    return int(np.count_nonzero(coding.is_corrected))


def _start(model: Model) -> str:
    """The pretrained model's name, without the folders of the analyst's computer."""
    name = model.plan.pretrained or ""
    return Path(name).name if Path(name).is_absolute() else name
