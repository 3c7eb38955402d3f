"""A round as the Train page shows it, while it trains and afterwards."""

from __future__ import annotations

from contextlib import suppress

import streamlit as st

from catelab.analysis.snapshot import Snapshot
from catelab.analysis.terms.changes import changes_between, newcomers
from catelab.errors import InputError
from catelab.figures.separation import pair_overlap, separation_by_iteration
from catelab.figures.word_map import word_map
from catelab.project.edits import differences
from catelab.project.project import Project
from catelab.project.views.results import Results, preview
from catelab.text.categories.codebook import Categories
from catelab.ui.shell.chart import live_chart
from catelab.ui.shell.colours import look_for
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import friendly
from catelab.ui.training.edit_bar import edit_bar, edit_summary
from catelab.ui.training.selection import Selection
from catelab.ui.training.term_board import term_board
from catelab.ui.training.word_lists import (
    changes_table,
    choose_bands,
    choose_count,
    choose_ranking,
    kappa_table,
    list_rows,
)

_MAP_HEIGHT, _LISTS_HEIGHT = 520, 570


class RoundView:
    def __init__(self, project: Project, results: Results) -> None:
        self._project, self._results, self._round = project, results, results.round
        self._look = look_for(project, results.round)
        self._selection = Selection(project, results.round.set_name)
        # A new slider with each iteration, or its old value, still on its way from the browser, would freeze the view.
        self._replay_key = f"replay of {project.folder.name} {self._round.number} to {results.snapshot.iteration}"
        replayed = st.session_state.get(self._replay_key)
        self._shown = next((each for each in results.snapshots if each.iteration == replayed), results.snapshot)
        history = project.state.history(self._round.set_name)
        self._last_round = next((each for each in reversed(history) if each.number < self._round.number), None)
        self._last_result: Snapshot | None = None
        with suppress(InputError):  # a damaged earlier round is no reason to hide this one
            self._last_result = project.rounds.snapshot(self._last_round) if self._last_round else None

    def draw(self) -> None:
        body = st.container()
        edit_bar(self._project, self._round, self._selection)  # last on the page, but the first thing a click waits for
        with body:
            self._body()

    def _body(self) -> None:
        left, right = st.columns([11, 10], gap="medium")
        with right:
            with st.container(horizontal=True):
                ranking = choose_ranking(self._shown.rankings, self._shown.ranking, "ranking")
                count = choose_count()
            before, since = self._before()
            new = newcomers(before, self._shown, ranking, count)
            self._lists(ranking, count, new, since)
        with left:
            self._map(new)
        with st.container():
            for warning in self._shown.warnings:
                st.warning(markdown_text(warning), icon=":material/lightbulb:")
        with st.container():
            self._changes(ranking, count)
        with st.container():
            self._separation()
        self._bands()

    def _before(self) -> tuple[Snapshot | None, str]:
        """What counts as new: since the last iteration, but at either end of a round since the last round."""
        earlier = [each for each in self._results.snapshots if each.iteration < self._shown.iteration]
        if self._last_round and (not earlier or self._shown.iteration >= self._round.plan.iterations):
            return self._last_result, f"round {self._project.state.place_of(self._last_round)}"
        return (earlier[-1], f"iteration {earlier[-1].iteration}") if earlier else (None, "")

    def _lists(self, ranking: str, count: int, new: dict[str, set[str]], since: str) -> None:
        lists, is_latest = self._shown.lists(ranking, count), self._shown is self._results.snapshot
        # An edit in the middle of a round leaves its earlier iterations with other categories.
        is_same = self._shown.seeds == self._results.snapshot.seeds
        categories = self._round.draft.categories if is_same else Categories.of(self._shown.seeds)
        hint = f"“New” is since {since}." if any(new.values()) else ""
        with st.container(key="lists", gap="xsmall"):
            with st.container(), friendly(st.warning):
                if is_latest and (ahead := preview(self._project, self._results, ranking, count)):
                    listed = {(own.label, term.text) for own in lists for term in own.terms}
                    new = {o.label: {t.text for t in o.terms if (o.label, t.text) not in listed} for o in ahead}
                    lists, categories = ahead, self._project.sets.categories(self._round.set_name)
                    st.caption(":orange-badge[Preview] Your edits, before training. Retrained lists may differ.")
                else:
                    st.caption(f"Click terms to make them seeds, reject or move them. {hint}")
            term_board(list_rows(lists, categories, new, self._look), "lists", self._selection, height=_LISTS_HEIGHT)

    def _map(self, new: dict[str, set[str]]) -> None:
        with st.container(key="map", border=True, gap=None):
            figure = word_map(self._shown.frame, self._look, new)
            self._selection.chart(figure, f"map of {self._project.folder.name} {self._round.set_name}", _MAP_HEIGHT)
            st.caption(
                f"Stars are categories; close words are used alike ({self._shown.frame.method}). "
                "Click a word, or drag around several."
            )
        iterations = [each.iteration for each in self._results.snapshots]
        if len(iterations) > 1:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption("Replay iteration", width="content")
                st.select_slider(
                    "Replay", iterations, iterations[-1], key=self._replay_key, label_visibility="collapsed"
                )

    def _changes(self, ranking: str, count: int) -> None:
        if self._last_round and self._last_result and self._round.finished:
            st.subheader(f"What changed since round {self._project.state.place_of(self._last_round)}", anchor=False)
            if edits := edit_summary(differences(self._last_round, self._round)):
                st.caption(f"You {edits}.")
            ranking = ranking if ranking in self._results.snapshot.rankings else self._results.snapshot.ranking
            changes = changes_between(self._last_result, self._results.snapshot, ranking, count)
            changes_table(changes, self._look, "changes", self._selection)

    def _separation(self) -> None:
        separation = self._shown.separation
        st.subheader(
            "Can the categories be told apart?",
            anchor=False,
            help="Separation asks whether a document still shows its category once the seeds are hidden: 0 is chance, "
            "1 is perfect. It is measured on the full vectors, because any map flatters.",
        )
        measured = separation.overall is not None and separation.arbitrary is not None
        figures = f" Separation is {separation.overall:.2f}, against {separation.arbitrary:.2f}." if measured else ""
        st.markdown(separation.verdict + figures)
        if measured:
            left, right = st.columns(2, gap="medium")
            with left:
                st.caption("By iteration")
                planned = self._round.plan.iterations
                live_chart(separation_by_iteration(self._results.snapshots, self._look, planned), "separation")
            with right:
                st.caption("The pairs that overlap most")
                live_chart(pair_overlap(separation, self._look), "pairs")

    def _bands(self) -> None:
        st.subheader("From broad to specific", anchor=False)
        if not self._shown.nearest:
            st.caption("Only CatE learns how specific a term is. Choose it under Settings to see this table.")
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                "Each row runs from terms that are broader than the category's name to its most specific ones.",
                help="CatE learns a specificity, kappa, for each term: high if it keeps to a narrow range of contexts.",
                width="stretch",
            )
            edges = choose_bands()
        kappa_table(self._shown, edges, self._look, self._selection)
