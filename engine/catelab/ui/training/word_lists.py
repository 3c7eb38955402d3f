"""Each category's terms: as ranked lists, from broad to specific, and as changes between two rounds."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence

import streamlit as st

from catelab.analysis.snapshot import SNAPSHOT_TERMS, Snapshot
from catelab.analysis.terms.changes import Changes
from catelab.analysis.terms.lists import BAND_EDGES, Band, TermList
from catelab.analysis.terms.ranking import RANKINGS
from catelab.figures.style import Look
from catelab.text.categories.codebook import Categories
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.training.selection import Selection
from catelab.ui.training.term_board import Chip, Row, term_board, term_chip

_RANKING_HELP = (
    "**Similarity with document evidence** prefers close terms that the category's documents really use. "
    "**Plain similarity** is the cosine alone, and favours rare words. "
    "**The paper's rule** prefers close terms that are a little more specific than the category's name."
)
_MOST_NAMED = 12


def choose_ranking(options: Sequence[str], default: str, key: str, label: str = "Ranked by") -> str:
    return st.selectbox(
        label,
        options,
        options.index(default),
        lambda ranking: RANKINGS[ranking][0].upper() + RANKINGS[ranking][1:],
        key=f"{key} {default} {len(options)}",
        help=_RANKING_HELP,
        width=290,
        persist_state="session",
    )


def choose_count() -> int:
    counts = range(10, SNAPSHOT_TERMS + 1, 10)
    return st.segmented_control("Terms", counts, default=10, required=True, key="terms", persist_state="session")


def list_rows(
    lists: Sequence[TermList], categories: Categories, new: Mapping[str, Collection[str]], look: Look
) -> list[Row]:
    def row(own: TermList) -> Row:
        label, category, fresh = own.label, categories[own.label], new.get(own.label, ())
        seeds = () if category.seeds == (label.lower(),) else category.seeds
        named = [Chip(seed, label, "seed", hint="A seed") for seed in seeds[-_MOST_NAMED:]]
        named += [Chip(term, label, "rejected", hint="Rejected") for term in category.rejected[-_MOST_NAMED:]]
        hidden = len(seeds) + len(category.rejected) - len(named)
        notes = [own.note, hidden and f"{hidden} earlier seeds or rejected terms are on the Categories page."]
        terms = [term_chip(t, label, "new", "new") if t.text in fresh else term_chip(t, label) for t in own.terms]
        return Row(label, look.colour(label), [terms], named, " ".join(note for note in notes if note))

    return [row(own) for own in lists]


def choose_bands() -> list[float]:
    with st.popover("Adjust the bands", icon=":material/tune:"):
        st.caption("A band starts at this multiple of the specificity (kappa) of the category's name.")
        edges = [
            st.slider(f"Band {at + 2} starts at", 0.5, 3.0, edge, 0.05, "%.2f×", f"band {at}", persist_state="session")
            for at, edge in enumerate(BAND_EDGES)
        ]
    return sorted(set(edges))


def kappa_table(snapshot: Snapshot, edges: Sequence[float], look: Look, selection: Selection) -> None:
    bands = {label: snapshot.bands(label, edges) for label in snapshot.nearest}
    rows = [
        Row(label, look.colour(label), [[term_chip(term, label) for term in band.terms] for band in own])
        for label, own in bands.items()
    ]
    term_board(rows, "kappa table", selection, [_band_heading(band) for band in next(iter(bands.values()))])


def changes_table(changes: Changes, look: Look, key: str, selection: Selection | None) -> None:
    events = [f'Added "{label}".' for label in changes.added] + [f'Removed "{label}".' for label in changes.deleted]
    events += [f'"{old}" is now "{new}".' for old, new in changes.renamed.items()]
    st.markdown(markdown_text(" ".join([changes.summary, *events])))
    rows = []
    for label, came in changes.came.items():
        cells = [
            [Chip(term, label) for term in came],
            [Chip(term, label, "astray") for term in changes.went.get(label, ())],
            [Chip(move.term, label, badge=f"from {move.source}") for move in changes.moved if move.target == label]
            + [Chip(term, label, badge="now a seed") for term in changes.promoted.get(label, ())],
        ]
        if any(cells):
            rows.append(Row(label, look.colour(label), cells))
    if rows:
        term_board(rows, key, selection, ["Came", "Went", "Moved here"])


def _band_heading(band: Band) -> str:
    if band.low == 0:
        return f"Broadest\nbelow {band.high:g}× the name"
    return f"Most specific\nabove {band.low:g}×" if math.isinf(band.high) else f"\n{band.low:g}× to {band.high:g}×"
