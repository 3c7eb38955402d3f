"""Users' text, made safe for the two kinds of markup that pages write."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit finds emoji, icons, links and arrows after escapes are undone, so an unseen word joiner has to part them.
_FOUND_LATER = re.compile(r"(?<=:)(?=\S)|(?<=@)(?=\w)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", re.IGNORECASE)


def markdown_text(text: object) -> str:
    """Shows as typed wherever Streamlit reads Markdown: labels, captions, errors, toasts and `st.write`."""
    lines = (_FOUND_LATER.sub("\u2060", line.strip()) for line in str(text).splitlines())
    return "  \n".join(_PUNCTUATION.sub(r"\\\g<0>", line) for line in lines if line)


def html_text(text: str, spans: Iterable[tuple[int, int, str]] = ()) -> str:
    """For `st.html`, with the spans from `find_spans` highlighted."""
    parts, done = [], 0
    for start, end, _ in spans:
        marked = html.escape(text[start:end])
        parts += [html.escape(text[done:start]), f'<mark style="background:#F2B13459;color:inherit">{marked}</mark>']
        done = end
    return "".join(parts) + html.escape(text[done:])
