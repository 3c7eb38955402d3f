"""What the texts and the vectors say about each term and category. Every array here is terms by categories."""

from __future__ import annotations

import numpy as np

from catelab.coder.coder import coder_of
from catelab.coder.siblings import belonging
from catelab.embedding.exclusivity import TERM_DOUBT, exclusivity
from catelab.embedding.model import Model
from catelab.embedding.vectors import unit

POWERS = {
    "texts": (1.0, 1.0),
    "general": (1.3, 0.7),
    "own": (0.3, 0.0),
    "centre": (1.0, 2.5),
    "purity": (1.5, 4.0),
    "company": (0.7, 0.0),
}
"""Of each factor, for a category that goes by its words and for one that takes its whole topic."""


def evidence_scores(model: Model) -> np.ndarray:
    """High for a term that means something like the seeds, is common in the category's texts, and is rare elsewhere."""
    coder, bags, n = coder_of(model), model.bags, len(model.labels)
    members = (coder.margins.T > 0).astype(np.float32)
    members += bags.holding(model.seed_ids) * ~members.any(axis=0)  # a category without codes still has a list
    surplus = bags.weights.T @ (members / members.sum(axis=0).clip(1) - 1 / len(members))
    own = model.directions @ model.seed_directions.T
    factors = {
        "texts": bags.holders @ members + 0.5,
        "general": np.array([cue.general for cue in coder.classifier.cues.categories]).T + 0.1,
        "own": own,
        "centre": (own + model.directions @ unit(surplus.T @ model.directions).T) / 2,
        "purity": exclusivity(bags.weights, coder.classes, max(n, coder.classes.max() + 1)).purity[:, :n] + 0.1,
        "company": (bags.company(model.seed_ids) + 0.5) / (bags.frequency[:, None] + TERM_DOUBT),
    }
    breadth = coder.teaching.surely_topic.T
    logs = (np.log(factors[name].clip(0.01)) * (low + breadth * (high - low)) for name, (low, high) in POWERS.items())
    return np.exp(sum(logs)) * model.derived(belonging) * ((own > 0) & (surplus > 0))
