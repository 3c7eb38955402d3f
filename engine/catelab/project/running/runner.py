"""Training inside a project, for the app and the command line alike."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from functools import cache
from threading import Thread

from catelab.coder.coder import with_answers
from catelab.embedding.bags import SAMPLE_TOKENS
from catelab.embedding.loop import begin, check_categories, iterate
from catelab.embedding.methods import Method
from catelab.embedding.model import Model
from catelab.embedding.passes import compile_kernels
from catelab.embedding.pretrained import download
from catelab.embedding.pretrained import start as pretrained
from catelab.embedding.pretrained.download import revision_of
from catelab.embedding.settings import Plan, Settings
from catelab.embedding.warmup import WarmUp, warm_up
from catelab.errors import InputError
from catelab.findings.snapshot import Snapshot
from catelab.progress import Progress, Stopped, silent
from catelab.project.project import Project
from catelab.project.running.snapshots import PendingSnapshots, Watcher
from catelab.project.storage.contents import warm_up_item
from catelab.project.storage.drafts import Draft
from catelab.project.storage.state import Round

CHECKPOINT_SECONDS = 3.0
CHECKPOINT_SHARE = 0.05
"""A checkpoint waits until it would save some seconds of work, and cost no more than this share of the time."""


def comparison_round(project: Project, own: Round, method: Method) -> Round:
    """Another method on the text, categories and settings of a round."""
    number, settings = max(project.state.rounds_made, own.number) + 1, own.settings.of_method(method)
    plan = settings.resolve(project.contents.corpus(own.text).n_tokens)
    warm = warm_up_item(own.text, plan)
    return Round(number, own.set_name, own.draft, own.text, settings, plan, warm, time.time(), comparison=True)


def themes_round(project: Project, set_name: str) -> Round:
    """JoSE without categories. Like a baseline, it stays out of the history and leaves the settings alone."""
    state, text, n_tokens = project.state, project.texts.current, project.texts.corpus().n_tokens
    settings = Settings("jose", pretrained=state.settings.pretrained)
    usual = settings.resolve(n_tokens)
    # All passes but one as warm-up, which takes no snapshots.
    settings = replace(settings, iterations=1, warmup=usual.warmup + usual.iterations - 1)
    plan, number = settings.resolve(n_tokens), state.rounds_made + 1
    return Round(
        number, set_name, Draft(), text, settings, plan, warm_up_item(text, plan), time.time(), comparison=True
    )


def continued_round(project: Project, set_name: str) -> Round:
    """The set's latest round if it can go on with the current text and settings, or else a new one."""
    fresh, latest = project.rounds.new(set_name), project.state.latest(set_name)
    if not latest or not latest.model or (latest.text, latest.settings) != (fresh.text, fresh.settings):
        return fresh
    if latest.finished and latest.draft != fresh.draft:  # a finished round keeps its categories, so branch off
        return replace(latest, number=fresh.number, started=fresh.started, seconds=0.0, restored_from=None)
    return latest


@cache
def load_kernels_meanwhile() -> Thread:
    """Compile the kernels, or load them from Numba's cache, on another thread. Training would report a failure."""
    thread = Thread(target=compile_kernels, daemon=True)  # so that quitting doesn't wait for the compiler
    thread.start()
    return thread


def fetch_start(plan: Plan, progress: Progress) -> Plan:
    """Returns the plan with the revision that came."""
    if plan.pretrained and pretrained.is_encoder(plan.pretrained):
        download.fetch(plan.pretrained, progress)
    return replace(plan, revision=revision_of(plan.pretrained))


def run(
    project: Project,
    round: Round,
    progress: Progress = silent,
    steps: int | None = None,
    watch: Watcher | None = None,
) -> Round:
    """Train to the plan's end, or for so many iterations. Call it while `project.store.working()`.

    A finished round gets one more iteration. With `watch`, every iteration has a snapshot, and not just the last.
    A new round whose passes were made before goes straight to its end: `replay.fill_in` adds the way there.
    """
    round = _Run(project, round, progress, watch, steps).train()
    if round.finished and round.draft.categories and not round.comparison:
        # Either stores the codes, so that they outlive the model. Someone who is watching needn't wait for that.
        if watch:
            project.codings.task(round)
        else:
            project.codings.own(round, progress)
    return round


def warmed_up(project: Project, round: Round, progress: Progress) -> WarmUp:
    if warm := project.contents.warm_up(round.warm_up):
        return warm
    warm = warm_up(project.contents.corpus(round.text), round.plan, progress)
    project.store.stage(round.warm_up, warm.save)
    project.store.set(warm_up=round.warm_up)
    return warm


def passes_done(project: Project, round: Round) -> Round | None:
    """An earlier round that made the very passes which this new one needs, so that it takes about a second."""
    if round.model or round.plan.passes_see_seeds:
        return None
    twins = (each for each in reversed(project.state.rounds) if each.model and each.warm_up == round.warm_up)
    return next((t for t in twins if t.iteration == round.plan.iterations and not t.plan.passes_see_seeds), None)


def _finished_passes(project: Project, round: Round, progress: Progress) -> Model | None:
    with suppress(InputError):  # damaged results must not stand in the way of new ones
        return project.rounds.model(twin, progress) if (twin := passes_done(project, round)) else None
    return None


def _last_snapshot(project: Project, round: Round) -> Snapshot | None:
    """What the first map is turned to match, so that it stays steady from round to round."""
    latest = project.state.latest(round.set_name)
    with suppress(InputError):  # damaged results must not stand in the way of new ones
        return project.rounds.snapshot(latest) if latest else None
    return None


class _Run:
    def __init__(
        self, project: Project, round: Round, progress: Progress, watch: Watcher | None, steps: int | None
    ) -> None:
        self._project, self._round, self._progress = project, round, progress
        self._watch, self._steps = watch, steps
        self._corpus = project.contents.corpus(round.text)
        self._draft = round.draft
        self._refused: Draft | None = None
        self._saved_at = time.monotonic()
        self._saving_takes = min(1.0, self._corpus.n_tokens / SAMPLE_TOKENS)  # a snapshot's seconds, until measured

    def train(self) -> Round:
        done = None if self._steps else _finished_passes(self._project, self._round, self._progress)
        model = self._informed(self._first_model(done))
        previous = _last_snapshot(self._project, self._round) if self._watch else None
        self._snapshots = PendingSnapshots(self._watch, previous, model)
        if not self._round.model:  # iteration 0, or else the last
            self._snapshots.add(self._round, model)
        for _ in range(0 if done else self._steps or self._round.iterations_left):
            try:
                self._draft, edited = self._with_edits(model)
                model = self._informed(iterate(edited, self._progress))
            except (Stopped, KeyboardInterrupt):
                self._save(model)
                raise
            finally:
                self._snapshots.wait()
            del edited  # on a large corpus, every live copy of the vectors counts
            self._round = replace(self._round, draft=self._draft)
            self._snapshots.add(self._round, model)
            if time.monotonic() - self._saved_at >= max(CHECKPOINT_SECONDS, self._saving_takes / CHECKPOINT_SHARE):
                model = self._save(model)
        model = self._save(model)
        self._project.contents.remember(self._round, model)
        return self._round

    def _first_model(self, after: Model | None) -> Model:
        round = self._round
        if round.model:
            return self._project.contents.model(round)
        if after is None:
            check_categories(self._corpus, round.draft.categories, round.plan)
        if (plan := fetch_start(round.plan, self._progress)) != round.plan:
            round = self._round = replace(round, plan=plan, warm_up=warm_up_item(round.text, plan))
        if after and (after.categories, after.plan) == (round.draft.categories, round.plan):
            return after  # at most the answers are new, and the rest of what it learned stands
        warm = warmed_up(self._project, round, self._progress)
        return begin(self._corpus, round.draft.categories, round.plan, warm, after)

    def _informed(self, model: Model) -> Model:
        """With the analyst's answers, and at the last iteration with the encoder's reading of the text."""
        if model.lacks_passages:
            model = model.but(passages=self._project.rounds.passages(self._round, self._progress))
        round = replace(self._round, draft=self._draft)
        return with_answers(model, self._project.answers.told(round).answers)

    def _with_edits(self, model: Model) -> tuple[Draft, Model]:
        own, draft = self._round.draft, self._project.state.set(self._round.set_name).draft
        if self._round.comparison or draft in (own, self._refused):
            return own, model
        warm = warmed_up(self._project, self._round, self._progress)
        try:
            return draft, begin(self._corpus, draft.categories, model.plan, warm, after=model)
        except InputError as error:  # a mistyped seed is no reason to lose the run
            self._refused = draft
            return own, replace(model, warnings=(*model.warnings, f"Your latest edit was not applied. {error}"))

    def _save(self, model: Model) -> Model:
        if model.iteration == self._round.iteration:
            return model
        started = time.monotonic()
        model, snapshots = self._snapshots.hand_over(model)
        seconds = self._round.seconds + time.monotonic() - self._saved_at
        round = replace(self._round, plan=model.plan, seconds=seconds)
        self._round, self._saved_at = self._project.rounds.save(round, model, snapshots), time.monotonic()
        self._saving_takes = self._saved_at - started
        return model
