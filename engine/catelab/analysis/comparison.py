"""Two models on one corpus: their lists side by side, and maps of the same words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from catelab.analysis.maps.mapper import Mapper
from catelab.analysis.maps.projection import Frame, Point, map_points, pca_frame, umap_frame
from catelab.analysis.terms.lists import TermList, term_lists
from catelab.analysis.terms.ranking import RANKINGS
from catelab.errors import InputError
from catelab.training.model import Model
from catelab.training.vectors import TermSets

FEWEST_MEETINGS = 3
CLEARLY = 2.0

YARDSTICK = (
    "A term is marked when the text uses it beside another category's seeds at least twice as readily as beside its "
    "own. This is counted in the documents, so neither model is the judge."
)


@dataclass(frozen=True)
class Side:
    ranking: str
    lists: list[TermList]
    misplaced: dict[str, dict[str, str]]  # by label and term, the category that it belongs better to

    @property
    def n_misplaced(self) -> int:
        return sum(map(len, self.misplaced.values()))

    @property
    def n_terms(self) -> int:
        return sum(len(own.terms) for own in self.lists)


@dataclass(frozen=True)
class Comparison:
    first: Side
    second: Side

    @property
    def rule(self) -> str:
        first, second = RANKINGS[self.first.ranking], RANKINGS[self.second.ranking]
        if first == second:
            return f"Both sides are ranked by {first}."
        return f"The first side is ranked by {first} and the second by {second}, so this is not like for like."


def compare(
    first: Model, second: Model, ranking: str = "evidence", count: int = 10, second_ranking: str | None = None
) -> Comparison:
    _check_same_text(first, second)
    return Comparison(_side(first, ranking, count), _side(second, second_ranking or ranking, count))


def aligned_maps(first: Model, second: Model, comparison: Comparison, mapper: Mapper | None) -> tuple[Frame, Frame]:
    """The words of both sides' lists in each model's space, the second map turned to match the first.

    With the same categories, a word has one colour on both maps. With two category sets, each map colours the words
    that its own side lists and leaves the others grey.
    """
    _check_same_text(first, second)
    left, right = map_points(first, comparison.first.lists), map_points(second, comparison.second.lists)
    if set(first.labels) == set(second.labels):
        left = right = _joined(left, right, grey=False)
    else:
        left, right = _joined(left, right, grey=True), _joined(right, left, grey=True)
    left, right = ([point for point in side if _in_both(point, first, second)] for side in (left, right))
    one = umap_frame(first, pca_frame(first, left), None, mapper)
    # Turned to match, but not started from the first map, which would lend the second model its clusters.
    return one, umap_frame(second, pca_frame(second, right, one), Frame(one.points), mapper)


def _check_same_text(first: Model, second: Model) -> None:
    if first.corpus.digest != second.corpus.digest:
        raise InputError("These models were trained on different text. Train both on the same text to compare them.")


def _joined(own: list[Point], other: list[Point], grey: bool) -> list[Point]:
    taken = {point.key for point in own}
    extra = [point for point in other if point.key not in taken and point.kind != "category"]
    return own + [point._replace(label=None, kind="term") if grey else point for point in extra]


def _in_both(point: Point, first: Model, second: Model) -> bool:
    return point.kind == "category" or (point.text in first.corpus.index and point.text in second.corpus.index)


def _side(model: Model, ranking: str, count: int) -> Side:
    lists, corpus = term_lists(model, count, ranking), model.corpus
    listed = sorted({corpus.index[term.text] for own in lists for term in own.terms})
    holding = _documents_holding(model, model.seed_ids + [[term] for term in listed])
    seeded = holding[: len(lists)]
    meetings = (holding[len(lists) :] @ seeded.T).toarray()
    rates = meetings / seeded.sum(axis=1).clip(1)
    misplaced: dict[str, dict[str, str]] = {own.label: {} for own in lists}
    for own in lists:
        for term in own.terms:
            row = listed.index(corpus.index[term.text])
            rivals = np.where(meetings[row] >= FEWEST_MEETINGS, rates[row], 0)
            if rivals.any() and rivals.max() >= CLEARLY * rates[row, model.labels.index(own.label)]:
                misplaced[own.label][term.text] = model.labels[rivals.argmax()]
    return Side(ranking, lists, misplaced)


def _documents_holding(model: Model, term_sets: TermSets) -> sparse.csr_array:
    """Sets by documents: 1 where the document holds a term of the set. No term is in two sets."""
    corpus, sets = model.corpus, np.full(len(model.corpus.terms), -1)
    for number, terms in enumerate(term_sets):
        sets[terms] = number
    uses = np.flatnonzero((sets >= 0)[corpus.tokens])
    where = sets[corpus.tokens[uses]], np.searchsorted(corpus.offsets, uses, side="right") - 1
    return sparse.csr_array((np.ones(len(uses)), where), (len(term_sets), corpus.n_documents)).sign()
