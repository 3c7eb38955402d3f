"""How much of each list is luck, measured when the user asks."""

from __future__ import annotations

import streamlit as st

from catelab.app.explore.term_board import Chip, Row, term_board
from catelab.app.shell.frame import Session
from catelab.app.shell.job_controls import action
from catelab.export.figures.style import Look
from catelab.project.project import Project
from catelab.project.running.pacing import forecast
from catelab.project.storage.state import Round

RERUNS = 5
_GROUPS = {"In every rerun": 1.0, "In most": 0.5, "In few or none": 0.0}  # and the least share of each


def stability(session: Session, project: Project, round: Round, look: Look) -> None:
    job = session.job
    st.markdown(
        f"Training starts from random numbers, so some terms are listed by luck. This trains {RERUNS} more times "
        "from other starts, and shows the share of those reruns that list each term."
    )
    if (shares := job.stability(round)) is None:
        action("Measure stability", job.measure_stability, round, RERUNS, type="primary", disabled=job.status.running)
        st.caption(forecast(project, session.set_name, RERUNS))
        return
    rows = []
    for label, terms in shares.items():
        cells: dict[str, list[Chip]] = {group: [] for group in _GROUPS}
        for term, share in terms.items():
            group = next(group for group, least in _GROUPS.items() if share >= least)
            cells[group].append(Chip(term, badge=f"{share:.0%}" if share < 1 else ""))
        rows.append(Row(label, look.colour(label), list(cells.values())))
    term_board(rows, "stability", list(_GROUPS))
