"""Two models on one corpus, treated alike: maps of the same words at each iteration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from catelab.coder.lists.lists import term_lists
from catelab.embedding.model import Model
from catelab.embedding.selection import descending
from catelab.embedding.vectors import flatten
from catelab.errors import InputError
from catelab.findings.contexts import term_id
from catelab.findings.maps.projection import Frame, Layout, Point, curved_frame, flat_frame, point_vectors, turned
from catelab.findings.separation import Separation, measure_separation
from catelab.progress import Progress, silent

MAP_TERMS = 200
"""What each side brings to the maps, shared out among its categories."""
DEEPEST = 25
WORDS_A_PAIR = 6


@dataclass(frozen=True, eq=False)
class Course:
    """How one model's training went. The lists have an entry for each iteration."""

    points: list[Point]
    iterations: list[int]
    vectors: list[np.ndarray]  # of the points
    separations: list[Separation]


def shared_points(models: Sequence[Model], chosen: Sequence[str] = ()) -> list[list[Point]]:
    """For each side its categories, and then the same words: those that were `chosen`, or else a default.

    With the same categories, that is what either side lists, in the colour of the list where it ranks best. With two
    sets it is the words that belong somewhere in both, as in the paper's Figure 1.
    """
    first, second = models
    if first.corpus.digest != second.corpus.digest:
        raise InputError("These models were trained on different text. Train both on the same text to compare them.")
    if chosen or first.categories != second.categories:
        words = dict.fromkeys(first.corpus.terms[term_id(first.corpus, word)] for word in chosen) or _twofold(models)
        sides = [[_placed(model, word, rank) for rank, word in enumerate(words)] for model in models]
    else:
        best: dict[str, Point] = {}  # in an order that doesn't depend on which side came first
        for point in sorted(_listed(first) + _listed(second), key=lambda point: (point.rank, point.label, point.text)):
            best.setdefault(point.text, point)
        sides = [list(best.values())] * 2
    stars = ([Point(label, label, "category") for label in model.categories.labels] for model in models)
    return [own + words for own, words in zip(stars, sides, strict=True)]


def course_of(points: list[Point], iterations: Iterable[Model], measured: Mapping[int, Separation]) -> Course:
    """Takes the models one at a time, as a large corpus has no room for them all. `measured` is by iteration."""
    steps = [
        (model.iteration, point_vectors(model, points), measured.get(model.iteration) or measure_separation(model))
        for model in iterations
    ]
    return Course(points, *map(list, zip(*steps, strict=True)))


def aligned_maps(
    courses: Sequence[Course], method: str = "PCA", layout: Layout | None = None, progress: Progress = silent
) -> list[list[Frame]]:
    """For each side, a frame for each iteration.

    Each side's last frame is laid out afresh, so that it borrows no cluster from the other side or from an earlier
    iteration, and is then only turned to match the first side's. Earlier frames move back from it.
    """
    films: list[list[Frame]] = []
    total = sum(len(course.vectors) for course in courses)
    for course in courses:
        frames: list[Frame] = []
        for vectors in reversed(course.vectors):
            progress(f"Drawing the maps by {method}", (sum(map(len, films)) + len(frames)) / total)
            later = frames[-1] if frames else None
            frame = flat_frame(vectors, course.points, later)
            frame = curved_frame(vectors, frame, later, method, layout) if layout else frame
            frames.append(turned(frame, films[0][-1]) if films and not later else frame)
        films.append(frames[::-1])
    return films


def _listed(model: Model) -> list[Point]:
    lists = term_lists(model, min(DEEPEST, max(2, MAP_TERMS // max(1, len(model.labels)))), "evidence")
    return [Point(term.text, own.label, "term", rank) for own in lists for rank, term in enumerate(own.terms)]


def _placed(model: Model, word: str, rank: int) -> Point:
    return Point(word, model.labels[model.similarities[term_id(model.corpus, word)].argmax()], "term", rank)


def _twofold(models: Sequence[Model]) -> list[str]:
    """A few words for each pair of categories, one of each set, by the worse of their two ranks."""
    corpus, n = models[0].unseeded, len(models[0].unseeded.terms)
    nearest = [model.similarities[:n].argmax(axis=1) for model in models]
    ranks = [(-model.similarities[:n]).argsort(axis=0).argsort(axis=0) for model in models]
    worse = np.max([own[np.arange(n), at] for own, at in zip(ranks, nearest, strict=True)], axis=0)
    allowed = ~corpus.is_stop
    allowed[[seed for model in models for seed in flatten(model.seed_ids) if seed < n]] = False
    taken: Counter[tuple[int, int]] = Counter()
    words = []
    for term in islice(descending(-worse, allowed, MAP_TERMS), MAP_TERMS):
        taken[pair := (nearest[0][term], nearest[1][term])] += 1
        words += [corpus.terms[term]] * (taken[pair] <= WORDS_A_PAIR)
    return words
