"""A table of terms by category. A click on one shows it at the workbench."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from catelab.app.shell.component import component, rerun
from catelab.app.workbench.lists import term_hint
from catelab.app.workbench.screen import look_up
from catelab.coder.lists.lists import Term

Kind = Literal["term", "new", "astray"]


@dataclass(frozen=True)
class Chip:
    text: str
    kind: Kind = "term"
    badge: str = ""
    hint: str = ""


@dataclass(frozen=True)
class Row:
    label: str
    colour: str
    cells: Sequence[Sequence[Chip]]  # one for each heading


def term_chip(term: Term, kind: Kind = "term") -> Chip:
    return Chip(term.text, kind, hint=term_hint(term))


def term_board(rows: Sequence[Row], key: str, headings: Sequence[str]) -> None:
    data = {"rows": [asdict(row) for row in rows], "headings": list(headings)}
    if term := component("app/explore/term_board.js", key, data, term=rerun).get("term"):
        look_up(term)
