"""What is known of a result's quality, for every page and export that shows the result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from catelab.analysis.coding.checks import Check, Given, check_codes, percent
from catelab.analysis.coding.codes import Coding
from catelab.analysis.coding.shares import FEWEST_SAMPLED, QUOTABLE_SAMPLE, Shares, count_shares
from catelab.analysis.coding.truth import Truth, checkable
from catelab.training.model import Model

POOR_F1 = 0.5
FAR_OFF = 0.05  # of all answers
UNMEASURED = "The accuracy of these codes has not been measured. To measure it, code a random sample blind."


@dataclass(frozen=True)
class Quality:
    sample: Truth = field(default_factory=dict)  # random rows of the coded table, which correct its shares
    check: Check | None = None
    warnings: tuple[str, ...] = ()  # each with its remedy
    borrowed: bool = False  # the check was made on the project's own text, and this is another file

    @property
    def headline(self) -> str:
        """For a reader who is not the analyst."""
        if not self.check:
            return "The accuracy of the codes has not been measured."
        return f"{self.check.headline}{' of the training file' * self.borrowed}."

    @property
    def accuracy(self) -> str:
        """The measured accuracy in a few sentences, or that there is none."""
        if not self.check or not (score := self.check.scores[0]).accuracy:
            return UNMEASURED
        sentences = [
            f"{self.check.headline} (95% interval {percent(score.accuracy.low)} to {percent(score.accuracy.high)}).",
            "They are a random sample that the model was not taught.",
        ]
        if f1 := score.macro_f1:
            sentences.append(f"The categories' mean F1 is {f1.value:.2f} ({f1.low:.2f} to {f1.high:.2f}).")
        if self.borrowed:
            sentences.append("This was measured on the project's own text, and may not hold for this file.")
        return " ".join(sentences)


def measure_quality(coding: Coding, strictness: float, model: Model, sample: Truth) -> Quality:
    """Unmeasured, if the sample has no row that can test the codes."""
    if not checkable(coding)[list(sample)].any():
        return Quality(warnings=coding.warnings)
    check = check_codes(sample, coding, {model.plan.method.title: Given.of(coding, strictness)})
    shares = count_shares(coding, strictness, categories=model.categories, sample=sample)
    return Quality(sample, check, (*coding.warnings, *sample_warnings(check, shares)))


def sample_warnings(check: Check, shares: Shares) -> Iterator[str]:
    """What a random sample says against the codes. `shares` are the overall ones."""
    f1 = check.scores[0].macro_f1
    if check.rows >= FEWEST_SAMPLED and f1 and f1.value < POOR_F1:
        yield (
            f"The codes often differ from the random sample's: the categories' mean F1 is {f1.value:.2f}. Teach the "
            "coder more texts before you rely on the code of any one row."
        )
    if shares.corrected:
        counted, (value, low, high) = shares.shares[0], (end[0] for end in shares.corrected)
        gaps = np.where((counted < low) | (counted > high), np.abs(counted - value), 0)
        if gaps[at := gaps.argmax()] >= FAR_OFF:
            if shares.sampled[0] < QUOTABLE_SAMPLE:
                found = f"{low[at]:.0%} to {high[at]:.0%}. That is too wide to quote: check at least "
                found += f"{QUOTABLE_SAMPLE} texts first"
            else:
                found = f"about {value[at]:.0%}. Quote the corrected shares, or teach the coder more texts"
            yield (
                f'Counting the codes misleads: "{shares.labels[at]}" has {counted[at]:.0%} of the rows, where the '
                f"random sample shows {found}."
            )
