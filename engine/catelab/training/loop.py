"""Algorithm 1, one iteration at a time. Each step takes a model and returns a new one."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from catelab.errors import InputError
from catelab.progress import Progress, Training, silent
from catelab.text.categories.codebook import Categories
from catelab.text.categories.seeds import SeededCorpus, seed_corpus
from catelab.text.corpus import Corpus
from catelab.training.bags import Bags
from catelab.training.model import Model
from catelab.training.objective import NO_GUIDE
from catelab.training.passes import Passes
from catelab.training.pretrained import start as pretrained
from catelab.training.settings import Plan
from catelab.training.vectors import TermSets, Vectors, flatten
from catelab.training.warmup import WarmUp, warm_up


def check_categories(corpus: Corpus, categories: Categories, plan: Plan) -> SeededCorpus:
    """Refuse categories that can't be trained, before any time is spent on the warm-up."""
    if plan.method.takes_guidance and not categories:
        raise InputError("CatE needs at least one category. Name one, or choose word2vec or JoSE, which need none.")
    return seed_corpus(corpus, categories, allow_absent=pretrained.is_encoder(plan.pretrained))


def begin(corpus: Corpus, categories: Categories, plan: Plan, warm: WarmUp, after: Model | None = None) -> Model:
    """Iteration 0: the warm-up's vectors, with categories at their seeds. It trains nothing, and so is quick.

    With `after`, the new categories take over that model's vectors and iteration instead: an edit in the middle
    of a run, or a preview of the next one.
    """
    seeded = check_categories(corpus, categories, plan)
    order = sorted(range(len(categories)), key=lambda at: sorted(categories.members[at].seeds))
    found, notes = _seeds_and_stand_ins(seeded, plan, warm)
    seed_ids = [sorted(found[at]) for at in order]
    vectors = _with_added_terms(seeded, after.vectors if after else warm.vectors, after.corpus if after else corpus)
    vectors = replace(plan.method.constrained(vectors), document=vectors.document)
    means = np.array([vectors.word[ids].mean(axis=0) for ids in seed_ids], np.float32).reshape(-1, plan.dimensions)
    if plan.pretrained and warm.coverage < 1:
        notes.append(f"The pretrained vectors cover {warm.coverage:.0%} of the terms; the rest start from nothing.")
    return Model(
        seeded.corpus,
        categories,
        plan,
        replace(vectors, category=plan.method.category_start(means)),
        Bags.of(seeded.corpus, flatten(seed_ids)),
        labels=[categories.labels[at] for at in order],
        seed_ids=seed_ids,
        rejected_ids=[seeded.rejected_ids[at] for at in order],
        representative_ids=[[] for _ in order],
        iteration=after.iteration if after else 0,
        warnings=(*seeded.warnings, *notes),
    )


def iterate(model: Model, progress: Progress = silent) -> Model:
    """One pass over the corpus on Eq. 12, then the choice of representative words. Works past the plan's end too."""
    plan, number = model.plan, model.plan.warmup + model.iteration
    stage = Training.of(f"Iteration {model.iteration + 1}", range(number, number + 1))
    objective, guide = plan.method.guidance(model) if plan.guided else (plan.method.objective(plan), NO_GUIDE)
    vectors = Passes(model.corpus, plan).run(
        number, model.vectors, objective, guide, lambda share: progress(stage, share)
    )
    model = replace(model, vectors=vectors, iteration=model.iteration + 1)
    return replace(model, representative_ids=plan.method.select(model)) if plan.guided else model


def train(corpus: Corpus, categories: Categories, plan: Plan, progress: Progress = silent) -> Model:
    """A whole run, in memory."""
    check_categories(corpus, categories, plan)
    model = begin(corpus, categories, plan, warm_up(corpus, plan, progress))
    while not model.finished:
        model = iterate(model, progress)
    return model


def _seeds_and_stand_ins(seeded: SeededCorpus, plan: Plan, warm: WarmUp) -> tuple[TermSets, list[str]]:
    absent = sorted(seed for seeds in seeded.absent for seed in seeds)
    if not absent or not plan.pretrained:
        return seeded.seed_ids, []
    allowed = ~seeded.corpus.is_stop
    allowed[flatten(seeded.seed_ids + seeded.rejected_ids)] = False
    chosen = pretrained.stand_ins(plan.pretrained, absent, warm.known.astype(np.float32), allowed[: len(warm.known)])
    if not all(chosen.values()):
        raise InputError("The text has too few distinct words for this many seeds. Add text, or use fewer seeds.")
    notes = [
        f'"{seed}" does not occur, so its closest terms stand in: {", ".join(seeded.corpus.terms[i] for i in ids)}.'
        for seed, ids in chosen.items()
    ]
    pairs = zip(seeded.seed_ids, seeded.absent, strict=True)
    return [ids + flatten([chosen[seed] for seed in seeds]) for ids, seeds in pairs], notes


def _with_added_terms(seeded: SeededCorpus, vectors: Vectors, trained_on: Corpus) -> Vectors:
    """Give a row to each seed that became a term: the one it had, or else the mean of its parts."""
    terms, n_base = seeded.corpus.terms, len(seeded.corpus.terms) - len(seeded.parts)
    sources = [
        [trained_on.index[terms[term]]] if terms[term] in trained_on.index else parts or _company(seeded.corpus, term)
        for term, parts in sorted(seeded.parts.items())
    ]

    def extended(rows: np.ndarray) -> np.ndarray:
        added = [rows[[row for row in source if row < len(rows)] or slice(None)].mean(axis=0) for source in sources]
        return np.concatenate([rows[:n_base], added]) if added else rows[:n_base]

    return replace(vectors, **{name: extended(getattr(vectors, name)) for name in ("word", "context", "kappa")})


def _company(corpus: Corpus, term: int) -> list[int]:
    """The content words around a rare term's uses."""
    around = (np.flatnonzero(corpus.tokens == term)[:, None] + np.arange(-10, 11)).clip(0, corpus.n_tokens - 1)
    neighbours = corpus.tokens[around.ravel()]
    return neighbours[~corpus.is_stop[neighbours] & (neighbours <= corpus.lexicon.unit_term.max())].tolist()
