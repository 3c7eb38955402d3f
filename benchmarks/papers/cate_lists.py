"""CatE's Tables 3 to 7: each category's words beside the peers', and from broad to specific."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from benchmarks.papers import poincare
from benchmarks.papers.common import cosine, parser, print_table
from benchmarks.papers.studies import TASKS, CategoryStudy
from catelab.coder.lists.lists import Term, band_scale, band_terms, term_lists
from catelab.embedding.model import Model
from catelab.text.corpus import Corpus

TOP = 10
RULES = {"CatE": "evidence", "CatE, Eq. 11": "paper", "CatE, cosine": "similarity"}


def spelled(terms: Iterable[Term]) -> str:
    return ", ".join(term.text for term in terms)


def neighbours(corpus: Corpus, name: str, words: np.ndarray, nearness: Callable[..., np.ndarray] = cosine) -> str:
    """The nearest terms, without the stop words that our lists leave out too."""
    order = np.argsort(-nearness(words, words[corpus.index[name]]))
    return ", ".join(corpus.terms[term] for term in order[~corpus.is_stop[order] & (order != corpus.index[name])][:TOP])


def list_rows(study: CategoryStudy, model: Model) -> Iterator[list[str]]:
    ours = {method: term_lists(model, TOP, rule) for method, rule in RULES.items()}
    peers = {
        "word2vec": [study.peers.word2vec()],
        "fastText": [study.peers.fasttext()],
        "Poincaré GloVe": [study.peers.poincare_glove(), poincare.nearness],
        "BERT": [study.peers.bert()],
    }
    for at, name in enumerate(study.names):
        yield from ([name, method, spelled(lists[at].terms)] for method, lists in ours.items())
        yield from ([name, method, neighbours(study.corpus, name, *space)] for method, space in peers.items())


def band_rows(model: Model) -> Iterator[list[object]]:
    for name, terms in band_terms(model).items():
        yield [name, *(spelled(band.terms) for band in band_scale(model, name).bands(terms))]


def main() -> None:
    options = parser(__doc__, TASKS).parse_args()
    for task in (task for task in TASKS if task not in options.without):
        study = CategoryStudy(options.corpora, task, options.cache)
        model = study.ours()
        print_table([task, "Model", "Terms"], list_rows(study, model))
        print_table([task, "More general", "Second", "Third", "Fourth", "Most specific"], band_rows(model))


if __name__ == "__main__":
    main()
