import numpy as np

from catelab.findings.maps.projection import Frame, laid_out, pca_frame, placed_like, point_vectors
from catelab.findings.snapshot import take_snapshot


def test_tsne_keeps_neighbours_together_and_frames_steady(model):
    flat = take_snapshot(model).frame
    first = laid_out(flat, "t-SNE")
    assert first.method == "t-SNE"
    stars = [point for point in first.points if point.kind == "category"]
    for word, label in {"pizza": "food", "waiter": "staff", "refund": "price"}.items():
        at = next(point for point in first.points if point.text == word)
        assert min(stars, key=lambda star: np.hypot(star.x - at.x, star.y - at.y)).label == label
    assert np.linalg.norm(laid_out(flat, "t-SNE", first).positions - first.positions, axis=1).mean() < 0.25


def test_a_few_points_stay_as_pca_drew_them(model):
    few = pca_frame(model, take_snapshot(model).frame.points[:5])
    assert laid_out(few, "t-SNE") is few
    assert laid_out(pca_frame(model, []), "t-SNE") == Frame(())


def test_a_sketch_keeps_the_cosines_and_places_a_new_word_among_its_own(model):
    frame = take_snapshot(model).frame
    exact = point_vectors(model, frame.points)
    assert np.abs(frame.vectors @ frame.vectors.T - exact @ exact.T).max() < 0.03
    before = laid_out(pca_frame(model, [point for point in frame.points if point.text != "pizza"]), "t-SNE")
    after = placed_like(frame, before)
    stars = [point for point in after.points if point.kind == "category"]
    pizza = next(point for point in after.points if point.text == "pizza")
    assert after.method == "t-SNE"
    assert min(stars, key=lambda star: np.hypot(star.x - pizza.x, star.y - pizza.y)).label == "food"
