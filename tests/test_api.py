from importlib.metadata import version

import numpy as np
import pytest
import samples
from projects import QUICK, train, untrained
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import catelab
from catelab import CatE, InputError, JoSE, Word2Vec

TEXTS, TOPICS = samples.documents(300)


def test_the_version_is_the_packages():
    assert catelab.__version__ == version("catelab")


def test_the_constructor_only_stores():
    estimator = CatE({"Food": ["pizza"]}, dimensions=-1).set_params(window=3)
    assert clone(estimator).get_params() == estimator.get_params()
    with pytest.raises(NotFittedError):
        estimator.terms()
    with pytest.raises(InputError, match="Dimensions"):
        estimator.fit(TEXTS)


@pytest.mark.parametrize("kind", [CatE, Word2Vec, JoSE])
def test_a_saved_estimator_loads_the_same(kind, tmp_path):
    fitted = kind(samples.NAMES, **QUICK, seed=np.int64(3)).fit(iter(TEXTS))
    fitted.save(tmp_path)
    loaded, texts = catelab.load(tmp_path), ["", *TEXTS[:20]]
    assert (type(loaded), loaded.seed, hasattr(loaded, "kappa_")) == (kind, 3, kind is CatE)
    assert loaded.terms(3, "similarity") == fitted.terms(3, "similarity")
    assert loaded.predict(texts).tolist() == ["(blank)", *fitted.predict(texts[1:])]
    assert np.linalg.norm(loaded.transform(texts), axis=1) == pytest.approx([0] + [1] * 20, abs=1e-5)
    assert loaded.word_vectors_.shape == (len(loaded.vocabulary_), 16)


def test_it_trains_exactly_what_a_project_does(tmp_path):
    train(untrained(tmp_path))
    assert np.array_equal(catelab.load(tmp_path).word_vectors_, CatE(samples.NAMES, **QUICK).fit(TEXTS).word_vectors_)


def test_it_works_in_a_pipeline():
    pipeline = make_pipeline(Word2Vec(subsample=0.0), LogisticRegression()).fit(TEXTS, TOPICS)
    assert pipeline.score(*samples.documents(100, seed=1)) > 0.8


@pytest.mark.parametrize(
    ("names", "texts"), [("food", TEXTS), (["food"], "one string"), (["food"], [None]), ([], TEXTS)]
)
def test_bad_input_is_refused(names, texts):
    with pytest.raises(InputError):
        CatE(names).fit(texts)
