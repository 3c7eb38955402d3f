"""Maps: which words go on one, where they lie, and how a frame is kept steady against the one before."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from catelab.coder.lists.lists import TermList
from catelab.embedding.model import Model
from catelab.embedding.vectors import unit
from catelab.findings.maps.mapper import FEWEST_POINTS, Mapper

PROJECTIONS = ("PCA", "t-SNE", "UMAP")
Layout = Callable[[np.ndarray, np.ndarray, bool], np.ndarray | None]
"""From vectors, the places that they start at and whether to move them only gently, to their places if it can."""

MAP_TERMS = 400
"""Shared out among the categories."""
MAP_SEEDS = 5
COMMON_TERMS = 150
"""A map without categories shows this many of the commonest terms."""
SKETCH_DIMENSIONS = 50


class Point(NamedTuple):
    text: str
    label: str | None  # its category
    kind: Literal["category", "seed", "term"]
    rank: int = 0  # its place in the category's list, from 0
    x: float = 0.0
    y: float = 0.0

    @property
    def key(self) -> tuple[bool, str]:
        """What makes it the same point in another frame."""
        return self.kind == "category", self.text


@dataclass(frozen=True)
class Frame:
    """Points around the origin, at a mean squared distance of about one."""

    points: tuple[Point, ...]
    method: str = "PCA"
    # The points' vectors in few bytes, from which any projection can be made. Formats 1 and 2 have none.
    sketch: bytes = field(default=b"", repr=False)

    @property
    def vectors(self) -> np.ndarray:
        return np.frombuffer(self.sketch, np.int8).reshape(len(self.points), -1) / np.float32(127)

    @property
    def positions(self) -> np.ndarray:
        return np.array([(point.x, point.y) for point in self.points]).reshape(-1, 2)


def map_points(model: Model, lists: Sequence[TermList]) -> list[Point]:
    """The categories, their seeds and their listed terms, each word once and not yet placed."""
    terms = model.corpus.terms
    if not lists:
        content = np.flatnonzero(~model.corpus.is_stop)
        common = content[np.argsort(-model.corpus.counts[content], kind="stable")[:COMMON_TERMS]]
        return [Point(terms[term], None, "term", rank) for rank, term in enumerate(common)]
    points, words = [], {}
    for own in lists:
        seeds = [terms[term] for term in model.seed_ids[model.labels.index(own.label)]]
        points.append(Point(own.label, own.label, "category"))
        if len(seeds) > 1:  # a lone seed lies exactly under its star
            points += [Point(seed, own.label, "seed") for seed in seeds[:MAP_SEEDS]]
        for rank, term in enumerate(own.terms[: MAP_TERMS // len(lists)]):
            if term.text not in words or term.rival is None:
                words[term.text] = Point(term.text, own.label, "term", rank)
    return points + list(words.values())


def point_vectors(model: Model, points: Sequence[Point]) -> np.ndarray:
    """Each point in the model's full space; zeros for one that the model lacks."""
    vectors = np.zeros((len(points), model.plan.dimensions), np.float32)
    for row, point in enumerate(points):
        if point.kind == "category" and point.text in model.labels:
            vectors[row] = model.category_vectors[model.labels.index(point.text)]
        elif point.kind != "category" and point.text in model.corpus.index:
            vectors[row] = model.unit_words[model.corpus.index[point.text]]
    return vectors


def pca_frame(model: Model, points: Sequence[Point], previous: Frame | None = None) -> Frame:
    vectors = point_vectors(model, points)
    return replace(flat_frame(vectors, points, previous), sketch=_sketch(vectors))


def laid_out(frame: Frame, method: str, previous: Frame | None = None, mapper: Mapper | None = None) -> Frame:
    """A snapshot's frame by one of the PROJECTIONS, moving on from `previous`. It stays as it is if that can't be."""
    if frame.method == method or not frame.sketch or not (layout := layouts(mapper).get(method)):
        return frame
    return curved_frame(frame.vectors, frame, previous, method, layout)


def placed_like(frame: Frame, previous: Frame) -> Frame:
    """At once: the points where `previous` has them, and new ones among their neighbours, if most are shared."""
    if not frame.sketch:
        return frame
    return curved_frame(frame.vectors, frame, previous, previous.method, lambda _, start, kept: start if kept else None)


def layouts(mapper: Mapper | None) -> dict[str, Layout]:
    """Those that are at hand, other than PCA."""
    return {"t-SNE": tsne} | ({"UMAP": mapper.layout} if mapper and mapper.ready else {})


def flat_frame(vectors: np.ndarray, points: Sequence[Point], previous: Frame | None = None) -> Frame:
    return _frame(points, pca(vectors), "PCA", previous)


def curved_frame(vectors: np.ndarray, frame: Frame, previous: Frame | None, method: str, layout: Layout) -> Frame:
    """Starts from `previous` if that is by the same method, and else from `frame`, which stays if there's no layout."""
    start, steady = frame.positions, False
    if previous and previous.method == method:
        kept, before = _shared(frame.points, previous)
        if steady := len(kept) > len(vectors) / 2:
            start = interpolate(vectors, vectors[kept], before)
            start[kept] = before
    positions = layout(vectors, start, steady)
    return frame if positions is None else _frame(frame.points, positions, method, previous or frame)


def turned(frame: Frame, to_match: Frame) -> Frame:
    return _frame(frame.points, frame.positions, frame.method, to_match)


def tsne(vectors: np.ndarray, start: np.ndarray, steady: bool = False) -> np.ndarray | None:
    """The paper's view."""
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    if len(vectors) < FEWEST_POINTS:
        return None
    layout = TSNE(
        perplexity=min(30, len(vectors) / 4),
        # A finished layout has a radius of about ten, and its clusters need no gathering.
        init=start * (10 if steady else 1e-4),
        early_exaggeration=1 if steady else 12,
        max_iter=250 if steady else 500,
        random_state=0,
    )
    with threadpool_limits(1, "openmp"):  # more threads only get in each other's way on so few points
        return layout.fit_transform(unit(vectors)).astype(float)


def pca(vectors: np.ndarray) -> np.ndarray:
    """The first two principal components, with signs that don't depend on the solver."""
    positions = np.zeros((len(vectors), 2))
    if len(vectors) > 1:
        centred = vectors - vectors.mean(axis=0)
        axes = np.linalg.svd(centred, full_matrices=False)[2][:2]
        positions = centred @ axes.T.astype(float)
    return positions * np.where((positions**3).sum(axis=0) < 0, -1, 1)


def interpolate(vectors: np.ndarray, known: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """Place vectors among their three nearest known ones, by far closest to the nearest."""
    similarities = unit(vectors) @ unit(known).T
    nearest = np.argsort(-similarities, axis=1)[:, :3]
    weights = np.exp(20 * np.take_along_axis(similarities, nearest, axis=1).astype(float))
    return np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), positions[nearest])


def _sketch(vectors: np.ndarray) -> bytes:
    """Along their first singular axes, which keeps their cosines."""
    if not len(vectors):
        return b""
    axes = np.linalg.svd(vectors, full_matrices=False)[2][:SKETCH_DIMENSIONS]
    return (127 * unit(vectors @ axes.T)).round().astype(np.int8).tobytes()


def _frame(points: Sequence[Point], positions: np.ndarray, method: str, previous: Frame | None) -> Frame:
    if len(points):
        positions = positions - positions.mean(axis=0)
        positions /= max(np.sqrt((positions**2).sum(axis=1).mean()), 1e-9)
    kept, before = _shared(points, previous or Frame(()))
    if len(kept) > 1:  # Procrustes: the turn or flip that moves the shared points least
        left, _, right = np.linalg.svd(positions[kept].T @ (before - before.mean(axis=0)))
        positions = positions @ left @ right
    placed = zip(points, positions.round(4).tolist(), strict=True)
    return Frame(tuple(point._replace(x=x, y=y) for point, (x, y) in placed), method)


def _shared(points: Sequence[Point], previous: Frame) -> tuple[list[int], np.ndarray]:
    """Which of the points were in the previous frame, and where."""
    before = {point.key: (point.x, point.y) for point in previous.points}
    kept = [row for row, point in enumerate(points) if point.key in before]
    return kept, np.array([before[points[row].key] for row in kept])
