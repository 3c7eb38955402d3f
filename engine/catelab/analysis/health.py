"""Each category's own sign of health, with the remedy. benchmarks/quality.py holds it against the true labels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from catelab.analysis.coding.cautions import is_short
from catelab.analysis.held_out import FEWEST_HELD_OUT, own_figures
from catelab.analysis.sorting import sorting
from catelab.training.learning import held_out
from catelab.training.model import Model
from catelab.training.pretrained.passages import reads_meaning

POOR, FAIR = 0.28, 0.35
"""Of recall times clarity times agreement."""

MOST_SHARE = 0.45

FEW_DOCUMENTS, MOST_FOR_EACH = 30, 20
"""Seeds that are in fewer documents can't vouch for more than so many others each."""


@dataclass(frozen=True)
class Health:
    level: Literal["good", "fair", "poor"]
    text: str


def check_health(model: Model) -> dict[str, Health]:
    """Nothing where an encoder codes short texts: these signs are those of the words."""
    corpus = model.corpus
    if not model.labels or (reads_meaning(model.plan, corpus) and is_short(corpus.n_tokens, corpus.n_documents)):
        return {}
    return {model.labels[at]: _health(model, at) for at in model.shown_order}


def _health(model: Model, at: int) -> Health:
    share, own = model.derived(sorting).shares[at], model.derived(own_figures)
    holding = model.bags.holding([model.seed_ids[at]])
    if not share:
        return Health("poor", "No text is coded to it. Add seeds that the text uses, or remove the category.")
    if holding.sum() < FEW_DOCUMENTS and share > MOST_FOR_EACH * holding.mean():
        return Health(
            "poor",
            f"Its seeds are in only {holding.mean() * model.corpus.n_documents:,.0f} texts, yet it takes {share:.0%}. "
            "If these words are right, make a few of them seeds. If not, the text may lack this category: remove it.",
        )
    if share > MOST_SHARE:
        text = f"It takes {share:.0%} of the text. If that is too much, reject the words that are about other things."
        return Health("fair", text)
    if held_out(model).sum() < FEWEST_HELD_OUT:
        return Health("fair", "There are too few texts to test it on. Read some of those that are coded to it.")
    if (soundness := own.recall[at] * own.clarity[at] * own.agreement[at]) >= FAIR:
        return Health("good", "Its texts hold its seeds, and are clearly in or out.")
    if own.kept[at] < 1 / 2:
        text = (
            "Its seeds mark one corner of a wider topic, and only that corner is coded. "
            "Add two or three seeds that show how far the category reaches."
        )
    elif own.recall[at] < min(own.clarity[at], own.agreement[at]):
        text = (
            f"Only {own.recall[at]:.0%} of the texts with its seeds are coded to it, so a seed may have other uses. "
            "Add seeds that can only mean this, and reject the words that don't belong."
        )
    else:
        text = "Many texts sit on its edge. Make its best words seeds, and reject those that don't belong."
    return Health("poor" if soundness < POOR else "fair", text)
