"""catelab's CatE: the paper's losses, with S chosen afresh and documents that spread its guidance."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from catelab.training.methods.cate_paper import representatives, text_losses
from catelab.training.methods.word2vec import Word2Vec
from catelab.training.objective import Guide, Objective
from catelab.training.selection import anchor_weights, beside_seeds, descending, listable
from catelab.training.vectors import TermSets

if TYPE_CHECKING:
    from catelab.training.model import Model
    from catelab.training.settings import Plan

WORDS_PER_ITERATION = 2


class CatE(Word2Vec):
    model, title = "cate", "CatE"
    learns_documents = learns_kappa = takes_guidance = True

    def objective(self, plan: Plan) -> Objective:
        return text_losses(plan)

    def category_start(self, seed_means: np.ndarray) -> np.ndarray:
        """A last vector, for Other, starts between the categories."""
        return np.vstack([seed_means - seed_means.mean(axis=0), np.zeros_like(seed_means[:1])])

    def guidance(self, model: Model) -> tuple[Objective, Guide]:
        """Eq. 4 on S. A document with one category's words of S also pulls its other words, or else Other does."""
        plan, bags, guide, n = model.plan, model.bags, representatives(model), len(model.labels)
        holding = bags.holding([guide.words[guide.word_labels == at].tolist() for at in range(n)])
        claims = holding.sum(axis=1)
        labels = np.select([bags.held_out, claims == 0, claims == 1], [-1, n, holding.argmax(axis=1)], -1)
        document_labels = np.full(model.corpus.n_documents, -1, np.int32)
        whole = np.bincount(bags.documents)[bags.documents] == 1  # passages of one text would disagree
        document_labels[bags.documents[whole]] = labels[whole]
        outside = np.ones(len(model.corpus.terms), np.int32)
        outside[guide.words] = 0
        objective = text_losses(plan)._replace(word_guidance=2 * plan.guidance, document_guidance=plan.guidance)
        return objective, guide._replace(document_labels=document_labels, outside=outside)

    def select(self, model: Model) -> TermSets:
        """Words close to the seeds that also share documents with them. A wrong pick lasts one iteration only."""
        scores = anchor_weights(model.directions, model.seed_ids) * beside_seeds(model) ** 1.5
        scores *= np.sqrt(model.bags.frequency)[:, None]
        owners, count = scores.argmax(axis=1), WORDS_PER_ITERATION * model.iteration
        orders = (descending(each, listable(model, at) & (owners == at), count) for at, each in enumerate(scores.T))
        return [list(map(int, islice(order, count))) for order in orders]
