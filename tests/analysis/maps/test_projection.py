from dataclasses import replace

import numpy as np

from catelab.analysis.maps.projection import Frame, curved_frame, point_vectors, tsne
from catelab.analysis.snapshot import take_snapshot


def tsne_frame(model, frame, previous=None):
    return curved_frame(point_vectors(model, frame.points), frame, previous, "t-SNE", tsne)


def test_tsne_keeps_neighbours_together_and_frames_steady(model):
    flat = take_snapshot(model).frame
    first = tsne_frame(model, flat)
    assert first.method == "t-SNE"
    stars = [point for point in first.points if point.kind == "category"]
    for word, label in {"pizza": "food", "waiter": "staff", "refund": "price"}.items():
        at = next(point for point in first.points if point.text == word)
        assert min(stars, key=lambda star: np.hypot(star.x - at.x, star.y - at.y)).label == label
    assert np.linalg.norm(tsne_frame(model, flat, first).positions - first.positions, axis=1).mean() < 0.25


def test_a_few_points_stay_as_pca_drew_them(model):
    few = replace(flat := take_snapshot(model).frame, points=flat.points[:5])
    assert tsne_frame(model, few) is few
    assert tsne_frame(model, Frame(())) == Frame(())
