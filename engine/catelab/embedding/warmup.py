"""The unguided passes. They know nothing of categories, so every edit of the seeds starts from the same ones."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catelab.disk import save_array
from catelab.embedding.bags import Bags
from catelab.embedding.objective import NO_GUIDE
from catelab.embedding.pretrained import start as pretrained
from catelab.embedding.pretrained.general import vocabulary_vectors
from catelab.embedding.settings import Plan
from catelab.embedding.vectors import Vectors, unit
from catelab.errors import InputError
from catelab.progress import Progress, Training, silent
from catelab.text.corpus import Corpus


@dataclass(frozen=True, eq=False)
class WarmUp:
    vectors: Vectors
    known: np.ndarray  # each term in the pretrained source's own space; no columns without one

    @property
    def coverage(self) -> float:
        """The share of terms that the pretrained source knew."""
        return float(self.known.any(axis=1).mean())

    def save(self, folder: Path) -> None:
        self.vectors.save(folder)
        save_array(folder / "known.npy", self.known)

    @classmethod
    def load(cls, folder: Path) -> WarmUp:
        try:
            return cls(Vectors.load(folder), np.load(folder / "known.npy", allow_pickle=False))
        except (OSError, ValueError, EOFError) as error:
            raise InputError(f"The warm-up in {folder} is damaged. Train again.") from error


def warm_up(corpus: Corpus, plan: Plan, progress: Progress = silent) -> WarmUp:
    """Train without categories. The result is the same for all plans with the same `unguided()`."""
    from catelab.embedding.passes import Passes  # Numba is slow to import

    known = np.zeros((len(corpus.terms), 0), np.float32)
    if plan.pretrained:
        known = pretrained.look_up(plan.pretrained, corpus.terms, progress)
    first = vocabulary_vectors(corpus) if starts_general(corpus, plan) else known
    vectors, passes = _start(corpus, plan, first), Passes(corpus, plan)
    stage = Training.of("Warming up", range(plan.warmup))
    for number in stage.passes:
        report = lambda share, done=number: progress(stage, (done + share) / plan.warmup)  # noqa: E731
        vectors = passes.run(number, vectors, plan.objective, NO_GUIDE, report)
    return WarmUp(vectors, known.astype(np.float16))


def starts_general(corpus: Corpus, plan: Plan) -> bool:
    return plan.method.starts_general and not plan.pretrained and corpus.languages[:1] == ("en",)


def _start(corpus: Corpus, plan: Plan, known: np.ndarray) -> Vectors:
    random = np.random.default_rng(plan.seed)
    n_terms, n_documents = len(corpus.terms), corpus.n_documents if plan.method.learns_documents else 0

    def noise(count: int) -> np.ndarray:
        return (2 * random.random((count, plan.dimensions), np.float32) - 1) / plan.dimensions

    word, covered = noise(n_terms), known.any(axis=1)
    context, document = plan.method.blank(noise, n_terms), plan.method.blank(noise, n_documents)
    if covered.any():
        word[covered] = pretrained.reduce(known[covered], plan.dimensions)
        if n_documents:  # or the few gentle passes that follow would leave them nearly blank
            document = unit(document + Bags.of(corpus, []).means(corpus, word))
    return plan.method.constrained(Vectors(word, context, document, noise(0), np.ones(n_terms, np.float32)))
