"""Starting from a pretrained model: offered when the text is small or short, and downloaded only when asked for."""

from __future__ import annotations

from pathlib import Path

import streamlit as st

from catelab.app.shell.escaping import markdown_text
from catelab.app.shell.frame import Session, friendly, need_text
from catelab.app.shell.waiting import progress_bar
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained import download
from catelab.embedding.pretrained.download import MULTILINGUAL_ENCODER
from catelab.embedding.pretrained.passages import MOST_TEXTS
from catelab.embedding.pretrained.start import is_encoder
from catelab.errors import InputError
from catelab.findings.signs import is_short
from catelab.project.project import Project
from catelab.text.building import COMFORTABLE_TOKENS

_MODELS = {DEFAULT_ENCODER: ("English", 90), MULTILINGUAL_ENCODER: ("some 50 languages", 480)}  # and megabytes


def pretrained_offer(session: Session) -> None:
    project = need_text(session)
    source, corpus = project.state.settings.pretrained, project.texts.corpus()
    words = corpus.n_tokens
    if source:
        with st.container(border=True):
            _in_use(project, source)
    elif is_short(corpus) and corpus.n_documents <= MOST_TEXTS:
        with st.container(border=True):
            st.markdown(
                "**These texts are short.** Their words alone miss many that say a thing in another way. A pretrained "
                "model reads the meaning of each clause, understands long names and descriptions, and learns more "
                "from each text that you teach. It reads the texts once, 10,000 short ones in under a minute."
            )
            _offer(project)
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
    if is_encoder(source) and not download.is_available(source):
        st.warning("It is not on this computer. Download it from Hugging Face, or do without it.")
        if st.button("Download it"):
            _use(project, source)
    if source == DEFAULT_ENCODER and set(project.texts.corpus().languages) - {"en"}:
        st.warning("It knows only English, and this text has another language in it.")
        if st.button("Use the multilingual model", help=_cost(MULTILINGUAL_ENCODER)):
            _use(project, MULTILINGUAL_ENCODER)
    st.button("Do without it", on_click=friendly()(lambda: project.change_settings(pretrained=None)))


def _offer(project: Project) -> None:
    suitable = MULTILINGUAL_ENCODER if set(project.texts.corpus().languages) - {"en"} else DEFAULT_ENCODER
    is_here = download.is_available(suitable)
    st.caption(
        f"{markdown_text(suitable)}, for {_MODELS[suitable][0]}. {_cost(suitable)} Your text is never sent anywhere."
    )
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
        _use(project, suitable if usual else typed.strip().strip('"'))


def _cost(name: str) -> str:
    if download.is_available(name):
        return "It is on this computer already."
    return f"It is downloaded once from Hugging Face, about {_MODELS[name][1]} MB."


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
            download.fetch(source, progress_bar("model", stoppable=False))
    project.change_settings(pretrained=str(path.resolve()) if is_local else source)
    st.rerun()
