"""The app's pages, in the order of the work, and the ways from one to another."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import streamlit as st

from catelab.home import app_folder

PAGES = (
    *("text", "categories"),
    *("train", "explore", "history", "compare"),
    *("documents", "shares", "check", "themes", "export"),
    "projects",
)
_NAVIGATED = "navigated"
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><circle cx="10" cy="10" r="7" fill="#0072B2"/>'
    '<circle cx="24" cy="14" r="5.5" fill="#D55E00"/><circle cx="14" cy="25" r="5" fill="#009E73"/></svg>'
)
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 4.2rem 3rem 4rem; max-width: 1560px; }
[data-testid="stStatusWidget"] { display: none; } /* its Stop ends a redraw, and would be taken for the job's */
.st-key-shell { min-height: 2.6rem; margin-bottom: -1.2rem; position: relative; z-index: 1; }
a[data-testid="stPageLink-NavLink"]:has(strong) { padding: .2rem .9rem; background: #2E8F9926; }
</style>"""


class EndOfPage(Exception):
    """Raise it to draw no more. After `st.stop`, the last run's pollers could still draw, and blank the whole page."""


def show_page() -> None:
    with suppress(EndOfPage):
        _navigate().run()


def _navigate() -> st.Page:
    """Show the menu, and return the page that was asked for."""
    st.session_state[_NAVIGATED] = True
    st.set_page_config(page_icon=_ICON, layout="wide")
    page = st.navigation([_page(name) for name in PAGES], position="top")
    st.set_page_config(page_title=f"{page.title} · catelab")
    st.logo(_ICON)
    st.html(_STYLE)
    return page


def ensure_menu() -> None:
    """When a server's first request is a deep link, Streamlit runs that page without app.py."""
    if _NAVIGATED not in st.session_state:
        _navigate()
        st.rerun()


def next_step(page: str, label: str) -> None:
    """A link to a page, such as "train". The label is Markdown."""
    st.page_link(_page(page), label=f"**{label}**", icon=":material/arrow_forward:", icon_position="right")


def link(page: str, label: str, icon: str) -> None:
    """A quieter link than `next_step`."""
    st.page_link(_page(page), label=label, icon=icon)


def go_to(page: str) -> None:
    st.switch_page(_page(page))


def _page(name: str) -> st.Page:
    name = Path(name).stem
    return st.Page(app_folder() / "pages" / f"{name}.py", title=name.capitalize(), default=name == PAGES[0])
