"""The Compare page's parts: what to compare with, training whatever is missing, and the comparison itself."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catelab.analysis.maps.projection import PROJECTIONS
from catelab.progress import Progress
from catelab.project.exports import file_name
from catelab.project.exports.comparison import write_comparison
from catelab.project.project import Project
from catelab.project.running.pacing import estimate
from catelab.project.storage.state import Round
from catelab.project.views.comparing import Pair, fair_baseline, so_far
from catelab.project.views.results import is_outdated, recipe
from catelab.tasks import task_for
from catelab.training.methods import MODELS
from catelab.ui.shell.component import component, plotting
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.export_button import export_button
from catelab.ui.shell.frame import Session, friendly, friendly_fragment, need_text
from catelab.ui.shell.waiting import awaited
from catelab.ui.training.run_controls import action, duration, follow, milestone

UNASKED_SECONDS = 60
"""Training that should take longer than this waits for a click."""

_POLL_SECONDS = 0.5
_UMAP_POLL_SECONDS = 1
_SAVE = "Save as a web page"
_LAST = "last comparison"


@dataclass(frozen=True)
class Choices:
    other: tuple[str, str]  # "model" or "set", and its name
    projection: str
    count: int
    every_iteration: bool
    seconds: float = field(compare=False)  # that training one side may take


def choose(session: Session) -> Choices:
    """Call it in a horizontal container."""
    project = need_text(session)
    state, seconds = project.state, estimate(project, session.set_name, reruns=1).seconds
    own = state.latest(session.set_name, finished=True)
    model = (own.settings if own else state.settings).model
    others = {MODELS[name]: ("model", name) for name in ("word2vec", *MODELS) if name != model}
    sets = (name for name, each in state.sets.items() if name != session.set_name and each.categories)
    others |= {f"the set “{name}”": ("set", name) for name in sets}
    st.markdown(f"{MODELS[model]} with")
    other = st.selectbox("Compare with", others, label_visibility="collapsed", width=220)
    st.space("stretch")
    projection = st.segmented_control(
        "Projection", PROJECTIONS, default="t-SNE", required=True, label_visibility="collapsed"
    )
    with st.popover("More"):
        count = st.slider("Words for each name", 5, 30, 10, 5)
        help = "The slider needs it. On a large text it takes about as long as training did."
        every_iteration = st.toggle("Follow every iteration", seconds <= UNASKED_SECONDS, help=help)
    return Choices(others[other], projection or "PCA", count, every_iteration, seconds)


def both_rounds(session: Session, choices: Choices) -> tuple[Round, Round] | None:
    """None while a side has yet to be trained, which starts by itself if it is quick."""
    project, job, (kind, name) = need_text(session), session.job, choices.other
    shown, running, state = milestone(job), job.status.running, project.state
    own, need = state.latest(session.set_name, finished=True), partial(_need, session, choices.seconds, shown)
    if own is None or not own.draft.categories:
        start = partial(job.run if own else job.resume, session.set_name)
        if kind == "model" and not state.latest(session.set_name):
            start = partial(job.run_beside, session.set_name, name)
        need(MODELS[state.settings.model], recipe(project, session.set_name), "train", start)
        return None
    if not running and is_outdated(project, own):
        _offer_retraining(session, "This is the round from before your latest changes.")
    elif not running and own.upgraded:
        _offer_retraining(session, "An earlier catelab trained this round.")
    other = fair_baseline(project, own, name) if kind == "model" else state.latest(name, finished=True)
    if other and other.text == own.text:
        if running or job.status.error:  # a newer round is on its way, or has failed
            follow(job, shown, "train")
        return own, other
    if kind == "model":
        need(MODELS[name], own.model, "compare", partial(job.compare, session.set_name, name))
    elif own.text == state.text:
        need(f"“{markdown_text(name)}”", recipe(project, name), "train", partial(job.run, name))
    else:
        st.info("The text has changed since the open set was trained. Two sets need the same text.")
    return None


def comparison(
    session: Session, rounds: tuple[Round, Round] | None, choices: Choices, above: DeltaGenerator, tools: DeltaGenerator
) -> None:
    """Both sides as far as they have come, and once they are trained, the whole comparison."""
    project, mapper = need_text(session), session.jobs.mapper
    if choices.projection == "UMAP" and not mapper.ready:
        with above:
            _await_umap(session)
    draw = st.fragment(_draw, run_every=_POLL_SECONDS if session.job.status.running and not rounds else None)
    if rounds is None:
        if session.job.status.running:
            draw(session, project, choices, None)
        return
    pair, models = Pair(project, rounds, choices.every_iteration), (project.folder, *(each.model for each in rounds))
    told = project.codes.told(rounds[0]).digest, project.codes.strictness
    version = models, choices, choices.projection == "UMAP" and mapper.ready, told

    def work(progress: Progress) -> None:
        made = replace(pair, progress=progress).shown(choices.projection, choices.count, mapper)
        project.memory.keep("comparisons", version, made)

    if (shown := project.memory.peek("comparisons", version)) is None:
        tools.button(_SAVE, icon=":material/download:", disabled=True)  # or the old one would save the old comparison
        of_models, last = st.session_state.get(_LAST, (None, None))
        draw(session, project, choices, last if of_models == models else None)
        with above:
            awaited("Comparing", lambda: task_for(("comparison", project.folder, session.set_name), version, work))
        st.rerun()
    st.session_state[_LAST] = models, shown
    draw(session, project, choices, shown)
    state = project.state
    title = f"{state.name}: {pair.names[0]} beside {pair.names[1]}"
    with tools:
        export_button(
            _SAVE,
            file_name(state.name, "-comparison.html"),
            lambda path: write_comparison(path, title, shown),
            "save comparison",
            icon=":material/download:",
            help="One file that works offline, slider and all. It holds words and figures, and no document.",
        )


def _draw(session: Session, project: Project, choices: Choices, shown: dict[str, Any] | None) -> None:
    job, (kind, name) = session.job, choices.other
    with friendly_fragment(project, session.set_name):
        if shown is None:
            own = job.results(session.set_name)
            other = job.results(session.set_name, name) if kind == "model" else job.results(name)
            if kind == "model" and other and not (own and other.round.draft.categories == own.round.draft.categories):
                other = None  # a baseline from before an edit
            model = own.round.plan.model if own else project.state.settings.model
            first, second = (MODELS[model], MODELS[name]) if kind == "model" else (session.set_name, name)
            shown = so_far(project, {first: own, second: other}, choices.projection, choices.count, session.jobs.mapper)
        data = shown | {"training": job.status.running, "plotting": plotting()}
        component("comparison", "comparison", data, isolated=False)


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
