"""The app's pages, gathered into the steps of the work, and the ways from one to another."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from catelab.home import app_folder

SECTIONS = {
    "Text": {"text": "Text"},
    "Categories": {
        "train": "Workbench",
        "dictionary": "Dictionary",
        "themes": "Themes",
        "explore": "Explore",
        "history": "History",
    },
    "Codes": {"documents": "Read", "teach": "Teach", "check": "Check", "profiles": "Profiles"},
    "Compare": {"compare": "Compare"},
    "Export": {"export": "Export"},
}
"""The menu. Each entry opens its first page, and the others are tabs inside it."""

_TITLES = {name: title for pages in SECTIONS.values() for name, title in pages.items()}
_TITLES["projects"] = "Projects"
_FIRST = "text"
_SHOWN = "page shown"
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="10" cy="10" r="7" fill="#0072B2"/>'
    '<circle cx="24" cy="14" r="5.5" fill="#D55E00"/><circle cx="14" cy="25" r="5" fill="#009E73"/></svg>'
)


class EndOfPage(Exception):
    """Raise it to draw no more. After `st.stop`, the last run's pollers could still draw, and blank the whole page."""


def show_page() -> None:
    with suppress(EndOfPage):
        _navigate().run()


def _navigate() -> st.Page:
    """The page that was asked for."""
    st.set_page_config(page_icon=_ICON, layout="wide")
    page = st.navigation([_page(name) for name in _TITLES], position="hidden")
    st.session_state[_SHOWN] = page.url_path or _FIRST
    st.set_page_config(page_title=f"{page.title} · catelab")
    st.logo(_ICON)
    st.html(f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>")
    return page


def draw_menu() -> tuple[DeltaGenerator, DeltaGenerator]:
    """Draw the menu, and the tabs of the page's section. Returns the free right end of each."""
    if _SHOWN not in st.session_state:  # when a server's first request is a deep link, Streamlit skips app.py
        _navigate()
        st.rerun()
    shown = st.session_state[_SHOWN]
    with st.container(key="shell", gap=None):
        with st.container(key="menu", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            for title, pages in SECTIONS.items():
                _entry(next(iter(pages)), title, shown in pages, "section")
            bar = _right_end("switchers")
        tabs = next((pages for pages in SECTIONS.values() if shown in pages and len(pages) > 1), {})
        with st.container(key="tabs", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            for name, title in tabs.items():
                _entry(name, title, name == shown, "tab")
            return bar, _right_end("tools")


def _entry(page: str, title: str, is_current: bool, kind: str) -> None:
    with st.container(key=f"{'current' if is_current else 'other'}_{kind}_{page}", width="content"):
        st.page_link(_page(page), label=title)


def _right_end(key: str) -> DeltaGenerator:
    return st.container(
        key=key, horizontal=True, horizontal_alignment="right", vertical_alignment="center", gap="xsmall", wrap=False
    )


def next_step(page: str, label: str) -> None:
    """A link to a page, such as "train". The label is Markdown."""
    st.page_link(_page(page), label=f"**{label}**", icon=":material/arrow_forward:", icon_position="right")


def link(page: str, label: str, icon: str) -> None:
    """A quieter link than `next_step`."""
    st.page_link(_page(page), label=label, icon=icon)


def go_to(page: str) -> None:
    st.switch_page(_page(page))


def _page(name: str) -> st.Page:
    return st.Page(app_folder() / "pages" / f"{name}.py", title=_TITLES[name], default=name == _FIRST)
