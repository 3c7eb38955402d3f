"""A card for each category: how often its seeds occur, and what to try for those that seldom or never do."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from catelab.text.categories.codebook import Categories, Category
from catelab.text.categories.seeds import SeedCheck, check_seed
from catelab.training.pretrained.start import is_encoder
from catelab.ui.categories.editor import edit_dialog
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import Session, chip, friendly, need_text
from catelab.ui.shell.tags import tags

_CARDS_A_PAGE, _SEEDS_A_CARD, _WARNINGS_A_CARD, _MATCHES = 24, 50, 3, 8


def category_cards(session: Session, categories: Categories) -> None:
    members = categories.members
    if len(members) > _CARDS_A_PAGE:
        start = st.selectbox(
            "Showing",
            range(0, len(members), _CARDS_A_PAGE),
            format_func=lambda at: f"{at + 1} to {min(at + _CARDS_A_PAGE, len(members))} of {len(members)}",
            width=200,
        )
        members = members[start : start + _CARDS_A_PAGE]
    with st.container(gap="xsmall"):
        for category in members:
            with st.container(border=True, gap="xsmall"):
                _card(session, category)


def _card(session: Session, category: Category) -> None:
    project = need_text(session)
    corpus, item = project.texts.corpus(), project.texts.current.corpus
    checks = {
        seed: project.memory.recall("seed checks", (item, seed), partial(check_seed, corpus, seed))
        for seed in category.seeds[:_SEEDS_A_CARD]
    }
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.html(chip(category.label, session.look), width=210)
        st.html(tags((seed, check.count) for seed, check in checks.items()))
        if st.button("Edit", key=f"edit {category.label}", type="tertiary", icon=":material/edit:", size="small"):
            edit_dialog(project, session.set_name, category.label)
    if unseen := len(category.seeds) - len(checks):
        st.caption(f"And {unseen:,} more seeds, which are checked when you train.")
    for seed, check in checks.items():
        if seed.endswith("*") and check.matches:
            more = len(check.matches) - _MATCHES
            matches = ", ".join(term for term, _ in check.matches[:_MATCHES])
            st.caption(markdown_text(f"{seed} matches {matches}" + (f" and {more} more" if more > 0 else "")))
    weak = sorted((check.count, seed) for seed, check in checks.items() if check.rare or not check.count)
    for _, seed in weak[:_WARNINGS_A_CARD]:
        _weak_seed(session, category, seed, checks[seed])
    if others := weak[_WARNINGS_A_CARD:]:
        st.caption(markdown_text(f"Also rare or absent: {', '.join(seed for _, seed in others)}"))
    if category.rejected:
        st.caption(markdown_text(f"Rejected: {', '.join(category.rejected)}"))


def _weak_seed(session: Session, category: Category, seed: str, check: SeedCheck) -> None:
    project, label, quoted = need_text(session), category.label, f"“{markdown_text(seed)}”"
    can_stay = check.rare or is_encoder(project.state.settings.pretrained)

    def offer(text: str, key: str, edit: Callable[[Categories], Categories]) -> None:
        apply = friendly(st.toast)(lambda: project.sets.edit(session.set_name, edit))
        st.button(text, key=repr((key, seed)), on_click=apply, size="small")

    def take(term: str, categories: Categories) -> Categories:
        added = categories.add_seeds(label, [term])
        return added if can_stay else added.remove_seeds(label, [seed])

    taken = set(project.sets.categories(session.set_name).seeds)
    suggestions = [term for term in check.suggestions if term not in taken]
    if check.rare:
        message = f":orange[{quoted} is rare, so it is a weak guide.]"
    elif can_stay:
        message = f"{quoted} is not in the text. The pretrained model will find words like it."
    else:
        message = f":red[{quoted} is not in the text.]"
    if suggestions:
        message += " You could add:" if can_stay else " Use instead:"
    elif not can_stay:
        message += " Use a word that the text itself has for this."
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.markdown(message, width="content")
        for term in suggestions:
            offer(markdown_text(term), f"take {term}", partial(take, term))
        if len(category.seeds) > 1:
            offer(":material/close: Remove it", "remove", lambda categories: categories.remove_seeds(label, [seed]))
