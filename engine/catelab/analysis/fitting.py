"""Training with the coder as its judge of documents."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from catelab.analysis.coding.words import coder_from, word_coder
from catelab.progress import Progress, silent
from catelab.text.categories.codebook import Categories
from catelab.text.corpus import Corpus
from catelab.training.bags import Bags
from catelab.training.loop import begin, check_categories, iterate
from catelab.training.model import Model
from catelab.training.pull import Judgement
from catelab.training.settings import Plan
from catelab.training.warmup import warm_up


def train(corpus: Corpus, categories: Categories, plan: Plan, progress: Progress = silent) -> Model:
    """A whole run, in memory."""
    check_categories(corpus, categories, plan)
    model = begin(corpus, categories, plan, warm_up(corpus, plan, progress))
    while not model.finished:
        model = iterate(model, progress)
    return guided(model)


def guided(model: Model) -> Model:
    """The model with its method's pull. No later pass depends on it, so only what is shown or kept needs it."""
    if model.pull or not model.plan.guided:
        return model
    return replace(model, pull=model.plan.method.pull(model, _judge))


def guided_with_coder(model: Model) -> Model:
    """For a model whose terms will be ranked. That needs a coder too, and the two are fitted side by side."""
    if model.pull or not model.plan.guided:
        return model
    with ThreadPoolExecutor(1) as beside:
        coder = beside.submit(model.derived, word_coder)
        result = guided(model)
    result.keep(word_coder, coder.result())  # it reads the unguided vectors, so it is the same for both
    return result


def _judge(model: Model, bags: Bags) -> Judgement:
    coder = coder_from(model, bags)
    return Judgement(coder.members, coder.judge(bags.weights)[0])
