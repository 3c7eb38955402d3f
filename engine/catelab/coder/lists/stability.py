"""How much of a list is luck: train again from other random starts, and count how often each term returns."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from catelab.coder.learning import guided
from catelab.coder.lists.lists import term_lists
from catelab.embedding.loop import begin, iterate
from catelab.embedding.model import Model
from catelab.embedding.warmup import warm_up
from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.text.corpus import Corpus

MOST_RERUNS = 20


def measure_stability(
    model: Model,
    corpus: Corpus,
    reruns: int = 5,
    ranking: str | None = None,
    count: int = 10,
    progress: Progress = silent,
) -> dict[str, dict[str, float]]:
    """By label and listed term, the share of reruns that list it too. `corpus` is the model's, without seeds."""
    if not 1 <= reruns <= MOST_RERUNS:
        raise InputError(f"Stability can't be measured with {reruns} reruns. Ask for 1 to {MOST_RERUNS}.")
    lists = term_lists(model, count, ranking)
    if not lists:
        raise InputError("This model has no categories, and so no lists to check. Name some and train again.")
    returns: Counter[tuple[str, str]] = Counter()
    for number in range(reruns):
        rerun = _rerun(model, corpus, number, reruns, progress)
        returns.update((own.label, term.text) for own in term_lists(rerun, count, ranking) for term in own.terms)
    return {own.label: {term.text: returns[own.label, term.text] / reruns for term in own.terms} for own in lists}


def _rerun(model: Model, corpus: Corpus, number: int, reruns: int, progress: Progress) -> Model:
    """The warm-up is repeated too: most of the luck is in it."""
    plan = replace(model.plan, seed=(model.plan.seed + 1 + number) % 2**32)
    passes = max(1, plan.warmup + model.iteration)

    def reporting(done: int, size: int) -> Progress:
        stage = f"Rerun {number + 1} of {reruns}"
        return lambda _, share: progress(stage, (number + (done + size * share) / passes) / reruns)

    rerun = begin(corpus, model.categories, plan, warm_up(corpus, plan, reporting(0, plan.warmup)))
    while rerun.iteration < model.iteration:
        rerun = iterate(rerun, reporting(plan.warmup + rerun.iteration, 1))
    return guided(rerun)
