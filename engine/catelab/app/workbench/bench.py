"""The conversation with the workbench in a browser: it says what was done and what it holds, and is told what's new."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from msgspec import Struct, to_builtins

from catelab.app.workbench.asking import asked_label, edge_part, questions_part
from catelab.app.workbench.counting import ShareCounter
from catelab.app.workbench.lists import View, map_part, round_part, shown_snapshot
from catelab.app.workbench.notices import Notice, about_codes, gravest_first, notices
from catelab.app.workbench.operations import Inbox, Operation, Receipt
from catelab.app.workbench.parts import Parts, changed_parts
from catelab.app.workbench.seeds import SeedBook
from catelab.app.workbench.topics import topics_part
from catelab.app.workbench.word import matches_part, previews_part, word_part
from catelab.errors import InputError
from catelab.findings.maps.mapper import Mapper
from catelab.findings.maps.projection import Frame
from catelab.findings.snapshot import Snapshot
from catelab.project.project import Project
from catelab.project.running.jobs import Job, Status
from catelab.project.running.pacing import duration, forecast
from catelab.project.running.replay import missing_iterations
from catelab.project.running.results import Results, is_outdated
from catelab.project.views.maps import Maps

_MOST_TOKENS_REPLAYED = 10_000_000
_MOST_MAPS_AHEAD = 12  # of a replay; the others are laid out when they are shown


class Message(Struct, frozen=True):
    """Each says everything, since Streamlit passes on only the last of several."""

    serial: int = 0
    operations: tuple[Operation, ...] = ()
    view: View = View()
    word: str = ""  # the picked one
    query: str = ""  # what is being typed
    asking: str = ""  # the key of the category to ask about, if the analyst chose one
    edge: str = ""  # and of that whose line is in view
    held: dict[str, int] = {}  # the version of each part that the browser has


class _Pending(NamedTuple):
    map: bool = False
    shares: bool = False
    iterations: bool = False
    replay: bool = False
    texts: bool = False
    previews: bool = False


class Bench:
    """One for a project, shared by its tabs."""

    def __init__(self, project: Project, job: Job, mapper: Mapper) -> None:
        self._project, self._job, self.inbox = project, job, Inbox(project, job)
        self._mapper, self._shares = mapper, ShareCounter(project)

    def hear(self, set_name: str, message: Message) -> dict[str, Receipt]:
        """Carry out the operations, and set the training going that they call for. Returns their receipts."""
        receipts = self.inbox.take(message.operations)
        self._job.follow(set_name)
        return receipts

    def answer(self, set_name: str, message: Message) -> dict[str, Any]:
        receipts = self.hear(set_name, message)
        # This first: once it says idle, the results are final.
        status, found = self._job.status, []
        try:
            results = self._job.results(set_name)
        except InputError as error:
            results, found = None, [Notice("error", str(error))]
        seeds, seeds_key = self._seeds(set_name)
        shown, frame, pending = None, None, _Pending()
        if results:
            shown = shown_snapshot(results, message.view)
            maps = Maps(self._project, results, message.view.projection, self._mapper)
            pending, frame = self._prepare(maps, shown, status), maps.frame(shown)
            found += about_codes(results.round, self._shares.latest(results.round))
        found += notices(self._project, set_name, seeds, status, shown)
        to_judge, is_coming = self._texts_to_judge(results, message)
        previews, are_coming = self._previews(results, status)
        pending = pending._replace(texts=is_coming, previews=are_coming)
        parts: Parts = {
            "categories": ((seeds_key, seeds.unchecked), seeds.part),
            **to_judge,
            **previews,
            **self._result_parts(results, frame, seeds_key, message),
        }
        return {
            "serial": message.serial,
            "receipts": to_builtins(receipts),
            **changed_parts(parts, message.held),
            "status": self._status(set_name, status, results, seeds, pending),
            "notices": [asdict(each) for each in gravest_first(found)],
            "shares": results and shown and self._shares.part(results, shown),
        }

    def _seeds(self, set_name: str) -> tuple[SeedBook, Hashable]:
        project, state = self._project, self._project.state
        own = state.set(set_name)
        key = (
            (project.folder, set_name, project.texts.current.corpus, state.settings.pretrained),
            (own.categories, *own.draft.colours.values(), *(each.categories for each in own.earlier[-1:])),
            own.last_replaced,
        )
        seeds = project.memory.recall("seed books", key, lambda: SeedBook(project, set_name))
        seeds.check_some()
        return seeds, key

    def _result_parts(self, results: Results | None, frame: Frame | None, seeds: Hashable, message: Message) -> Parts:
        project, word, query, view = self._project, message.word, message.query, message.view
        corpus = project.texts.current.corpus
        trained = results and (results.round.started, *(each.iteration for each in results.snapshots))
        found = project.memory.recall(
            "words", (project.folder, word, corpus, frame), lambda: word and word_part(project, results, frame, word)
        )
        point = found.get("point") if found else None
        extra = None if frame and point in frame.points else point
        return {
            "round": ((trained, view), lambda: results and round_part(project, results, view)),
            "map": (
                (frame, view, seeds, extra),
                lambda: results and frame and map_part(project, results, view, frame, extra),
            ),
            "topics": (
                results and (results.round.started, results.snapshot.iteration),
                lambda: results and topics_part(project, results),
            ),
            "word": ((word, corpus, frame), lambda: found or None),
            "matches": ((query, corpus), partial(matches_part, project, query)),
        }

    def _texts_to_judge(self, results: Results | None, message: Message) -> tuple[Parts, bool]:
        """They are found in the background, while the browser keeps the last ones. Also says if any is to come."""
        parts: Parts = {"questions": (None, lambda: None), "edge": (None, lambda: None)}
        if not (results and results.round.finished and results.round.draft.categories):
            return parts, False
        memory, round, is_coming = self._project.memory, results.round, False
        for name, make, key in ("questions", questions_part, message.asking), ("edge", edge_part, message.edge):
            if (key or name == "questions") and (label := asked_label(results, key)):
                about = self._project.folder, round.started, round.iteration, label
                if memory.prepare(name, about, partial(make, self._project, results, label)):
                    is_coming = True
                    del parts[name]
                else:
                    parts[name] = about, partial(memory.peek, name, about)
        return parts, is_coming

    def _previews(self, results: Results | None, status: Status) -> tuple[Parts, bool]:
        """Likewise, once no training has to wait for them."""
        if not results or results.round.text != self._project.state.text:
            return {"previews": (None, dict)}, False
        memory, about = self._project.memory, (self._project.folder, results.round.model)
        if status.running or memory.prepare("previews", about, partial(previews_part, self._project, results)):
            return {}, True
        return {"previews": (about, partial(memory.peek, "previews", about))}, False

    def _status(
        self, set_name: str, status: Status, results: Results | None, seeds: SeedBook, pending: _Pending
    ) -> dict[str, Any]:
        state, round = self._project.state, results.round if results else None
        if round is None or is_outdated(self._project, round):
            step = "train"
        else:
            step = "codes" if round.finished else "resume"
        return {
            "running": status.running,
            "stage": status.stage if status.task == "train" else f"Waiting for other work: {status.stage}",
            "share": status.share,
            "left": status.seconds_left and duration(status.seconds_left),
            "step": step,
            "round": round and f"Round {state.place_of(round)} ({round.plan.method.title})",
            "forecast": "" if round or status.running else forecast(self._project, set_name),
            "drawing": pending.map,
            "filling": pending.iterations,
            "busy": bool(
                status.running
                or seeds.unchecked
                or pending.shares
                or pending.texts
                or (pending.map and self._mapper.ready)
            ),
            "tidying": any(pending),
        }

    def _prepare(self, maps: Maps, shown: Snapshot, status: Status) -> _Pending:
        """Start what adds to a result in the background. Only the map in view doesn't wait for training to end."""
        project, round, drawing = self._project, maps.results.round, maps.prepare(shown)
        if status.running:
            return _Pending(drawing)
        is_small = project.contents.corpus(round.text).n_tokens <= _MOST_TOKENS_REPLAYED
        filling = bool(is_small and missing_iterations(round)) and project.memory.prepare(
            "earlier iterations", (project.folder, round.started, round.model), partial(self._job.fill_in, round)
        )
        replay = drawing or any(map(maps.prepare, reversed(maps.results.snapshots[-_MOST_MAPS_AHEAD:])))
        return _Pending(drawing, self._shares.count(round), filling, replay)
