"""What the documents say about each term and category. Every array here is terms by categories."""

from __future__ import annotations

import numpy as np

from catelab.analysis.legacy import old_evidence_scores
from catelab.analysis.sorting import sorting
from catelab.analysis.terms.specificity import specificities
from catelab.training.exclusivity import TERM_DOUBT, exclusivity
from catelab.training.learning import fitted
from catelab.training.model import Model
from catelab.training.settings import EDITION
from catelab.training.vectors import unit

CLOSENESS, PURITY, SPECIFICITY, COMPANY, LEXICAL_COMPANY = 3, 2, 0.75, 0.5, 1.5
"""The powers of Eq. K. Company counts for more in a category that goes by its words."""


def evidence_scores(model: Model) -> np.ndarray:
    """Eq. K: close to the category, specific, common in its documents, and rare in its strongest rival's."""
    if model.plan.edition < EDITION:
        return old_evidence_scores(model)
    classes, n, bags = model.derived(sorting).classes, len(model.labels), model.bags
    if len(empty := np.setdiff1d(np.arange(n), classes)):  # where a rival took them all, those with a seed stand in
        holding = bags.holding([model.seed_ids[category] for category in empty])
        classes = np.where(holding.any(axis=1), empty[holding.argmax(axis=1)], classes)
    found, purity = (each[:, :n] for each in exclusivity(bags.weights, classes, max(n, classes.max() + 1)))
    members = (classes[:, None] == np.arange(n)).astype(np.float32)
    surplus = bags.weights.T @ (members / members.sum(axis=0).clip(1) - 1 / len(members))
    centres = (model.seed_directions + unit(surplus.T @ model.directions)) / 2
    closeness, specificity = (model.directions @ centres.T).clip(0), model.derived(specificities)[:, None]
    for category, rejected in enumerate(model.rejected_ids):
        if rejected:  # a term that is nearer to a rejected one than to the category goes with it
            nearest = (model.directions @ model.directions[rejected].T).max(axis=1)
            closeness[:, category] *= (1 - 2 * (nearest - closeness[:, category]).clip(0)).clip(0)
    company = (bags.company(model.seed_ids) + 0.5) / (bags.frequency[:, None] + TERM_DOUBT)
    company **= COMPANY + LEXICAL_COMPANY * fitted(model).fitted_classifier.lexical
    return found * closeness**CLOSENESS * purity**PURITY * specificity**SPECIFICITY * company
