"""Starting from a pretrained model: offered when the text is small, and downloaded only when asked for."""

from __future__ import annotations

from pathlib import Path

import streamlit as st

from catelab.errors import InputError
from catelab.project.project import Project
from catelab.text.building import COMFORTABLE_TOKENS
from catelab.training.pretrained import encoder
from catelab.training.pretrained.start import is_encoder
from catelab.training.settings import DEFAULT_ENCODER
from catelab.ui.shell.escaping import markdown_text
from catelab.ui.shell.frame import Session, friendly, need_text, progress_bar


def pretrained_offer(session: Session) -> None:
    project = need_text(session)
    source, words = project.state.settings.pretrained, project.texts.corpus().n_tokens
    if source:
        with st.container(border=True):
            _in_use(project, source)
    elif words < COMFORTABLE_TOKENS:
        with st.container(border=True):
            st.markdown(
                f"**This text is small.** {words:,} words are too few to learn their meanings from scratch. "
                "A pretrained model knows them already, and lets you use seeds that the text never does."
            )
            _offer(project)
    else:
        with st.expander("Pretrained start"):
            st.markdown("This text is large enough to learn from by itself, but you can start from a pretrained model.")
            _offer(project)


def _in_use(project: Project, source: str) -> None:
    st.markdown(f":material/check_circle: **Training starts from** {markdown_text(source)}.")
    if is_encoder(source) and not encoder.is_available(source):
        st.warning("It is not on this computer. Download it from Hugging Face, or do without it.")
        if st.button("Download it"):
            _use(project, source)
    st.button("Do without it", on_click=friendly()(lambda: project.change_settings(pretrained=None)))


def _offer(project: Project) -> None:
    is_here = encoder.is_available(DEFAULT_ENCODER)
    cost = "It is on this computer already" if is_here else "It is downloaded once from Hugging Face, about 90 MB"
    st.caption(f"{markdown_text(DEFAULT_ENCODER)}, for English. {cost}. Your text is never sent anywhere.")
    with st.container(horizontal=True):
        usual = st.button("Use the pretrained model" if is_here else "Download and use it", icon=":material/bolt:")
        with st.popover("Another model", type="tertiary"), st.form("another model", border=False):
            typed = st.text_input("Model name, folder or vector file")
            st.caption(
                "A Hugging Face model in ONNX form, which is downloaded if it is not here; a folder that holds one; "
                "or the path of a word2vec or GloVe file."
            )
            other = st.form_submit_button("Use this one")
    if usual or other:
        _use(project, DEFAULT_ENCODER if usual else typed.strip().strip('"'))


@friendly()
def _use(project: Project, source: str) -> None:
    if not source:
        raise InputError("No model is named. Type a model's name, or the path of a folder or a vector file.")
    try:
        path = Path(source).expanduser()
        is_local = path.exists()
    except (OSError, RuntimeError) as error:
        raise InputError(f'"{source[:100]}" is neither a model\'s name nor a path. Check its spelling.') from error
    if path.is_absolute() and not is_local:
        raise InputError(f"There is no file or folder {path}. Check the path.")
    if is_encoder(source):
        with st.spinner("Getting the model"):
            encoder.fetch(source, progress_bar())
    project.change_settings(pretrained=str(path.resolve()) if is_local else source)
    st.rerun()
