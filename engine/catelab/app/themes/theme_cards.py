"""Themes found by clustering, each one click from being a category."""

from __future__ import annotations

from functools import partial
from textwrap import shorten

import streamlit as st

from catelab.app.shell.chart import is_dark
from catelab.app.shell.escaping import html_text, markdown_text
from catelab.app.shell.frame import chip
from catelab.app.shell.job_controls import action
from catelab.export.figures.style import Look, look_of
from catelab.findings.topics.themes import Theme
from catelab.project.views.discovery import Discovery, category_of, with_theme

_ACROSS = 2
_EXAMPLE = 170  # characters


def theme_look(themes: list[Theme]) -> Look:
    return look_of({theme.label: at for at, theme in enumerate(themes)}, is_dark())


def theme_cards(found: Discovery, themes: list[Theme]) -> None:
    total, look = sum(theme.size for theme in themes), theme_look(themes)
    for at, theme in enumerate(themes):
        if at % _ACROSS == 0:
            columns = st.columns(_ACROSS)
        with columns[at % _ACROSS].container(border=True, height="stretch", key=f"theme-{at}", gap="xsmall"):
            examples = "".join(
                f'<li dir="auto" style="font-size:inherit">{html_text(_opening(text))}</li>'
                for text in found.table.texts(theme.examples)
            )
            st.html(
                f'{chip(theme.label, look)} <small style="opacity:.65;margin-left:.4rem">'
                f"{theme.size:,} texts, {theme.size / total:.0%}</small>"
                f'<p style="margin:.5rem 0;font-weight:600">{html_text(", ".join(theme.terms))}</p>'
                f'<ul style="opacity:.75;font-size:.875rem;margin:0;overflow-wrap:anywhere">{examples}</ul>'
            )
            st.space("stretch")
            _adopt_button(found, theme, at)


def _adopt_button(found: Discovery, theme: Theme, at: int) -> None:
    project, set_name = found.project, found.round.set_name
    home = category_of(theme, project.sets.categories(set_name))
    label = f"✓ In your categories as “{markdown_text(home)}”" if home else "Make it a category"
    add, disabled = partial(with_theme, theme=theme), bool(home) or not theme.seeds
    action(label, project.sets.edit, set_name, add, key=f"adopt {at}", disabled=disabled, size="small")


def _opening(text: str) -> str:
    """Cut between words, unless the script has no spaces."""
    short = shorten(text[: 2 * _EXAMPLE], _EXAMPLE, placeholder=" …")
    return short if len(text) <= _EXAMPLE or len(short) > _EXAMPLE // 2 else text[:_EXAMPLE] + "…"
