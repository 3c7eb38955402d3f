"""The Compare page's parts: what to compare with, training whatever is missing, and the comparison itself."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catelab.app.shell.component import component, plotting
from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.export_button import export_button
from catelab.app.shell.frame import Session, friendly, need_categories, need_text
from catelab.app.shell.job_controls import action, duration, follow, milestone
from catelab.app.shell.menu import next_step
from catelab.app.shell.waiting import awaited
from catelab.embedding.methods import METHODS, Method, method_of
from catelab.export.comparison import write_comparison
from catelab.export.files import file_name
from catelab.findings.comparison import MAP_TERMS
from catelab.findings.maps.projection import PROJECTIONS
from catelab.progress import Progress
from catelab.project.project import Project
from catelab.project.running.pacing import estimate
from catelab.project.running.results import Results, is_outdated, recipe
from catelab.project.storage.state import Round
from catelab.project.views.comparing import Pair, fair_baseline, so_far
from catelab.tasks import task_for

UNASKED_SECONDS = 60
"""Training that should take longer than this waits for a click."""

_UMAP_POLL_SECONDS = 1
_SAVE = "Save as a web page"
_LAST = "last comparison"


class Source(NamedTuple):
    """What one side shows: a set's own round, or its baseline of some method."""

    name: str
    set_name: str
    baseline: Method | None = None


@dataclass(frozen=True)
class Choices:
    sides: tuple[Source, Source]
    projection: str
    count: int
    words: tuple[str, ...]
    every_iteration: bool
    seconds: float = field(compare=False)  # that training one side may take


def show(session: Session) -> None:
    heading = st.container(horizontal=True, vertical_alignment="center")
    heading.title("Compare", anchor=False, width="content")
    need_categories(session)
    with heading:
        choices = choose(session)
        tools = st.container(width="content")
    with st.container(gap="xsmall"):
        with (progress := st.container(gap="xsmall")):
            rounds = both_rounds(session, choices)
        with friendly():
            comparison(session, rounds, choices, progress, tools)
    if rounds:
        next_step("documents", "Code the documents")


def choose(session: Session) -> Choices:
    """Call it in a horizontal container."""
    project, set_name = need_text(session), session.set_name
    state, seconds = project.state, estimate(project, set_name, reruns=1).seconds
    own = (latest.settings if (latest := state.latest(set_name, finished=True)) else state.settings).method
    methods = {each.title: each for each in (own, method_of("word2vec"), *METHODS.values())}
    sets = {f"the set “{name}”": name for name, each in state.sets.items() if name != set_name and each.categories}
    left = st.selectbox("Compare", [*methods, *sets], label_visibility="collapsed", width=220)
    st.markdown("with", width="content")
    others = [name for name in (*methods, *sets) if name != left]
    right = st.selectbox("Compare with", others, key="compared with", label_visibility="collapsed", width=220)

    def source(title: str, beside: str) -> Source:
        if title in sets:
            return Source(sets[title], sets[title])
        method = methods[title]
        if not method.takes_guidance:  # beside the paper's CatE, it gets the paper's settings and start too
            method = method_of(method.model, methods.get(beside, own).preset)
        if method is own:
            return Source(set_name if beside in sets else title, set_name)
        return Source(f"{set_name} ({title})" if beside in sets else title, set_name, method)

    st.space("stretch")
    projection = st.segmented_control(
        "Projection", PROJECTIONS, default="t-SNE", required=True, label_visibility="collapsed"
    )
    with st.popover("More"):
        typed = st.text_input("Words on the maps", placeholder="Your own, with commas between them")
        count = st.slider("Words for each name", 5, 30, 10, 5)
        help = "The slider needs it. On a large text it takes about as long as training did."
        every_iteration = st.toggle("Follow every iteration", seconds <= UNASKED_SECONDS, help=help)
    words = tuple(filter(None, map(str.strip, typed.split(","))))[:MAP_TERMS]
    sides = source(left, right), source(right, left)
    return Choices(sides, projection or "PCA", count, words, every_iteration, seconds)


def both_rounds(session: Session, choices: Choices) -> list[Round] | None:
    """None while a side has yet to be trained, which starts by itself if it is quick."""
    project, job, set_name = need_text(session), session.job, session.set_name
    shown, running, state = milestone(job), job.status.running, project.state
    own, need = state.latest(set_name, finished=True), partial(_need, session, choices.seconds, shown)
    if own is None or not own.draft.categories:
        start = partial(job.run if own else job.resume, set_name)
        if not state.latest(set_name) and (baseline := choices.sides[1].baseline):
            start = partial(job.run_beside, set_name, baseline)
        need(state.settings.method.title, recipe(project, set_name), "train", start)
        return None
    if not running and is_outdated(project, own):
        _offer_retraining(session, "This is the round from before your latest changes.")
    elif not running and own.upgraded:
        _offer_retraining(session, "An earlier catelab trained this round.")
    rounds = []
    for _, name, method in choices.sides:
        found = fair_baseline(project, own, method) if method else state.latest(name, finished=True)
        if found and found.text == own.text:
            rounds.append(found)
            continue
        if method:
            need(method.title, (own.model, method), "compare", partial(job.compare, set_name, method))
        elif own.text == state.text:
            need(f"“{markdown_text(name)}”", recipe(project, name), "train", partial(job.run, name))
        else:
            st.info("The text has changed since the open set was trained. Two sets need the same text.")
        return None
    if running or job.status.error:  # a newer round is on its way, or has failed
        follow(job, shown, "train")
    return rounds


def comparison(
    session: Session, rounds: list[Round] | None, choices: Choices, above: DeltaGenerator, tools: DeltaGenerator
) -> None:
    """Both sides as far as they have come, and once they are trained, the whole comparison."""
    project, mapper = need_text(session), session.jobs.mapper
    if choices.projection == "UMAP" and not mapper.ready:
        with above:
            _await_umap(session)
    if rounds is None:  # also between two jobs, or the maps would leave the page
        _draw(session, project, choices, None)
        return
    pair = Pair(project, rounds, [side.name for side in choices.sides], choices.words, choices.every_iteration)
    models = project.folder, *(each.model for each in rounds)
    version = models, choices, choices.projection == "UMAP" and mapper.ready

    def work(progress: Progress) -> None:
        made = replace(pair, progress=progress).shown(choices.projection, choices.count, mapper)
        project.memory.keep("comparisons", version, made)

    if (shown := project.memory.peek("comparisons", version)) is None:
        tools.button(_SAVE, icon=":material/download:", disabled=True)  # or the old one would save the old comparison
        of_models, last = st.session_state.get(_LAST, (None, None))
        _draw(session, project, choices, last if of_models == models else None)
        with above, friendly():
            awaited("Comparing", lambda: task_for(("comparison", project.folder, session.set_name), version, work))
            st.rerun()
        return
    st.session_state[_LAST] = models, shown
    _draw(session, project, choices, shown)
    name = project.state.name
    with tools:
        export_button(
            _SAVE,
            file_name(name, "-comparison.html"),
            lambda path: write_comparison(path, f"{name}: {' beside '.join(pair.names)}", shown),
            "save comparison",
            icon=":material/download:",
            help="One file that works offline, slider and all. It holds words and figures, and no document.",
        )


def _draw(session: Session, project: Project, choices: Choices, shown: dict[str, Any] | None) -> None:
    """No polling fragment: Streamlit drops what one drew in a full run if its next tick comes straight after."""
    job = session.job

    def latest(side: Source) -> Results | None:
        found, own = job.results(side.set_name, side.baseline), job.results(side.set_name)
        return found if found and own and found.round.draft.categories == own.round.draft.categories else None

    if shown is None:
        sides = {side.name: latest(side) for side in choices.sides}
        shown = so_far(project, sides, choices.projection, choices.count, session.jobs.mapper)
    component(
        "browser/comparison.js",
        "comparison",
        shown | {"training": job.status.running, "plotting": plotting()},
        isolated=False,
    )


def _offer_retraining(session: Session, reason: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f":material/history: {reason}", width="content")
        action("Train again", session.job.run, session.set_name)


def _need(
    session: Session,
    seconds: float,
    shown: tuple[object, ...],
    name: str,
    about: Hashable,
    task: str,
    start: Callable[[], None],
) -> None:
    """Unasked, each thing is tried once only: what was stopped or failed waits for a click."""
    job, tried = session.job, st.session_state.setdefault("trained unasked", set())
    attempt, running = (session.project_id, session.set_name, name, about), job.status.running
    if milestone(job) != shown:  # what is missing may have been finished just now
        st.rerun()
    if not running and seconds <= UNASKED_SECONDS and attempt not in tried:
        tried.add(attempt)
        friendly(st.toast)(start)()
        st.rerun()
    if running:
        follow(job, shown, task)
        return
    with st.container(border=True):
        st.markdown(f"{name} has yet to be trained on this text. That takes roughly {duration(seconds)}.")
        action(f"Train {name}", start, type="primary")
        follow(job, shown, task)


def _await_umap(session: Session) -> None:
    mapper = session.jobs.mapper
    if not mapper.alive:
        st.caption("UMAP could not be started, so these maps are by PCA. Choose t-SNE for a similar view.")
        return

    @st.fragment(run_every=_UMAP_POLL_SECONDS)
    def wait() -> None:
        if mapper.ready or not mapper.alive:
            st.rerun()
        st.caption("UMAP is still starting, which takes up to a minute. PCA stands in until then.")

    wait()
