"""Warnings about a coding as a whole, in plain words and with a remedy."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from catelab.text.building import COMFORTABLE_TOKENS
from catelab.text.table import listing
from catelab.training.choices import DEFAULT_ENCODER
from catelab.training.model import Model
from catelab.training.pretrained.download import MULTILINGUAL_ENCODER
from catelab.training.pretrained.passages import MOST_TEXTS, is_foreign, reads_meaning
from catelab.training.pretrained.start import is_encoder

SHORT_TOKENS = 40


def is_short(n_tokens: int, n_documents: int) -> bool:
    """Whether texts are too short, on average, to be coded well by their words alone."""
    return n_tokens < SHORT_TOKENS * n_documents


def about_reading(model: Model, has_meaning: bool) -> Iterator[str]:
    corpus, source = model.corpus, model.plan.pretrained
    if model.plan.edition == 1:
        yield "This round keeps the codes of the earlier catelab that trained it. Train again for better ones."
    elif source == DEFAULT_ENCODER and set(corpus.languages) - {"en"}:
        loss = "so it is coded by its words alone" if is_foreign(corpus) else "so that part is coded poorly"
        yield (
            f"The pretrained model knows only English and {'the' if is_foreign(corpus) else 'some of the'} text is in "
            f"another language, {loss}. Train with the multilingual model, {MULTILINGUAL_ENCODER}."
        )
    elif has_meaning:
        return
    elif reads_meaning(model.plan, corpus):
        yield (
            f'The pretrained model "{source}" is not on this machine, so these codes come from the words alone and '
            "differ from those made with it. Download it, or train again, to get those back."
        )
    elif is_encoder(source):
        yield f"The pretrained model reads up to {MOST_TEXTS:,} texts, so these are coded by their words alone."
    elif is_short(corpus.n_tokens, corpus.n_documents) and corpus.n_tokens < COMFORTABLE_TOKENS:
        yield (
            "These texts are short and were coded by their words alone, which misses many that say it in other words. "
            "Train from a pretrained model, which reads their meaning, before you quote the shares."
        )


def about_codes(labels: list[str], membership: np.ndarray) -> Iterator[str]:
    """`membership` is the answered rows by categories."""
    if unused := [label for label, own in zip(labels, membership.T, strict=True) if not own.any()]:
        yield f"At the usual strictness, no text is coded {listing(unused, 5)}. Add seeds, a description or examples."
