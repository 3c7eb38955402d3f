"""How long work will take, and how much memory: roughly beforehand, and by the clock while it runs."""

from __future__ import annotations

import time
from dataclasses import dataclass

from catelab.mapping import RESIDENT_BYTES
from catelab.progress import Training
from catelab.project.project import Project
from catelab.project.running.runner import passes_done
from catelab.project.storage.state import Round

LONG_SECONDS = 20
"""Work that should take longer than this is announced."""

_TOKENS_A_SECOND = 2.5e6  # a laptop core at 100 dimensions, window 5 and 5 negatives
_SECONDS_AFTER_A_PASS = 0.5
_BASE_BYTES = 500e6
_BYTES_A_TOKEN = 17  # the mapped tokens and word stream, and a seeded copy
_MOST_TEXT_BYTES = 4 * RESIDENT_BYTES  # larger arrays stay on disk
_LIVE_COPIES = 3  # of the vectors: the warm-up's, the last iteration's and the next


@dataclass(frozen=True)
class Estimate:
    """Good to a factor of two or three."""

    seconds: float
    bytes: int


def estimate(project: Project, set_name: str, reruns: int = 0) -> Estimate:
    """For the next round, or for so many reruns of it to measure stability."""
    return estimate_round(project, project.rounds.new(set_name), reruns)


def estimate_round(project: Project, round: Round, reruns: int = 0) -> Estimate:
    """For what is left of a round."""
    plan, corpus, iterations = round.plan, project.contents.corpus(round.text), round.iterations_left
    needs_warm_up = reruns or not project.store.path(round.warm_up).exists()
    if not reruns and passes_done(project, round):
        iterations = 0
    work = corpus.n_tokens * plan.dimensions / 100 * plan.window / 5 * (plan.negatives + 1) / 6
    passes = iterations + (plan.warmup if needs_warm_up else 0)
    seconds = passes * work / (_TOKENS_A_SECOND * plan.threads) + max(1, iterations) * _SECONDS_AFTER_A_PASS
    rows = 2 * len(corpus.terms) + (corpus.n_documents if plan.method.learns_documents else 0)
    text = min(corpus.n_tokens * _BYTES_A_TOKEN, _MOST_TEXT_BYTES)
    memory = _BASE_BYTES + text + _LIVE_COPIES * rows * plan.dimensions * 4
    return Estimate(seconds * max(1, reruns), int(memory))


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 90 * 60 else f"{seconds / 3600:.1f} hours"


def forecast(project: Project, set_name: str, reruns: int = 0) -> str:
    """What to know before starting a round, or so many reruns of it. Empty if there is nothing."""
    notes, expected = [], estimate(project, set_name, reruns)
    if expected.seconds > LONG_SECONDS:
        notes.append(
            f"Training takes roughly {duration(expected.seconds)} and {expected.bytes / 1e9:.1f} GB of memory."
        )
    plan = project.state.settings.resolve(project.texts.corpus().n_tokens)
    if not plan.repeatable:
        notes.append(f"Training uses {plan.threads} threads, so a run won't repeat exactly. One thread does repeat.")
    return " ".join(notes)


class Pace:
    """Turns the stages of some work into one share, and the share into seconds left."""

    def __init__(self, round: Round | None = None, steps: int = 0) -> None:
        self._start = self._end = round.plan.warmup + round.iteration + steps if round else 0  # in passes
        self._first: tuple[float, float] | None = None

    def measure(self, stage: str, share: float) -> tuple[float, float | None]:
        if self._end:
            if not isinstance(stage, Training):
                return share, None  # a download or a look-up, before the passes
            self._start = min(self._start, stage.passes.start)
            share = (stage.passes.start + share * len(stage.passes) - self._start) / (self._end - self._start)
        now = time.monotonic()
        began, first_share = self._first = self._first or (now, share)
        gained = share - first_share
        return share, (now - began) * (1 - share) / gained if gained > 0.02 else None
