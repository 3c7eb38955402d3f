"""The training settings, folded away. Each is saved as it is changed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import streamlit as st

from catelab.app.shell.frame import Session, friendly
from catelab.app.shell.job_controls import action
from catelab.embedding.choices import RANGES
from catelab.embedding.methods import MODELS
from catelab.embedding.settings import Settings
from catelab.project.project import Project

_OPEN = "settings"
_PRESETS = {"default": "Recommended", "paper": "As in the CatE paper"}
_NUMBERS = {
    "iterations": ("Iterations", "Passes over the text with your categories."),
    "warmup": ("Warm-up passes", "Passes without categories, made once and kept for later rounds."),
    "guidance": ("Guidance", "How hard the categories move the words. 0 turns off all learning from them."),
    "dimensions": ("Dimensions", "The length of each word's vector."),
    "window": ("Window", "How many words on each side count as a word's context."),
    "negatives": ("Negatives", "Random words that each real context is told apart from."),
    "subsample": ("Subsampling", "Words more frequent than this are often skipped. 0 keeps them all."),
    "learning_rate": ("Learning rate", "The size of the first steps. It falls as training goes on."),
    "threads": ("Threads", "More are faster, but then only a repeatable run gives the same result twice."),
    "seed": ("Random seed", "Another number gives another random start."),
}
_REPEATABLE = "The same result on any number of threads. A large text takes somewhat longer, and more memory."


def expert_settings(session: Session, project: Project, offer_pretrained: Callable[[], None]) -> None:
    def close_for_dialog() -> None:
        st.session_state[_OPEN] = False
        offer_pretrained()

    # Drawn while closed too: the run that opening it asks for can be lost among the workbench's polls.
    with st.popover("Settings", icon=":material/tune:", key=_OPEN, on_change="rerun"):
        _fields(project)
        with st.container(horizontal=True):
            job, name = session.job, session.set_name
            defaults = asdict(Settings(pretrained=project.state.settings.pretrained))
            is_usual = asdict(project.state.settings) == defaults
            action("Back to the defaults", lambda: project.change_settings(**defaults), disabled=is_usual)
            action("One iteration", job.step, name, help="Read the text once, then pause.")
            action("Another round", job.run, name, help="Train again without a change.")
            action("Pretrained start", close_for_dialog)


def _fields(project: Project) -> None:
    settings = project.state.settings
    plan = settings.resolve(project.texts.corpus().n_tokens)

    def field(name: str) -> dict[str, Any]:
        key = f"setting {name}"
        st.session_state[key] = getattr(settings, name)

        def save() -> None:
            value = st.session_state[key]
            project.change_settings(**{name: getattr(Settings(), name) if value is None else value})

        return {"key": key, "on_change": friendly(st.toast)(save), "width": 200}

    st.caption("The defaults suit most text, and an empty field takes its default. A change retrains by itself.")
    with st.container(horizontal=True, width=640):
        st.selectbox("Model", list(MODELS), format_func=MODELS.__getitem__, **field("model"))
        st.selectbox("Preset", list(_PRESETS), format_func=_PRESETS.__getitem__, **field("preset"))
        for name, (label, help) in _NUMBERS.items():
            (low, high), default = RANGES[name], f"{getattr(plan, name):g}"
            form = "%d" if isinstance(low, int) else "%g"
            st.number_input(label, low, high, None, format=form, placeholder=default, help=help, **field(name))
    st.toggle("Repeatable", help=_REPEATABLE, **field("repeatable"))
