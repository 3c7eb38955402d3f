"""The Compare page's parts: what to compare with, training whatever is missing, and the comparison itself."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catelab.analysis.maps.projection import PROJECTIONS
from catelab.figures.side_by_side import SCRIPT, STYLE
from catelab.progress import Progress
from catelab.project.exports import file_name
from catelab.project.exports.comparison import write_comparison
from catelab.project.running.pacing import estimate
from catelab.project.storage.state import Round
from catelab.project.views.comparing import Pair, fair_baseline
from catelab.project.views.results import is_outdated, recipe
from catelab.tasks import task_for
from catelab.training.methods import MODELS
from catelab.training.settings import EDITION
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.export_button import export_button
from catelab.ui.shell.frame import Session, friendly, need_text
from catelab.ui.shell.waiting import awaited
from catelab.ui.training.run_controls import action, duration, follow, milestone

UNASKED_SECONDS = 60
"""Training that should take longer than this waits for a click."""

_UMAP_POLL_SECONDS = 1


@dataclass(frozen=True)
class Choices:
    other: tuple[str, str]  # "model" or "set", and its name
    projection: str
    count: int
    every_iteration: bool
    seconds: float  # that training one side may take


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
        count = st.slider("Nearest words for each name", 5, 30, 10, 5)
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
        need(MODELS[state.settings.model], recipe(project, session.set_name), "train", start)
        return None
    if not running and is_outdated(project, own):
        _offer_retraining(session, "This is the round from before your latest changes.")
    elif not running and own.plan.edition < EDITION and own.plan.guided:
        _offer_retraining(session, "An earlier version trained this round, and its guidance was much weaker.")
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


def comparison(session: Session, rounds: tuple[Round, Round], choices: Choices, tools: DeltaGenerator) -> None:
    project = need_text(session)
    mapper, state = session.jobs.mapper, project.state
    with st.container():
        if choices.projection == "UMAP" and not mapper.ready:
            _await_umap(session)
        pair = Pair(project, rounds, choices.every_iteration)

        def work(progress: Progress) -> dict[str, Any]:
            return replace(pair, progress=progress).shown(choices.projection, choices.count, mapper)

        purpose = "comparison", project.folder, session.set_name, choices.other
        version = *(round.model for round in rounds), choices.projection, choices.count, choices.every_iteration
        shown = awaited("Comparing", lambda: task_for(purpose, version, work))
    st.components.v2.component("catelab_comparison", js=SCRIPT, css=STYLE)(key="comparison", data=shown)
    title = f"{state.name}: {pair.names[0]} beside {pair.names[1]}"
    with tools:
        export_button(
            "Save as a web page",
            file_name(state.name, "-comparison.html"),
            lambda path: write_comparison(path, title, shown),
            "save comparison",
            icon=":material/download:",
            help="One file that works offline, slider and all. It holds words and figures, and no document.",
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
    with st.container(border=True):
        if running:
            st.markdown(f"**Waiting for {name}.** The comparison opens when both sides are trained.")
        else:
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
