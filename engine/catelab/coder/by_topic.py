"""The evidence that a text is in a category's topic: how common its seeds are among the texts like it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from catelab.coder.documents import Documents
from catelab.coder.seeds import SEED_DOUBT, Cues
from catelab.coder.weights import column
from catelab.embedding.model import Model

REJECTION = 2
"""Times the lead of a rejected term's lift over the seeds', which is what a topic loses by it."""

TOPIC_DOUBT = 0.02
"""Imagined uses of a seed in every topic, so that none is ruled out."""

INSIDE, OUTSIDE, LINE = 0.7, 0.3, 0.65
"""The quantiles, among the texts with a seed and among all, that stand for a member and an outsider; and how far from
the outsider's score to the member's the topic begins."""


@dataclass(frozen=True, eq=False)
class ByTopic:
    lifts: np.ndarray  # cues by topics: the logarithm of how many times commoner the seeds are there than overall
    lines: np.ndarray
    named: np.ndarray  # categories by the sample's documents: in the topic of its name alone, whatever is rejected

    @classmethod
    def fit(cls, model: Model, cues: Cues, sample: Documents) -> ByTopic:
        shares = (sample.topics.sum(axis=1) + TOPIC_DOUBT) / len(sample)

        def lift(rows: np.ndarray, votes: np.ndarray) -> np.ndarray:
            return np.log((sample.topics[:, rows] @ votes + TOPIC_DOUBT / max(len(rows), 1)) / shares, dtype=np.float32)

        lifts = np.array([lift(cue.rows, cue.votes) for cue in cues.each])
        scores = lifts @ sample.topics
        inside = column([cue.quantile(own, INSIDE) for cue, own in zip(cues.each, scores, strict=True)])
        outside = column(list(map(_outsider, scores, inside[:, 0])))
        lines = outside + np.float32(LINE) * (inside - outside)
        for at, rejected in enumerate(model.rejected_ids):
            # The parts of a topic that a rejected term marks better than the seeds do are no longer in it.
            holders = [rows for term in rejected if len(rows := model.bags.holders[[term]].indices) >= SEED_DOUBT]
            marked = np.max([0 * shares, *(lift(rows, np.full(len(rows), 1 / len(rows))) for rows in holders)], axis=0)
            lifts[[at, cues.names[at]]] -= REJECTION * (marked - lifts[at].clip(0)).clip(0)
        return cls(lifts, lines, (scores > lines)[cues.names])

    def margins(self, documents: Documents) -> np.ndarray:
        """Cues by documents: above zero in the topic."""
        return self.lifts @ documents.topics - self.lines


def _outsider(scores: np.ndarray, member: float) -> float:
    """Seeds are hardly commoner in a category that is most of the text. Its outsiders are the few without them."""
    few = scores[scores < np.log(1 / 2)]
    return float(np.median(few) if len(few) and member < np.log(1.5) else np.quantile(scores, OUTSIDE))
