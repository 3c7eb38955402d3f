"""Terms with their counts, as a row of small tags."""

from __future__ import annotations

from collections.abc import Iterable

from catelab.app.shell.escaping import html_text


def tags(counted: Iterable[tuple[str, int]]) -> str:
    """HTML for `st.html`."""
    spans = (
        '<span style="padding:.15em .6em;border-radius:.4em;background:#8881;border:1px solid #8883;'
        f'overflow-wrap:anywhere">{html_text(term)} <small style="opacity:.7">{count:,}</small></span>'
        for term, count in counted
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:.35em">{" ".join(spans)}</div>'
