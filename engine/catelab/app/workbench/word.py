"""A picked or searched word: how the text uses it, and what the model makes of it."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice, pairwise, zip_longest
from typing import Any

from catelab.codebook.categories import Categories
from catelab.codebook.seeds import check_seed, seed_corpus
from catelab.errors import InputError
from catelab.findings.contexts import place, profile, search, sentences
from catelab.findings.maps.projection import Frame
from catelab.progress import Progress
from catelab.project.project import Project
from catelab.project.running.results import Results

_SENTENCES, _NEIGHBOURS, _CLOSEST = 5, 8, 3
_PREVIEWED_RANKS, _PREVIEWED_TERMS, _PREVIEWED_SENTENCES = 14, 120, 2


def word_part(project: Project, results: Results | None, frame: Frame | None, word: str) -> dict[str, Any]:
    if results and frame:
        with suppress(InputError):  # it may be a wildcard, or too rare or too new for the model
            return _trained(project, results, frame, word)
    corpus = project.texts.corpus()
    if not (check := check_seed(corpus, word)).count:
        return {"word": word, "sentences": [], "related": {"Try": search(corpus, word) or check.suggestions}}
    if (term := check.matches[0][0]) not in corpus.index:
        corpus = seed_corpus(corpus, Categories.of({"Word": [term]})).corpus
    found = sentences(corpus, project.texts.table(), corpus.index[term], _SENTENCES)
    related = {"See also": [other for other in search(corpus, word) if other != word]}
    return {
        "word": word,
        "count": check.count,
        "sentences": [pieces(each.text, each.spans) for each in found],
        "related": related,
    }


def previews_part(project: Project, results: Results, _: Progress) -> dict[str, list[list[str]]]:
    """The first sentences of the best terms. They are sent ahead, so that a pick needn't wait for the server."""
    corpus, table = results.model.corpus, project.texts.table(results.round)
    ranks = zip_longest(*(own.terms for own in results.snapshot.lists(count=_PREVIEWED_RANKS)))
    terms = islice((term.text for rank in ranks for term in rank if term), _PREVIEWED_TERMS)
    found = {term: sentences(corpus, table, corpus.index[term], _PREVIEWED_SENTENCES) for term in terms}
    return {term: [pieces(each.text, each.spans) for each in own] for term, own in found.items() if own}


def matches_part(project: Project, query: str) -> list[tuple[str, int]]:
    """Terms to complete what is being typed, with their counts."""
    corpus = project.texts.corpus()
    return [(term, int(corpus.counts[corpus.index[term]])) for term in search(corpus, query)]


def _trained(project: Project, results: Results, frame: Frame, word: str) -> dict[str, Any]:
    model, keys = results.model, results.round.draft.keys
    found, point = profile(model, project.texts.table(results.round), word, _SENTENCES), place(model, frame, word)
    related = (
        {"Broader": found.broader, "Narrower": found.narrower} if found.kappa else {"Used alike": found.neighbours}
    )
    return {
        "word": word,
        "count": found.count,
        "kappa": found.kappa,
        "closest": [(keys.get(label), value) for label, value in found.closeness.items()][:_CLOSEST],
        "sentences": [pieces(each.text, each.spans) for each in found.sentences],
        "related": {name: [each.text for each in own[:_NEIGHBOURS]] for name, own in related.items()},
        "point": point,
    }


def pieces(text: str, spans: Iterable[tuple[int, int, str]]) -> list[str]:
    """Plain and highlighted by turns. JavaScript counts characters differently, so it can't be given the spans."""
    cuts = [0, *(cut for start, end, _ in spans for cut in (start, end)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts)]
