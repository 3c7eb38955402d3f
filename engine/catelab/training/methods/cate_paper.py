"""CatE as its paper's Algorithm 1 has it. The weights that the paper leaves out are those of the authors' program."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from catelab.training.methods.word2vec import PaperWord2Vec
from catelab.training.objective import Guide, Objective
from catelab.training.selection import by_paper
from catelab.training.vectors import TermSets, flatten, unit

if TYPE_CHECKING:
    from catelab.training.model import Model
    from catelab.training.settings import Plan


def text_losses(plan: Plan) -> Objective:
    """Eqs. 6 and 7: a word predicts its neighbours and its document, as sharply as its kappa says."""
    return Objective(plan.window, plan.negatives, document_weight=1.5, kappa_weight=0.5)


def representatives(model: Model) -> Guide:
    """The set S with its seeds, and each one's category."""
    members = [seeds + found for seeds, found in zip(model.seed_ids, model.representative_ids, strict=True)]
    labels = np.repeat(np.arange(len(members), dtype=np.int32), list(map(len, members)))
    return Guide(np.array(flatten(members), np.int32), labels)


class PaperCatE(PaperWord2Vec):
    model, title, ranking = "cate", "CatE", "paper"
    learns_documents = learns_kappa = takes_guidance = guides_passes = True

    def objective(self, plan: Plan) -> Objective:
        return text_losses(plan)

    def guidance(self, model: Model) -> tuple[Objective, Guide]:
        """Eq. 12: the text's losses and Eq. 4, which has each word of S predict its category."""
        weight = model.plan.guidance * 20 / len(model.labels)
        return text_losses(model.plan)._replace(word_guidance=weight), representatives(model)

    def select(self, model: Model) -> TermSets:
        """Lines 4 to 6: each category gains its best new word by Eq. 11."""
        grown = [list(terms) for terms in model.representative_ids]
        for terms, order in zip(grown, by_paper(model, model.iteration), strict=True):
            taken = set(flatten(grown))
            terms.extend(map(int, islice((term for term in order if term not in taken), 1)))
        return grown

    def category_vectors(self, model: Model) -> np.ndarray:
        """The c of Eq. 3."""
        return unit(model.vectors.category) if model.plan.guided else super().category_vectors(model)
