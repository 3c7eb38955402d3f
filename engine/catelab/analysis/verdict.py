"""Which of two models did better, in words. The maps have no say: guidance can make any map look tidy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from catelab.analysis.comparison import Nearest
from catelab.analysis.separation import Separation
from catelab.training.learning import held_out
from catelab.training.model import Model

SMALLEST_LEAD = 0.03
"""In separation. Few held-out documents need more: one over the root of their number, the order of its error."""
FEWER_MIX_UPS, FEWER_MIX_UPS_SHARE = 3, 0.05
"""What a lead in the nearest words takes: so many words, and this share of them."""


class Verdict(NamedTuple):
    outcome: Literal["lead", "draw", "doubt"]
    headline: str
    reasons: str


def held_out_count(model: Model) -> int:
    """The documents that separation is measured on."""
    return int(held_out(model).sum())


def judge_models(
    names: Sequence[str], separations: Sequence[Separation], nearest: Sequence[Nearest], n_held_out: int
) -> Verdict:
    """The first model is the user's own. Held-out documents decide, and the nearest words only break a draw."""
    first, second = separations
    if first.overall is None or second.overall is None:
        unmeasured = first if first.overall is None else second
        return Verdict("doubt", "There is too little evidence to say which model does better.", unmeasured.verdict)
    ours, theirs = (own.n_misplaced for own in nearest)
    reasons = (
        f"Separation on held-out documents is {first.overall:.2f} against {second.overall:.2f}. "
        f"Nearest words that the text puts with another category: {ours} against {theirs}, of {nearest[0].n_terms}."
    )
    if first.lead == second.lead == -1:
        headline = "Both models tell these categories apart less well than arbitrary words."
        return Verdict("doubt", headline, f"{reasons} A tidy map proves nothing here: try more specific seeds.")
    if 1 not in (first.lead, second.lead):
        reasons += " Neither clearly beats arbitrary words, so read the words too."
    if abs(lead := first.overall - second.overall) >= max(SMALLEST_LEAD, max(1, n_held_out) ** -0.5):
        better, worse = names if lead > 0 else reversed(names)
        return Verdict("lead", f"{better} tells these categories apart better than {worse}.", reasons)
    if abs(ours - theirs) >= max(FEWER_MIX_UPS, FEWER_MIX_UPS_SHARE * nearest[0].n_terms):
        better, worse = names if ours < theirs else reversed(names)
        return Verdict("lead", f"{better} has the cleaner nearest words. On documents, {worse} does as well.", reasons)
    return Verdict("draw", f"{names[1]} does as well as {names[0]} here, whatever the maps suggest.", reasons)


def judge_sets(names: Sequence[str], separations: Sequence[Separation]) -> Verdict:
    """Two sets ask different questions, so neither wins: each is held against its own arbitrary words."""
    reasons = " ".join(f"“{name}”: {own.verdict}" for name, own in zip(names, separations, strict=True))
    headline = "The same words, as each set of categories arranges them."
    return Verdict("doubt" if any(own.lead == -1 for own in separations) else "draw", headline, reasons)
