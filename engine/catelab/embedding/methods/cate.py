"""CatE's losses on the text. The weights that the paper leaves out are those of the authors' program.

By default the passes never see a seed, and guidance follows each one (learning.py). So a seed edit keeps them all.
"""

from catelab.embedding.methods.word2vec import PaperWord2Vec, Word2Vec
from catelab.embedding.objective import Objective


class CatE(Word2Vec):
    model, title = "cate", "CatE"
    summary = "here draws every word towards the category whose texts use it, where the paper's draws only a few"
    learns_documents = learns_kappa = takes_guidance = True

    def objective(self, window: int, negatives: int) -> Objective:
        """Eqs. 6 and 7: a word predicts its neighbours and its document, as sharply as its kappa says."""
        return Objective(window, negatives, document_weight=1.5, kappa_weight=0.5)


class PaperCatE(CatE, PaperWord2Vec):
    """As the paper's Algorithm 1 has it, with guidance inside the passes (representatives.py)."""

    title, ranking, guides_passes = "CatE as published", "paper", True
    summary = "draws a few chosen words towards each category"
