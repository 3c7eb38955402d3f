import numpy as np
import pytest
import samples

from catelab.coder.learning import train
from catelab.embedding.clustering import spherical_kmeans
from catelab.errors import InputError
from catelab.findings.topics import themes
from catelab.findings.topics.themes import find_themes, map_documents, more_like
from catelab.text.building import build_corpus


def test_kmeans_ends_where_its_plain_statement_does():
    vectors = np.random.default_rng(0).normal(size=(120, 5)) * np.arange(1, 121)[:, None]
    clusters, centres = spherical_kmeans(vectors, 4)
    units = [vector / np.linalg.norm(vector) for vector in vectors]
    assert clusters.tolist() == [max(range(4), key=lambda k: unit @ centres[k]) for unit in units]
    for k, centre in enumerate(centres):
        total = sum(unit for unit, cluster in zip(units, clusters, strict=True) if cluster == k)
        assert centre == pytest.approx(total / np.linalg.norm(total))
    assert np.array_equal(spherical_kmeans(vectors, 4)[0], clusters)
    once = spherical_kmeans(vectors, 4, restarts=1)[1]
    assert (units @ centres.T).max(axis=1).sum() >= (units @ once.T).max(axis=1).sum()


def test_kmeans_takes_identical_vectors():
    clusters, centres = spherical_kmeans(np.ones((5, 3)), 3)
    assert len(set(clusters)) == 1
    assert np.linalg.norm(centres, axis=1) == pytest.approx(1)


def test_themes_are_the_topics_and_can_become_categories(model, sample):
    topics, categories, found = np.array(sample[1]), model.categories, find_themes(model, 4)
    assert {topics[theme.examples[0]] for theme in found} == set(samples.WORDS)
    assert [theme.size for theme in found] == sorted((theme.size for theme in found), reverse=True)
    for theme in found:
        topic = topics[theme.examples[0]]
        assert np.mean(topics[theme.rows] == topic) > 0.9
        assert set(theme.terms) <= set(samples.WORDS[topic])
        categories = categories.add(theme.label, theme.seeds)
    assert len(categories) == 7


def test_themes_of_some_rows_hold_just_those(model):
    assert sorted(np.concatenate([theme.rows for theme in find_themes(model, 3, range(50, 90))])) == [*range(50, 90)]


@pytest.mark.parametrize(
    ("count", "rows", "message"),
    [(2, range(4), "at least 10"), (2, [], "at least 10"), (13, range(12), "2 to 12"), (2, [10**6], "not among")],
)
def test_impossible_requests_get_a_plain_message(model, count, rows, message):
    with pytest.raises(InputError, match=message):
        find_themes(model, count, rows)


def test_a_sampled_map_says_so(model, monkeypatch):
    assert map_documents(model).note is None
    monkeypatch.setattr(themes, "MAP_DOCUMENTS", 100)
    shown = map_documents(model)
    assert shown.positions.shape == (100, 2)
    assert "100 of 1,200" in shown.note


def test_more_like_this(model, sample):
    rows = [row for row, _ in more_like(model, 7, 5)]
    assert 7 not in rows
    assert [sample[1][row] for row in rows] == [sample[1][7]] * 5


def test_texts_of_two_words_find_their_like(sample, model):
    short = [f"{word} {topic[0]}" for topic in samples.WORDS.values() for word in topic[1:]]
    corpus = build_corpus(lambda: short + sample[0])
    trained = train(corpus, model.categories, model.plan)
    topics = [topic for topic, words in samples.WORDS.items() for _ in words[1:]] + sample[1]
    assert all(topics[other] == topics[row] for row in range(len(short)) for other, _ in more_like(trained, row, 5))
