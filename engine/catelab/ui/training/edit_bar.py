"""What can be done with the picked terms, in a bar that stays at the foot of the window."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from catelab.figures.style import Look
from catelab.project import edits
from catelab.project.edits import Pick
from catelab.project.project import Project
from catelab.project.storage.state import Round
from catelab.text.categories.codebook import Categories
from catelab.ui.shell.chart import is_dark
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import Session, go_to
from catelab.ui.training.run_controls import action
from catelab.ui.training.selection import Selection, look_up

_FLOATING = """<style>.st-key-edit_bar {
  position: fixed; z-index: 100; inset: auto 0 1rem; width: min(56rem, 94vw); margin: auto; padding: .6rem 1.1rem;
  background: %s; box-shadow: 0 4px 28px #0005;
}</style>"""

Edit = Callable[[Categories, list[Pick]], Categories]


def edit_bar(project: Project, round: Round, selection: Selection, on_explore: bool = False) -> None:
    """Call it last on a page, so that its coming and going moves nothing else."""
    if not (picks := selection.picks):
        return
    st.html(_FLOATING % Look({}, is_dark()).paper)
    with st.container(key="edit_bar", horizontal=True, vertical_alignment="center", border=True):
        terms = list(dict.fromkeys(pick.term for pick in picks))
        st.markdown(f"**{markdown_text(edits.some(terms))}**", width="stretch")
        edit_buttons(project, round, picks, "picked", partial(selection.remove, picks))
        if len(terms) == 1:
            help = "Its sentences, neighbours and place on the map."
            action("Look up", _look_up, terms[0], selection, on_explore, icon=":material/search:", help=help)
        action("Clear", selection.replace, [], type="tertiary", icon=":material/close:")


def edit_buttons(
    project: Project, round: Round, shown: list[Pick], key: str, done: Callable[[], None] = lambda: None
) -> None:
    """Each button holds the terms that it was drawn for, whatever the lists say by the time it is pressed."""
    draft = project.state.set(round.set_name).draft
    picks, categories = edits.relabelled(shown, round.draft, draft), draft.categories
    homes = [(term, categories[label]) for term, label in picks if label]
    labels = list(dict.fromkeys(home.label for _, home in homes))
    where = f"“{markdown_text(labels[0])}”" if len(labels) == 1 else "its own category"

    def button(label: str, edit: Edit, name: str, **style: object) -> None:
        def apply() -> None:
            project.sets.edit(round.set_name, lambda old: edit(old, picks))
            done()

        action(label, apply, key=f"{key} {name}", **style)

    if any(term not in home.seeds for term, home in homes):
        button("Make seed", edits.seeded, "seed", icon=":material/star:", help=f"Let each term help define {where}.")
    if any(term not in home.rejected for term, home in homes):
        button("Reject", edits.rejected, "reject", icon=":material/block:", help=f"Keep each term out of {where}.")
    if any(term in home.rejected for term, home in homes):
        button("Allow again", edits.allowed, "allow", icon=":material/undo:")
    if targets := [label for label in categories.labels if {pick.label for pick in picks} != {label}]:
        with st.popover("Move to", icon=":material/moving:", help="Make each term a seed of another category."):
            for target in targets:
                button(markdown_text(target), partial(edits.moved, to=target), f"to {target}", type="tertiary")


def undo_button(project: Project, set_name: str) -> None:
    own = project.state.set(set_name)
    # The first step back would be to no categories at all, which is for the Categories page to offer.
    if own.earlier and own.earlier[-1].categories:
        help = f"Take back: {edit_summary(edits.edits_between(own.earlier[-1], own.draft)) or 'the last edit'}"
        action("Undo", project.sets.undo, set_name, icon=":material/undo:", help=help, key="undo edit")


def retrain_offer(session: Session, project: Project, round: Round) -> None:
    """For the pages other than Train on which terms can be edited."""

    def retrain() -> None:
        session.job.run(round.set_name)
        go_to("train")

    if phrases := untrained_edits(project, round):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            st.markdown(f"You {phrases}. These results are from before that.", width="stretch")
            undo_button(project, round.set_name)
            busy = session.job.status.running
            action("Retrain", retrain, type="primary", icon=":material/play_arrow:", disabled=busy)


def untrained_edits(project: Project, round: Round) -> str:
    """In Markdown. Empty if the round has them all."""
    return edit_summary(edits.edits_between(round.draft, project.state.set(round.set_name).draft))


def edit_summary(phrases: list[str]) -> str:
    return markdown_text(edits.some(phrases, between="; "))


def _look_up(term: str, selection: Selection, on_explore: bool) -> None:
    look_up(term)
    selection.replace([])
    if not on_explore:
        go_to("explore")
