"""The history of a category set: its rounds, and any two of them side by side."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from catelab.app.explore.term_board import Chip, Row, term_board, term_chip
from catelab.app.shell.colours import look_for
from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.export_button import MANY_ROWS, export_button, long_export
from catelab.app.shell.frame import Session, empty_state, friendly, need_categories, need_text
from catelab.app.shell.job_controls import action, follow, milestone
from catelab.app.shell.menu import next_step
from catelab.app.workbench.lists import round_before
from catelab.coder.lists.ranking import RANKINGS
from catelab.export.figures.style import Look
from catelab.export.files import file_name
from catelab.findings.changes import Changes, changes_between, newcomers
from catelab.findings.snapshot import SNAPSHOT_TERMS, Snapshot
from catelab.ingest.table import counted
from catelab.progress import Progress, silent
from catelab.project.edits import cause_of, some
from catelab.project.project import Project
from catelab.project.running.jobs import Job
from catelab.project.running.results import is_outdated
from catelab.project.storage.state import Round
from catelab.project.views.coded import Coded

T = TypeVar("T")

PAGE = 6


def show(session: Session) -> None:
    st.title("History", anchor=False)
    st.markdown("Every round of training is kept here. Go back to any of them, or compare two.")
    project = need_text(session)
    follow(session.job, milestone(session.job), "train")
    if not (rounds := project.state.history(session.set_name)):
        earlier_texts(project, session.job)
        need_categories(session)
        empty_state("There are no rounds yet. Each time that you train, one is added here.", "train", "Train")

    round_list(project, session.job, rounds)
    if len(rounds) > 1:
        st.subheader("Compare two rounds", anchor=False)
        with friendly():
            two_rounds(project, rounds)
    earlier_texts(project, session.job)
    next_step("train", "Back to the workbench")


def round_list(project: Project, job: Job, rounds: Sequence[Round]) -> None:
    """The latest first, a few at a time."""
    pages = [rounds[::-1][at : at + PAGE] for at in range(0, len(rounds), PAGE)]
    names = [f"Rounds {project.state.place_of(page[0])} to {project.state.place_of(page[-1])}" for page in pages]
    chosen = st.selectbox("Show", names, width=220) if len(pages) > 1 else names[0]
    for round in pages[names.index(chosen)]:
        before, snapshot = round_before(project, round) or (None, None)
        with st.container(border=True, key=f"round_{round.number}"):
            name, story, button = st.columns([2, 8, 1.6], vertical_alignment="center")
            started = datetime.fromtimestamp(round.started)
            detail = f"{started:%d %b, %H:%M} · {round.plan.method.title}"
            name.markdown(f"**Round {project.state.place_of(round)}**  \n:gray[{detail}]")
            with story, friendly():
                cause = markdown_text(cause_of(project.state, before, round))
                st.markdown(f"{cause}  \n:gray[{_effect(project, snapshot, round)}]")
            with button:
                _restore(project, job, round, round is rounds[-1])
                _codes(project, round)
                if round is not rounds[-1]:
                    warning = "This deletes the round's results. Its text goes too, if nothing else uses it."
                    _delete(job, f"round {round.number}", warning, project.rounds.delete, round.number)


def earlier_texts(project: Project, job: Job) -> None:
    if not (texts := project.state.earlier_texts):
        return
    st.subheader("Earlier texts", anchor=False)
    for item, text in texts.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"), friendly():
            table = project.contents.table(text)
            rounds = counted(sum(each.text.table == item for each in project.state.history()), "round")
            name = markdown_text(some(table.names) or "A text")
            st.markdown(f"**{name}** :gray[{counted(len(table), 'row')} · {rounds}]", width="stretch")
            action("Use it again", project.texts.bring_back, text, key=f"use {item}", disabled=job.status.running)
            warning = f"This deletes the text with its {rounds} and your codes of it, and clears Undo."
            _delete(job, item, warning, project.texts.delete, item)


def _delete(job: Job, key: str, warning: str, delete: Callable[[T], None], which: T) -> None:
    with st.popover("Delete", type="tertiary", key=f"delete {key}", disabled=job.status.running):
        st.markdown(warning)
        action("Delete for good", delete, which, key=f"delete {key} for good", type="primary")


def two_rounds(project: Project, rounds: Sequence[Round]) -> None:
    by_name = {f"Round {project.state.place_of(round)}": round for round in reversed(rounds)}
    with st.container(horizontal=True):
        names = [st.selectbox(label, list(by_name), at, width=160) for label, at in (("From", 1), ("To", 0))]
        before, after = (project.rounds.snapshot(by_name[name]) for name in names)
        shared = [ranking for ranking in after.rankings if ranking in before.rankings]
        first = shared.index(after.ranking) if after.ranking in shared else 0
        ranking = st.selectbox("Ranked by", shared, first, RANKINGS.__getitem__, width=290)
        count = st.segmented_control("Terms", range(10, SNAPSHOT_TERMS + 1, 10), default=10, required=True)
    look = look_for(project, *(by_name[name] for name in names))
    changes = changes_between(before, after, ranking, count)
    _changes_table(changes, look)
    with st.expander("Both rounds' lists in full"):
        new = newcomers(before, after, ranking, count)
        old_terms = {changes.renamed.get(own.label, own.label): own.terms for own in before.lists(ranking, count)}
        new_terms = {own.label: own.terms for own in after.lists(ranking, count)}
        rows = []
        for label in new_terms | old_terms:
            earlier = [term_chip(term) for term in old_terms.get(label, ())]
            later = [term_chip(t, "new" if t.text in new[label] else "term") for t in new_terms.get(label, ())]
            rows.append(Row(label, look.colour(label), [earlier, later]))
        term_board(rows, "two rounds", names)


def _changes_table(changes: Changes, look: Look) -> None:
    events = [f'Added "{label}".' for label in changes.added] + [f'Removed "{label}".' for label in changes.deleted]
    events += [f'"{old}" is now "{new}".' for old, new in changes.renamed.items()]
    st.markdown(markdown_text(" ".join([changes.summary, *events])))
    rows = []
    for label, came in changes.came.items():
        cells = [
            [Chip(term) for term in came],
            [Chip(term, "astray") for term in changes.went.get(label, ())],
            [Chip(move.term, badge=f"from {move.source}") for move in changes.moved if move.target == label]
            + [Chip(term, badge="now a seed") for term in changes.promoted.get(label, ())],
        ]
        if any(cells):
            rows.append(Row(label, look.colour(label), cells))
    if rows:
        term_board(rows, "changes", ["Came", "Went", "Moved here"])


def _effect(project: Project, before: Snapshot | None, round: Round) -> str:
    snapshot = project.rounds.snapshot(round)
    paused = "" if round.finished else f"Reached iteration {round.iteration} of {round.plan.iterations}. "
    if before:
        return paused + changes_between(before, snapshot).summary
    return paused + ("" if snapshot.separation.overall is None else f"Separation is {snapshot.separation.overall:.2f}.")


def _codes(project: Project, round: Round) -> None:
    def write(path: Path, progress: Progress = silent) -> list[str]:
        return Coded.of(project, round, progress).write_table(path, progress=progress)

    if round.finished and round.draft.categories and (round.model or project.contents.has_codes(round)):
        name = file_name(project.state.name, f"-round-{project.state.place_of(round)}.csv")
        key, style = f"codes of {round.number}", dict[str, Any](type="tertiary", icon=":material/download:")
        if len(project.texts.table(round)) > MANY_ROWS:
            long_export("codes", name, write, key, project.answers.told(round).digest, **style)
        else:
            export_button("Its codes", name, write, key, **style)


def _restore(project: Project, job: Job, round: Round, is_latest: bool) -> None:
    if is_latest and not is_outdated(project, round):
        st.badge("Current", color="green")
        return
    cost = "" if round.model else " Its model was removed to save space, so it is trained again."
    help = f"Bring back this round's categories, text and settings as a new round. No round is lost.{cost}"
    action("Restore", job.restore, round.number, key=f"restore {round.number}", help=help, disabled=job.status.running)
