"""Two models, or two category sets, on one text: their lists, and maps of the same words."""

from __future__ import annotations

from dataclasses import replace

import streamlit as st

from catelab.analysis.comparison import YARDSTICK, Side
from catelab.figures.style import Look
from catelab.figures.word_map import word_map
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.project.views.comparing import Pair, fair_baseline
from catelab.training.methods import MODELS
from catelab.ui.shell.chart import live_chart
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import Session
from catelab.ui.training.run_controls import action
from catelab.ui.training.selection import Selection
from catelab.ui.training.term_board import Chip, Row, term_board, term_chip
from catelab.ui.training.word_lists import choose_count, choose_ranking

_MAP_HEIGHT = 520
Rounds = tuple[Round, Round]


def two_models(session: Session, project: Project, own: Round, model: str, selection: Selection) -> None:
    job, names = session.job, (own.plan.method.title, MODELS[model])
    if (other := fair_baseline(project, own, model)) is None:
        with st.container(border=True):
            place = project.state.place_of(own)
            st.markdown(f"{names[1]} has yet to be trained with the text, seeds and settings of round {place}.")
            action(f"Train {names[1]}", job.compare, own.set_name, model, type="primary", disabled=job.status.running)
        return
    pair, look = _chosen_pair(project, (own, other), names), look_for(project, own)
    sides = pair.comparison.first, pair.comparison.second
    st.markdown(
        f"{pair.comparison.rule} Document evidence helps every model about equally. "
        "Plain similarity shows the difference between the vectors themselves."
    )
    rows = [
        Row(label, look.colour(label), [_chips(side, at) for side in sides], note=_notes(sides, names, at))
        for at, label in enumerate(own.draft.categories.labels)
    ]
    term_board(rows, "two models", selection, [_heading(*each) for each in zip(names, sides, strict=True)])
    st.caption(f"{YARDSTICK} Marks catch mix-ups, not vague terms, so read the lists too.")
    _maps(session, pair, names, (look, look), "A word has the same colour on both maps.")
    st.caption(_fairness(own, other))


def two_sets(session: Session, project: Project, own: Round, set_name: str, selection: Selection) -> None:
    job, names = session.job, (own.set_name, set_name)
    other = project.state.latest(set_name, finished=True)
    if other is None or other.text != own.text:
        with st.container(border=True):
            if own.text != project.texts.current:
                st.markdown(
                    "The text has changed since the open set was trained. Retrain that first, on the Train page."
                )
                return
            st.markdown(f"“{markdown_text(set_name)}” has yet to be trained on this text.")
            action("Train it", job.run, set_name, type="primary", disabled=job.status.running)
        return
    pair = _chosen_pair(project, (own, other), names)
    looks = look_for(project, own), look_for(project, other)
    _maps(session, pair, names, looks, "Each map colours the words that its own set lists, and leaves the others grey.")
    st.markdown(pair.comparison.rule)
    sides = pair.comparison.first, pair.comparison.second
    for column, name, side, look in zip(st.columns(2, gap="medium"), names, sides, looks, strict=True):
        rows = [Row(o.label, look.colour(o.label), [_chips(side, at)], note=o.note) for at, o in enumerate(side.lists)]
        with column:
            term_board(rows, f"set {name}", selection if name == own.set_name else None)
    st.caption(YARDSTICK)


def _chosen_pair(project: Project, rounds: Rounds, names: tuple[str, str]) -> Pair:
    options = [project.rounds.snapshot(round).rankings for round in rounds]
    shared = [ranking for ranking in options[0] if ranking in options[1]]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if st.session_state.get("rank apart"):
            first, second = (
                choose_ranking(options[at], shared[0], f"ranking {at}", f"{markdown_text(name)} ranked by")
                for at, name in enumerate(names)
            )
        else:
            first = second = choose_ranking(shared, shared[0], "both rankings", "Both ranked by")
        count = choose_count()
        st.toggle("Rank each side its own way", key="rank apart")
    return Pair(project, rounds, (first, second), count)


def _chips(side: Side, at: int) -> list[Chip]:
    label, terms = side.lists[at].label, side.lists[at].terms
    better = side.misplaced[label]
    return [
        term_chip(term, label, "astray", f"→ {better[term.text]}") if term.text in better else term_chip(term, label)
        for term in terms
    ]


def _notes(sides: tuple[Side, Side], names: tuple[str, str], at: int) -> str:
    return " ".join(f"{name}: {note}" for name, side in zip(names, sides, strict=True) if (note := side.lists[at].note))


def _heading(name: str, side: Side) -> str:
    return f"{name}\nBetter in another category: {side.n_misplaced} of {side.n_terms} terms"


def _maps(session: Session, pair: Pair, names: tuple[str, str], looks: tuple[Look, Look], colours: str) -> None:
    st.subheader("The same words, arranged by each", anchor=False)
    frames, sides = pair.maps(session.jobs.mapper), (pair.comparison.first, pair.comparison.second)
    st.caption(f"{colours} The second is turned to match the first ({frames[0].method}).")
    for at, column in enumerate(st.columns(2, gap="medium", border=True)):
        with column:
            st.markdown(f"**{markdown_text(names[at])}**")
            figure = word_map(frames[at], looks[at], sides[at].misplaced, marked_as="Better in another category")
            live_chart(figure, f"map {at} of {names}", _MAP_HEIGHT)


def _fairness(*rounds: Round) -> str:
    start = "the same pretrained start" if rounds[0].plan.pretrained else "no pretrained start"
    plans = "; ".join(
        f"{round.plan.method.title}: {round.plan.warmup + round.iteration} passes, {round.plan.negatives} negatives, "
        f"subsampling {round.plan.subsample:g}, learning rate {round.plan.learning_rate:g}"
        for round in rounds
    )
    alike = len({replace(round.plan, model="") for round in rounds}) == 1
    own = "" if alike else " Each model has defaults of its own for what you left open."
    return f"Both had the same text, seeds and settings, and {start}.{own} {plans}."
