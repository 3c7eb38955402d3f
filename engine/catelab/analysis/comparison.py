"""Two models on one corpus, treated alike: maps of the same words at each iteration."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from catelab.analysis.maps.projection import Frame, Layout, Point, curved_frame, flat_frame, point_vectors, turned
from catelab.analysis.separation import Separation, measure_separation
from catelab.analysis.terms.lists import term_lists
from catelab.errors import InputError
from catelab.progress import Progress, silent
from catelab.training.model import Model

MAP_TERMS = 200
"""What each side brings to the maps, shared out among its categories."""
DEEPEST = 25


@dataclass(frozen=True, eq=False)
class Course:
    """How one model's training went. The lists have an entry for each iteration."""

    points: list[Point]
    iterations: list[int]
    vectors: list[np.ndarray]  # of the points
    separations: list[Separation]


def shared_points(first: Model, second: Model) -> tuple[list[Point], list[Point]]:
    """For each side its categories, then the words that either side lists by evidence.

    With the same categories a word has one colour on both maps, that of the list where it ranks best. With two
    category sets, each map colours the words that its own side lists and leaves the others grey.
    """
    if first.corpus.digest != second.corpus.digest:
        raise InputError("These models were trained on different text. Train both on the same text to compare them.")
    listed = [_listed(first), _listed(second)]
    words = _once_each(p for p in listed[0] + listed[1] if all(p.text in m.corpus.index for m in (first, second)))

    def points(model: Model, own: dict[str, Point]) -> list[Point]:
        stars = [Point(label, label, "category") for label in model.categories.labels]
        return stars + [own.get(text, point._replace(label=None)) for text, point in words.items()]

    if first.categories == second.categories:
        return points(first, words), points(second, words)
    return points(first, _once_each(listed[0])), points(second, _once_each(listed[1]))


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


def _once_each(points: Iterable[Point]) -> dict[str, Point]:
    """By text, in an order that doesn't depend on which side came first."""
    best: dict[str, Point] = {}
    for point in sorted(points, key=lambda point: (point.rank, point.label, point.text)):
        best.setdefault(point.text, point)
    return best
