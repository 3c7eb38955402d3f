"""One word: what the model knows of it, how the text uses it, and where it lies on the map."""

from __future__ import annotations

import streamlit as st

from catelab.analysis.terms.contexts import Profile, place, profile, search
from catelab.figures.style import Look
from catelab.figures.word_map import word_map
from catelab.project.edits import Pick
from catelab.project.project import Project
from catelab.project.views.results import Results
from catelab.ui.shell.escaping import html_text, markdown_text
from catelab.ui.training.edit_bar import edit_buttons
from catelab.ui.training.selection import LOOKED_UP, Lookup, look_up
from catelab.ui.training.term_board import Chip, Row, term_board, term_chip

_QUERY = "word to find"
_CLOSEST = 6


def word_explorer(project: Project, results: Results, look: Look) -> None:
    lookup, frame, model = Lookup(project, results.round.set_name), results.snapshot.frame, results.model
    left, right = st.columns(2, gap="large")
    with left:
        query = st.session_state[_QUERY] = st.session_state.get(LOOKED_UP, "")
        st.text_input(
            "Find a word",
            key=_QUERY,
            on_change=lambda: look_up(st.session_state[_QUERY]),
            max_chars=200,
            placeholder="Type any word or phrase, or click one on the map",
            icon=":material/search:",
        )
        matches = search(model.corpus, query)
        if len(matches) > 1:
            term_board([Row("", look.grey, [[Chip(text, None) for text in matches[1:]]])], "matches", lookup)
        if matches:
            _profile(project, results, profile(model, project.texts.table(results.round), matches[0]), look, lookup)
        elif query.strip():
            st.info(f"“{markdown_text(query)}” is not in the text, or too rare to be learned. Try another word.")
        else:
            st.caption("Or start with one of these.")
            rows = [
                Row(own.label, look.colour(own.label), [[term_chip(term, own.label) for term in own.terms]])
                for own in results.snapshot.lists(count=5)
            ]
            term_board(rows, "suggestions", lookup, height=480)
    with right, st.container(key="map", border=True):
        found = place(model, frame, matches[0]) if matches else None
        lookup.chart(word_map(frame, look, found=found), f"searched map of {results.round.number}")
        if found and found not in frame.points:
            st.caption("This word is in no list, so it is drawn among its nearest neighbours.")


def _profile(project: Project, results: Results, word: Profile, look: Look, lookup: Lookup) -> None:
    st.subheader(markdown_text(word.term), anchor=False)
    kappa = "" if word.kappa is None else f" · specificity {word.kappa:.2f}"
    help = kappa and "The paper's kappa: the higher, the narrower the range of contexts that a term keeps to."
    st.caption(f"{word.count:,} uses{kappa}", help=help or None)
    if word.closeness:
        home = _home(results, word)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"For **{markdown_text(home)}**:", width="content")
            edit_buttons(project, results.round, [Pick(word.term, home)], "profile")
        st.markdown("**Closeness to each category**")
        st.html(_closeness(word.closeness, look))
    st.markdown("**In the text**")
    quote = f'<p style="margin:0 0 .6rem;padding-left:.8rem;border-left:3px solid {look.grid}">%s</p>'
    st.html("".join(quote % html_text(each.text, each.spans) for each in word.sentences) or "No sentence was found.")
    groups = {"Broader neighbours": word.broader, "Narrower neighbours": word.narrower}
    rows = [
        Row(name, look.ink, [[term_chip(other, None) for other in others]], note=None if others else "None nearby.")
        for name, others in ({"Neighbours": word.neighbours} if word.kappa is None else groups).items()
    ]
    term_board(rows, "neighbours", lookup)


def _home(results: Results, word: Profile) -> str:
    """The closest category that has the word as a seed or lists it, or else just the closest."""
    snapshot = results.snapshot
    held = {own.label: [*snapshot.seeds[own.label], *(term.text for term in own.terms)] for own in snapshot.lists()}
    return max(word.closeness, key=lambda label: word.term in held.get(label, ()))


def _closeness(closeness: dict[str, float], look: Look) -> str:
    bars = [
        f'<div style="display:grid;grid-template-columns:30% 1fr 3em;gap:.6em;align-items:center">'
        f'<span style="overflow-wrap:anywhere">{html_text(label)}</span>'
        f'<span style="height:.6em;border-radius:.3em;width:{max(value, 0):.0%};background:{look.colour(label)}">'
        f'</span><span style="text-align:right">{value:.2f}</span></div>'
        for label, value in closeness.items()
    ]
    rest = "".join(bars[_CLOSEST:])
    return "".join(bars[:_CLOSEST]) + (rest and f"<details><summary>The other categories</summary>{rest}</details>")
