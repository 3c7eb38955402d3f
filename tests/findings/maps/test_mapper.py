import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np

from catelab.findings.maps import mapper as module
from catelab.findings.maps.mapper import Mapper
from catelab.findings.maps.projection import laid_out
from catelab.findings.snapshot import take_snapshot
from catelab.findings.topics.themes import map_documents


def started(mapper):
    mapper.start()
    while mapper.alive and not mapper.ready:
        time.sleep(0.05)
    return closing(mapper)


def test_real_umap_is_steady_and_serves_several_threads(model):
    with started(Mapper()) as mapper:
        flat = take_snapshot(model).frame
        first = laid_out(flat, "UMAP", None, mapper)
        with ThreadPoolExecutor(2) as pool:
            second, twin = pool.map(lambda _: laid_out(flat, "UMAP", first, mapper), range(2))
        assert first.method == map_documents(model, mapper, range(60)).method == "UMAP"
    assert second == twin
    before, after = first.positions, second.positions
    # Unrelated layouts would move a point by about as much as two points lie apart.
    assert np.linalg.norm(after - before, axis=1).mean() < np.linalg.norm(before[:, None] - before, axis=2).mean() / 3
    stars = [point for point in second.points if point.kind == "category"]
    pizza = next(point for point in second.points if point.text == "pizza")
    assert min(stars, key=lambda star: np.hypot(star.x - pizza.x, star.y - pizza.y)).label == "food"
    assert not mapper.alive


def test_a_worker_that_dies_on_a_request_means_pca(model, monkeypatch):
    monkeypatch.setattr(module, "serve", lambda pipe: (pipe.send(True), pipe.recv()))
    with started(Mapper()) as mapper:
        assert mapper.ready
        assert map_documents(model, mapper).method == "PCA"
        assert not mapper.ready


def test_a_worker_that_does_not_answer_is_given_up(model, monkeypatch):
    monkeypatch.setattr(module, "serve", lambda pipe: (pipe.send(True), pipe.recv(), pipe.recv()))
    monkeypatch.setattr(module, "PATIENCE", 0.01)
    with started(Mapper()) as mapper:
        assert map_documents(model, mapper).method == "PCA"
        assert not mapper.alive


def test_the_worker_ends_when_its_pipe_closes(monkeypatch):
    monkeypatch.setattr(Mapper, "_await_greeting", lambda _: None)  # a thread that reads would keep the pipe open
    mapper = Mapper()
    with closing(mapper):
        mapper.start()
        mapper._pipe.close()
        mapper._worker.join(120)
        assert mapper._worker.exitcode == 0
