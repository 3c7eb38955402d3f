"""Algorithm 1, one iteration at a time. Each step takes a model and returns a new one."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from catelab.codebook.categories import Categories
from catelab.codebook.seeds import SeededCorpus, seed_corpus
from catelab.embedding.bags import Bags
from catelab.embedding.model import Model, with_carriers
from catelab.embedding.objective import NO_GUIDE
from catelab.embedding.passes import Passes
from catelab.embedding.pretrained import start as pretrained
from catelab.embedding.representatives import guided_losses, with_next_words
from catelab.embedding.selection import company
from catelab.embedding.settings import Plan
from catelab.embedding.vectors import TERM_ROWS, TermSets, Vectors, flatten
from catelab.embedding.warmup import WarmUp, warm_up
from catelab.errors import InputError
from catelab.progress import Progress, Training, silent
from catelab.text.corpus import Corpus


def make_passes(corpus: Corpus, categories: Categories, plan: Plan, progress: Progress = silent) -> Model:
    """All those of a run, for `guided` to follow."""
    check_categories(corpus, categories, plan)
    model = begin(corpus, categories, plan, warm_up(corpus, plan, progress))
    while not model.finished:
        model = iterate(model, progress)
    return model


def check_categories(corpus: Corpus, categories: Categories, plan: Plan) -> SeededCorpus:
    """Refuse categories that can't be trained, before any time is spent on the warm-up."""
    if plan.method.takes_guidance and not categories:
        raise InputError("CatE needs at least one category. Name one, or choose word2vec or JoSE, which need none.")
    return seed_corpus(corpus, categories, allow_absent=pretrained.is_encoder(plan.pretrained))


def begin(corpus: Corpus, categories: Categories, plan: Plan, warm: WarmUp, after: Model | None = None) -> Model:
    """Iteration 0: the warm-up's vectors, with categories at their seeds. It trains nothing, and so is quick.

    With `after`, the new categories take over that model's vectors and iteration instead: an edit in the middle
    of a run, or after it.
    """
    seeded = check_categories(corpus, categories, plan)
    order = sorted(range(len(categories)), key=lambda at: sorted(categories.members[at].seeds))
    found, notes = _seeds_and_stand_ins(seeded, plan, warm)
    seed_ids = [sorted(found[at]) for at in order]
    parts = [own or company(seeded.corpus, term) for term, own in sorted(seeded.parts.items())]
    vectors = _with_added_terms(after.trained if after else warm.vectors, corpus, parts, plan)
    if plan.passes_see_seeds:  # each category starts at the mean of its seeds
        new = {seed: own for seed, own in seeded.carriers.items() if not (after and seed in after.carriers)}
        rows = {name: with_carriers(getattr(vectors, name), new, corpus) for name in TERM_ROWS}
        vectors = replace(vectors, **rows)
        vectors = replace(vectors, category=np.array([vectors.word[ids].mean(axis=0) for ids in seed_ids]))
    if plan.pretrained and warm.coverage < 1:
        notes.append(f"The pretrained vectors cover {warm.coverage:.0%} of the terms; the rest start from nothing.")
    return Model(
        seeded.corpus,
        corpus,
        categories,
        plan,
        vectors,
        Bags.of(seeded.corpus, flatten(seed_ids)),
        labels=[categories.labels[at] for at in order],
        seed_ids=seed_ids,
        rejected_ids=[seeded.rejected_ids[at] for at in order],
        representative_ids=[[] for _ in order],
        parts=parts,
        carriers=seeded.carriers,
        topics=after.topics if after else None,
        passages=after.passages if after else None,
        iteration=after.iteration if after else 0,
        warnings=(*seeded.warnings, *notes),
    )


def iterate(model: Model, progress: Progress = silent) -> Model:
    """One pass over the corpus, for `guided` to follow. Works past the plan's end too."""
    plan, number = model.plan, model.plan.warmup + model.iteration
    report = partial(progress, Training.of(f"Iteration {model.iteration + 1}", range(number, number + 1)))
    if plan.passes_see_seeds:  # Eq. 12, then the choice of representative words
        trained = Passes(model.corpus, plan).run(number, model.trained, *guided_losses(model), report)
        model = _after_pass(model, trained)
        return replace(model, representative_ids=with_next_words(model))
    own = _with_added_terms(model.trained, model.unseeded, [], plan)
    trained = Passes(model.unseeded, plan).run(number, own, plan.objective, NO_GUIDE, report)
    return _after_pass(model, _with_added_terms(trained, model.unseeded, model.parts, plan))


def _after_pass(model: Model, trained: Vectors) -> Model:
    """Without what was learned on the last vectors."""
    return replace(model, trained=trained, topics=None, guidance=None, iteration=model.iteration + 1)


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


def _with_added_terms(vectors: Vectors, unseeded: Corpus, parts: TermSets, plan: Plan) -> Vectors:
    """The rows of the corpus's own terms, and the mean of its parts for each term that a seed added."""
    own = {name: getattr(vectors, name)[: len(unseeded.terms)] for name in TERM_ROWS}
    if not parts:
        return replace(vectors, **own)
    means = {name: np.array([rows[ids or slice(None)].mean(axis=0) for ids in parts]) for name, rows in own.items()}
    added = plan.method.constrained(replace(vectors, document=vectors.document[:0], **means))
    return replace(vectors, **{name: np.concatenate([own[name], getattr(added, name)]) for name in own})
