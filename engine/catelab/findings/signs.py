"""What is known of how right the codes are: from answers, from a blind check, and from the text itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Literal

import numpy as np

from catelab.codebook.categories import Reach
from catelab.coder.coder import coder_of
from catelab.coder.coding import Coding
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.model import Model
from catelab.embedding.pretrained.download import MULTILINGUAL_ENCODER
from catelab.embedding.pretrained.passages import MOST_TEXTS, is_foreign, reads_meaning
from catelab.embedding.pretrained.start import is_encoder
from catelab.embedding.settings import Plan
from catelab.findings.caution import Caution
from catelab.findings.checks.accuracy import Check, Given, check_codes, percent
from catelab.findings.checks.truth import Truth, checkable
from catelab.findings.shares.tally import FEWEST_SAMPLED, QUOTABLE_SAMPLE, Shares, count_shares
from catelab.ingest.table import counted, listing
from catelab.text.building import COMFORTABLE_TOKENS
from catelab.text.corpus import Corpus

FEWEST_ANSWERS = 3
SOUND, POOR = 0.7, 0.5
"""A category is sound if the low end of its precision reaches the first, and poor if the high end misses the second."""

SHORT_TOKENS = 40
POOR_F1 = 0.5
FAR_OFF = 0.05  # of all answers
UNMEASURED = "The accuracy of these codes has not been measured. To measure it, code a random sample blind."

REACHES = {"words": "texts that speak of it", "topic": "its whole topic"}


@dataclass(frozen=True)
class Sign:
    """How a category stands."""

    reach: Reach
    answers: int
    is_empty: bool = False
    precision: tuple[float, float, float] | None = None  # of its codes: the estimate, and the ends of an 80% range

    @property
    def level(self) -> Literal["unchecked", "sound", "unsure", "poor"]:
        if not self.precision:
            return "poor" if self.is_empty else "unchecked"
        return "sound" if self.precision[1] >= SOUND else "poor" if self.precision[2] < POOR else "unsure"

    @property
    def text(self) -> str:
        if self.is_empty:
            return "No text is coded to it"
        if not self.precision:
            return "Unchecked" + f": {counted(FEWEST_ANSWERS - self.answers, 'more answer')} needed" * bool(
                self.answers
            )
        estimate, low, high = (10 * each for each in self.precision)
        return f"About {round(estimate)} of 10 right ({int(low)} to {int(np.ceil(high))})"


def signs_of(model: Model) -> dict[str, Sign]:
    """By label, in the user's order."""
    return {model.labels[at]: _sign(model, at) for at in model.shown_order}


def _sign(model: Model, category: int) -> Sign:
    coder = coder_of(model)
    reach: Reach = "topic" if coder.teaching.breadth[category, 0] > 1 / 2 else "words"
    answers = int(np.count_nonzero(~np.isnan(coder.answered.truth[category])))
    if not (coder.margins[category] > 0).any():
        return Sign(reach, answers, is_empty=True)
    return Sign(reach, answers, precision=coder.precision(category) if answers >= FEWEST_ANSWERS else None)


def is_short(corpus: Corpus) -> bool:
    """Whether texts are too short, on average, to be coded well by their words alone."""
    return corpus.n_tokens < SHORT_TOKENS * corpus.n_documents


def about_reading(plan: Plan, corpus: Corpus) -> list[Caution]:
    """What stands between the coder and this text."""
    if plan.pretrained == DEFAULT_ENCODER and set(corpus.languages) - {"en"}:
        part, loss = (
            ("the", "it is coded by its words alone")
            if is_foreign(corpus)
            else ("some of the", "that part is coded poorly")
        )
        fact = f"The pretrained model knows only English and {part} text is in another language, so {loss}."
        return [Caution(fact, f"Train with the multilingual model, {MULTILINGUAL_ENCODER}.")]
    if reads_meaning(plan.pretrained, corpus):
        return []
    if is_encoder(plan.pretrained):
        return [
            Caution(f"The pretrained model reads up to {MOST_TEXTS:,} texts, so these are coded by their words alone.")
        ]
    short = Caution(
        "These texts are short and were coded by their words alone, which misses many that say it in other words.",
        "Train from a pretrained model, which reads their meaning, before you quote the shares.",
    )
    return [short] * (is_short(corpus) and corpus.n_tokens < COMFORTABLE_TOKENS)


@dataclass(frozen=True)
class Quality:
    sample: Truth = field(default_factory=dict)  # random rows of the coded table, which correct its shares
    check: Check | None = None
    cautions: tuple[Caution, ...] = ()  # on how the codes were made
    failures: tuple[Caution, ...] = ()  # what the sample says against them
    borrowed: bool = False  # the check was made on the project's own text, and this is another file

    @property
    def warnings(self) -> tuple[Caution, ...]:
        return self.cautions + self.failures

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
            "They are a random sample that the coder was not taught.",
        ]
        if f1 := score.macro_f1:
            sentences.append(f"The categories' mean F1 is {f1.value:.2f} ({f1.low:.2f} to {f1.high:.2f}).")
        if self.borrowed:
            sentences.append("This was measured on the project's own text, and may not hold for this file.")
        return " ".join(sentences)


def measure_quality(coding: Coding, strictness: float, sample: Truth, cautions: Sequence[Caution] = ()) -> Quality:
    """Unmeasured, if the sample has no row that can test the codes."""
    if unused := list(compress(coding.labels, coding.membership(strictness).sum(axis=0) == 0)):
        remedy = "Add entries." if coding.is_exact else "Add seeds, a description or examples."
        cautions = [*cautions, Caution(f"No text is coded {listing(unused, 5)}.", remedy)]
    if not checkable(coding)[list(sample)].any():
        return Quality(cautions=tuple(cautions))
    check = check_codes(sample, coding, {"The coder": Given.of(coding, strictness)})
    shares = count_shares(coding, strictness, categories=coding.codebook, sample=sample)
    return Quality(sample, check, tuple(cautions), tuple(sample_warnings(check, shares)))


def sample_warnings(check: Check, shares: Shares) -> Iterator[Caution]:
    """What a random sample says against the codes. `shares` are the overall ones."""
    f1 = check.scores[0].macro_f1
    if check.rows >= FEWEST_SAMPLED and f1 and f1.value < POOR_F1:
        yield Caution(
            f"The codes often differ from the random sample's: the categories' mean F1 is {f1.value:.2f}.",
            "Teach the coder more texts before you rely on the code of any one row.",
        )
    if shares.corrected:
        given, (value, low, high) = shares.shares[0], (end[0] for end in shares.corrected)
        gaps = np.where((given < low) | (given > high), np.abs(given - value), 0)
        if gaps[at := gaps.argmax()] >= FAR_OFF:
            found, remedy = f"about {value[at]:.0%}", "Quote the corrected shares, or teach the coder more texts."
            if shares.sampled[0] < QUOTABLE_SAMPLE:
                found = f"{low[at]:.0%} to {high[at]:.0%}"
                remedy = f"That is too wide to quote: check at least {QUOTABLE_SAMPLE} texts first."
            yield Caution(
                f'Counting the codes misleads: "{shares.labels[at]}" has {given[at]:.0%} of the rows, where the '
                f"random sample shows {found}.",
                remedy,
            )
