"""JavaScript modules as Streamlit components."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from catelab.export.figures.style import CONFIG, DARKER

_LOADER = "export default async (own) => (await import(new URL(own.data.script, location))).default(own);"
_PACKAGE = Path(__file__).parents[2]


def component(
    module: str, key: str, data: dict[str, Any], isolated: bool = True, **callbacks: Callable[[], None]
) -> Any:
    """Call a module's default export with the data, and return what it reports. `isolated` keeps styles apart.

    `module` is its path in the package. Its style sheet has the same name.
    """
    name, css = "catelab_" + re.sub(r"\W", "_", module), _style((_PACKAGE / module).with_suffix(".css"))
    draw = st.components.v2.component(name, js=_LOADER, css=css or None, isolate_styles=isolated)
    listeners: dict[str, Any] = {f"on_{event}_change": callback for event, callback in callbacks.items()}
    return draw(key=_key(key), data=data | {"script": _served(_edition(), _PACKAGE, module)}, **listeners)


def reported(key: str, name: str) -> Any:
    """What the component of this key last said, for a callback or before it is drawn."""
    return st.session_state.get(_key(key), {}).get(name)


def rerun() -> None:
    """The callback of an event that only needs the page to run again."""


def plotting() -> dict[str, Any]:
    """What plot.js needs, with the plotly.js that came in plotly's wheel."""
    address = _served("plotly", Path(plotly.__file__).parent / "package_data", "plotly.min.js")
    return {"address": f"{address}?v={plotly.__version__}", "config": CONFIG, "darker": DARKER}


@cache
def _style(sheet: Path) -> str:
    """With the sheets that it imports, which a component's inline style could not find."""
    text = sheet.read_text(encoding="utf-8") if sheet.exists() else ""
    return re.sub(r'@import "(.+)";', lambda found: _style(sheet.parent / found[1]), text)


def _key(key: str) -> str:
    """A key may hold a label, and Streamlit refuses a component's key with "__"."""
    return key.encode().hex()


@cache
def _served(name: str, folder: Path, file: str) -> str:
    """A file's address. Streamlit serves a first-generation component's folder, and the browser caches it."""
    parts = (st.get_option("server.baseUrlPath").strip("/"), "component", declare_component(name, folder).name, file)
    return f"/{'/'.join(filter(None, parts))}"


@cache
def _edition() -> str:
    """A name that changes with the scripts, since browsers keep them."""
    scripts = b"".join(map(Path.read_bytes, sorted(_PACKAGE.rglob("*.js"))))
    return f"browser_{hashlib.sha256(scripts).hexdigest()[:12]}"
