"""A project's training, one task at a time, with a status that any page or tab can poll."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Lock, Timer
from typing import Any

from threadpoolctl import threadpool_limits

from catelab.coder.lists.stability import measure_stability
from catelab.disk import UNHARMED, cause_of
from catelab.embedding.methods import Method
from catelab.embedding.model import Model
from catelab.embedding.warmup import WarmUp, warm_up
from catelab.errors import InputError
from catelab.findings.maps.mapper import Mapper
from catelab.findings.snapshot import Snapshot
from catelab.mapping import release_freed_memory
from catelab.progress import Progress, Stopped, silent
from catelab.project.project import Project
from catelab.project.running import replay, runner
from catelab.project.running.following import Following
from catelab.project.running.pacing import Pace
from catelab.project.running.results import Results, stored_results
from catelab.project.storage.contents import warm_up_item
from catelab.project.storage.items import Item
from catelab.project.storage.state import Round
from catelab.tasks import Task, log_failure

_NEXT_EDIT_SECONDS = 3.0  # edits come in bursts
_TIDYING_SECONDS = 2.0
_MOST_TOKENS_EARLY = 10_000_000  # nobody has asked for that work yet

Shares = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Status:
    """What a job is doing, or how its last work ended."""

    task: str = ""  # "train", "compare", "themes" or "stability"
    running: bool = False
    stage: str = ""
    share: float = 0.0
    seconds_left: float | None = None
    stopped: bool = False
    error: str | None = None
    # The rounds being trained, from their first snapshot until the work ends: by a baseline's method, or else None.
    live: dict[Method | None, Results] = field(default_factory=dict)


class Job:
    """Each command returns at once. All but `follow` and `stop` raise InputError if the job is still running."""

    def __init__(self, project: Project) -> None:
        self.status = Status()
        self._project, self._lock = project, Lock()
        self._task: Task[None] | None = None
        self._progress: Progress = silent  # the task's
        self._pace = Pace()
        self._stability: tuple[object, Shares] | None = None
        self._following = Following(project)
        self._training: str | None = None  # the set whose own round the work is, and that round once it is known
        self._round: Round | None = None
        self._early: Task[WarmUp] | None = None  # its version is the warm-up's item

    def warm_up_early(self) -> None:
        """Start the passes that any seeds will need, while the user is still naming categories."""
        state = self._project.state
        with self._lock, suppress(InputError):  # training will say what is wrong
            if self.status.running or not state.text or state.settings.pretrained:
                return
            corpus = self._project.contents.corpus(state.text)
            item = warm_up_item(state.text, plan := state.settings.resolve(corpus.n_tokens))
            is_wanted = item not in state.items() and corpus.n_tokens <= _MOST_TOKENS_EARLY
            if not self._drop_early_unless(item) and is_wanted:
                self._early = Task(partial(warm_up, corpus, plan), item)

    def follow(self, set_name: str, start: bool = False) -> None:
        """Train the set whenever its results are behind what is stored. A set's first round waits for `start`.

        An edit made meanwhile is trained next, and several together. Work that the edit makes pointless is stopped.
        """
        with self._lock:
            if self._following.note(set_name, start) and self.status.task == "train":
                self.status = replace(self.status, error=None, stopped=False)
            is_due = self._following.due() == set_name
            if not self.status.running and (is_due or start):
                self._catch_up(set_name)
            elif self._task and self.status.running and is_due and self._is_pointless():
                self._task.stop()

    def run(self, set_name: str) -> None:
        """A new round, from the warm-up to the end."""
        self._start("train", partial(self._new_round, set_name), set_name)

    def step(self, set_name: str) -> None:
        """One iteration: the next of an unfinished round, or else the first of a new one."""

        def work() -> None:
            round = runner.continued_round(self._project, set_name)
            self._train(self._project.rounds.new(set_name) if round.finished else round, steps=1)

        self._start("train", work, set_name)

    def resume(self, set_name: str) -> None:
        """Continue the latest round to its end, or for one more iteration if it is there already."""
        self._start("train", lambda: self._train(runner.continued_round(self._project, set_name)), set_name)

    def restore(self, number: int) -> None:
        """Bring an earlier round back, training it again if its model was pruned."""

        set_name = self._project.state.round(number).set_name

        def work() -> None:
            if not self._project.rounds.restore(number, self._report):
                self._train(replace(self._project.rounds.new(set_name), restored_from=number))

        self._start("train", work, set_name)

    def compare(self, set_name: str, method: Method) -> None:
        """Train a baseline beside the set's latest finished round. See `results(set_name, method)`."""
        own = self._project.rounds.result(set_name)
        self._start("compare", lambda: self._train(runner.comparison_round(self._project, own, method)))

    def run_beside(self, set_name: str, method: Method) -> None:
        """A new round and its baseline, an iteration of each by turns, so that both can be watched."""
        self._start("train", partial(self._train_by_turns, set_name, method), set_name)

    def learn_themes(self, set_name: str) -> None:
        """Train the vectors that a `Discovery` needs."""
        self._start("themes", lambda: self._train(runner.themes_round(self._project, set_name)))

    def measure_stability(self, round: Round, reruns: int = 5, ranking: str | None = None, count: int = 10) -> None:
        def work() -> None:
            model, corpus = self._project.rounds.model(round), self._project.contents.corpus(round.text)
            self._stability = round.model, measure_stability(model, corpus, reruns, ranking, count, self._report)

        self._start("stability", work)

    def stability(self, round: Round) -> Shares | None:
        """By label and term, the share of reruns that list it, if this round was the last one measured."""
        return self._stability[1] if self._stability and self._stability[0] == round.model else None

    def stop(self) -> None:
        """The iterations that are done are kept."""
        with self._lock:
            if self.status.running and self._training:
                self._following.drop(self._training, self._following.recipe(self._training))
            if self._task:
                self._task.stop()

    def fill_in(self, round: Round, progress: Progress) -> None:
        """Add the iterations that a quick round went past. It waits for them, and gives way to any other work."""
        made = self._project.state.rounds_made

        def give_way(stage: str, share: float) -> None:
            progress(stage, share)
            if self.status.running or self._project.state.rounds_made != made:
                raise Stopped

        time.sleep(_NEXT_EDIT_SECONDS)
        replay.fill_in(self._project, round, give_way)

    def wait(self) -> Status:
        while self._task and self.status.running:
            self._task.result()
        return self.status

    def results(self, set_name: str, comparison: Method | None = None) -> Results | None:
        """What to show of a set, or of its baseline of some method: the round in training, or else the latest."""
        if (live := self.status.live.get(comparison)) and live.round.set_name == set_name:
            return live
        state = self._project.state
        round = state.comparison(set_name, comparison) if comparison else state.latest(set_name)
        return stored_results(self._project, round) if round else None

    def _start(self, task: str, work: Callable[[], None], training: str | None = None) -> None:
        with self._lock:
            if self.status.running:
                raise InputError("This project is still at work. Wait for it to finish, or stop it.")
            self._begin(task, work, training)

    def _begin(self, task: str, work: Callable[[], None], training: str | None) -> None:
        tried = training and self._following.recipe(training)
        self._training = training
        self._pace, self._round, self.status = Pace(), None, Status(task, running=True, stage="Starting")
        self._task = Task(partial(self._work, work, tried))

    def _is_pointless(self) -> bool:
        """Passes over the same text with the same settings serve any seeds, and so go on."""
        state, round = self._project.state, self._round
        if self.status.task == "train":
            return round is not None and (round.text, round.settings) != (state.text, state.settings)
        return self.status.task in ("compare", "stability")

    def _catch_up(self, set_name: str) -> None:
        self._begin("train", partial(self._new_round, set_name), set_name)

    def _new_round(self, set_name: str) -> None:
        self._train(self._project.rounds.new(set_name))

    def _work(self, work: Callable[[], None], tried: object, progress: Progress) -> None:
        self._progress = progress
        outcome, due = self._attempt(work), None
        with self._lock:
            if self._training and outcome.get("error"):
                self._following.drop(self._training, tried)
            with suppress(InputError):  # the project has gone, or is damaged
                due = self._following.due()
            if due:
                self._catch_up(due)
            else:
                self.status = replace(self.status, running=False, seconds_left=None, live={}, **outcome)
                # Later, since a page is waiting for the result now.
                tidying = Timer(_TIDYING_SECONDS, self._tidy)
                tidying.daemon = True
                tidying.start()

    def _tidy(self) -> None:
        if not self.status.running:
            release_freed_memory()

    def _attempt(self, work: Callable[[], None]) -> dict[str, Any]:
        outcome: dict[str, Any] = {"share": 1.0}
        try:
            with self._project.store.working():
                work()
        except Stopped:
            outcome = {"stopped": True}
        except InputError as error:
            outcome = {"error": str(error)}
        except MemoryError:
            outcome = {
                "error": "There is not enough memory. Use less text, fewer dimensions or a higher minimum count."
            }
        except OSError as error:
            outcome = {"error": f"The work failed. {cause_of(error)} {UNHARMED}"}
        except Exception:  # a page must never wait for a thread that has died
            log_failure("A job")
            outcome = {"error": f"The work failed unexpectedly; the app's terminal has the details. {UNHARMED}"}
        return outcome

    def _publish(self, **changes: Any) -> None:
        with self._lock:
            self.status = replace(self.status, **changes)

    def _report(self, stage: str, share: float) -> None:
        self._progress(stage, share)
        share, seconds_left = self._pace.measure(stage, share)
        self._publish(stage=stage, share=share, seconds_left=seconds_left)

    def _train(self, round: Round, steps: int | None = None) -> None:
        self._pace, self._round = Pace(round, steps or round.iterations_left), round
        self._run(round, steps)

    def _train_by_turns(self, set_name: str, method: Method) -> None:
        project, own = self._project, self._project.rounds.new(set_name)
        other = runner.comparison_round(project, own, method)
        # Most passes are the warm-ups', so those are made side by side.
        runner.fetch_start(own.plan, self._report)
        warming = Task(partial(warm_up, project.contents.corpus(own.text), other.plan))
        self._pace, self._round = Pace(own, own.iterations_left), own
        try:
            own = self._run(own, 1)
            self._store_warm_up(other, warming, f"Warming up {other.plan.method.title}")
        finally:
            warming.stop()
        while not (own.finished and other.finished):
            other = other if other.finished else self._run(other, 1)
            own = own if own.finished else self._run(own, 1)

    def _run(self, round: Round, steps: int | None) -> Round:
        if runner.load_kernels_meanwhile().is_alive():
            self._publish(stage="Compiling the engine")
        if early := self._drop_early_unless(round.warm_up):
            self._early = None
            try:
                self._store_warm_up(round, early)
            finally:
                early.stop()
        return runner.run(self._project, round, self._report, steps, self._watch)

    def _drop_early_unless(self, item: Item) -> Task[WarmUp] | None:
        if (early := self._early) and early.version != item:
            early.stop()
            early = self._early = None
        return early

    def _store_warm_up(self, round: Round, warming: Task[WarmUp], stage: str | None = None) -> None:
        while not warming.ends_within(0.05):
            self._report(stage or warming.stage or self.status.stage, warming.share)
        self._project.store.stage(round.warm_up, warming.result().save)
        self._project.store.set(warm_up=round.warm_up)

    def _watch(self, round: Round, model: Model, snapshot: Snapshot) -> None:
        side = round.plan.method if round.comparison else None
        with self._lock:
            live = self.status.live.get(side)
            earlier = live.snapshots if live else map(self._project.contents.snapshot, round.snapshots.values())
            results = Results(replace(round, iteration=model.iteration), (*earlier, snapshot), lambda: model)
            self.status = replace(self.status, live=self.status.live | {side: results})


class Jobs:
    """Make one for the whole process, so that work outlives clicks, reloads and tabs."""

    def __init__(self, mapper: Mapper | None = None) -> None:
        self.mapper, self._lock = mapper or Mapper(), Lock()
        self._jobs: dict[Path, Job] = {}

    def prepare(self) -> None:
        """Start compiling the kernels and the UMAP worker, while the user is still choosing text. Returns at once."""
        # Under load, a snapshot took 1.4 s of CPU with BLAS's default threads and 0.5 s with one.
        threadpool_limits(1, "blas")
        # Each NumPy call of a job gives up the GIL, and by default waits 5 ms for a drawing page to hand it back.
        sys.setswitchinterval(0.0002)
        runner.load_kernels_meanwhile()
        self.mapper.start()

    @property
    def kernels_ready(self) -> bool:
        return not runner.load_kernels_meanwhile().is_alive()

    def of(self, project: Project) -> Job:
        with self._lock:
            return self._jobs.setdefault(project.folder, Job(project))

    def close(self) -> None:
        for job in list(self._jobs.values()):
            job.stop()
            job.wait()
        self.mapper.close()
