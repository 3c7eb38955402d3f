from dataclasses import replace

import numpy as np
import pytest
import samples

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.coder.lists.specificity import specificities
from catelab.coder.lists.stability import measure_stability
from catelab.embedding.settings import Settings
from catelab.errors import InputError
from catelab.findings.contexts import place, profile, search
from catelab.findings.snapshot import take_snapshot
from catelab.ingest.table import Table


@pytest.fixture(scope="module")
def word2vec(corpus):
    return train(corpus, Categories.of(samples.NAMES), Settings(model="word2vec").resolve(corpus.n_tokens))


def test_a_profile_has_neighbours_and_real_sentences(model, sample):
    found = profile(model, Table.from_texts(sample[0]), " Pizza ")
    assert next(iter(found.closeness)) == "food"
    assert found.neighbours[0].text in set(samples.WORDS["food"]) - {"pizza"}
    specificity = dict(zip(model.corpus.terms, specificities(model), strict=True))
    assert [n for n in found.neighbours if specificity[n.text] < specificity["pizza"]] == found.broader
    assert len(found.broader) + len(found.narrower) == len(found.neighbours)
    assert len(found.sentences) == 5
    for row, text, spans in found.sentences:
        assert text in sample[0][row]
        assert {text[start:end].lower() for start, end, _ in spans} == {"pizza"}


def test_word2vec_has_no_broader_or_narrower(word2vec, sample):
    found = profile(word2vec, Table.from_texts(sample[0]), "pizza")
    assert (found.kappa, found.broader, found.narrower) == (None, [], [])


def test_search_suggests(model, sample):
    assert search(model.corpus, "price")[:2] == ["price", "overpriced"]
    assert search(model.corpus, " ?") == []
    with pytest.raises(InputError, match="Try: pizza"):
        profile(model, Table.from_texts(sample[0]), "piza")


def test_a_word_is_placed_among_its_fellows(model):
    frame = take_snapshot(model).frame
    assert place(model, frame, "pizza") in frame.points
    rest = replace(frame, points=tuple(point for point in frame.points if point.text != "pizza"))
    found = place(model, rest, "pizza")
    assert min(rest.points, key=lambda p: np.hypot(p.x - found.x, p.y - found.y)).text in samples.WORDS["food"]


def test_stability_tells_sure_terms_from_lucky_ones(corpus, model):
    reported = []
    sure = measure_stability(model, corpus, 1, "similarity", 14, lambda _, share: reported.append(share))
    assert np.mean(list(sure["food"].values())) > 0.85
    assert reported == sorted(reported)
    assert reported[-1] == pytest.approx(1)
    lucky = measure_stability(model, corpus, 1, "similarity", 3)
    assert 0 in [share for shares in lucky.values() for share in shares.values()]
    with pytest.raises(InputError, match="1 to 20"):
        measure_stability(model, corpus, 0)
