import pickle
from copy import deepcopy
from importlib.metadata import version

import joblib
import numpy as np
import pandas as pd
import pytest
import samples
from gensim.models import KeyedVectors
from projects import QUICK, train, untrained
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import catelab
from catelab import CatE, InputError, JoSE, Word2Vec

TEXTS, TOPICS = samples.documents(300)


@pytest.fixture(scope="module")
def fitted():
    return CatE(samples.NAMES, **QUICK).fit(TEXTS)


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


@pytest.mark.parametrize(("names", "texts"), [("food", TEXTS), (["food"], "one string"), (["food"], [7]), ([], TEXTS)])
def test_bad_input_is_refused(names, texts):
    with pytest.raises(InputError):
        CatE(names).fit(texts)


@pytest.mark.parametrize("kind", [CatE, Word2Vec, JoSE])
@pytest.mark.parametrize(
    "check",
    [  # all that don't feed the estimator a matrix of numbers
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_estimator_tags_renamed,
        estimator_checks.check_valid_tag_types,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ],
)
def test_scikit_learns_checks(kind, check):
    check(kind.__name__, kind(samples.NAMES))


def test_scikit_learns_names_for_the_seed_and_the_threads():
    def plan(**given):
        return Word2Vec(iterations=1, warmup=0, dimensions=4, **given).fit(TEXTS[:40])._model.plan

    assert plan(random_state=3, n_jobs=2) == plan(seed=3, threads=2)
    assert plan(random_state=np.random.RandomState(1)) == plan(random_state=np.random.RandomState(1)) != plan()
    assert plan(seed=None).seed != plan(seed=None).seed
    assert plan(n_jobs=-1).threads == joblib.cpu_count()
    assert plan(window=None, guidance=None, stop_words=None) == plan()


def test_missing_values_are_blank_rows(fitted):
    column = pd.Series([None, np.nan, pd.NA, *TEXTS], index=range(7, 310), dtype=object)
    vectors = (estimator := CatE(samples.NAMES, **QUICK, keep_texts=False)).fit_transform(column)
    assert np.array_equal(estimator.word_vectors_, fitted.word_vectors_)
    assert vectors.any(axis=1).tolist() == [False] * 3 + [True] * 300
    assert estimator.predict(column.astype("string"))[:3].tolist() == ["(blank)"] * 3


def test_the_decision_function_agrees_with_predict(fitted):
    texts = [None, *TEXTS]
    margins, codes = fitted.decision_function(texts), fitted.predict(texts)
    labelled = margins.max(axis=1) >= 0
    assert labelled.tolist() == np.isin(codes, fitted.classes_).tolist()
    assert labelled.sum() > 200
    assert fitted.classes_[margins.argmax(axis=1)][labelled].tolist() == codes[labelled].tolist()


def test_the_score_is_the_accuracy_on_labelled_rows(fitted):
    first, second, _ = fitted.predict(TEXTS[:3])
    assert fitted.score(TEXTS[:3], [first, f"not {second}", None]) == 0.5
    for labels, cause in (([0, 1, 2], "names a category"), ([first], "3 texts and 1 labels")):
        with pytest.raises(InputError, match=cause):
            fitted.score(TEXTS[:3], labels)


def test_it_works_in_a_parameter_search(fitted):
    labels = [topic.replace("weather", "Other") for topic in TOPICS]
    search = GridSearchCV(clone(fitted), {"strictness": [1.0, 0.5]}, cv=2, refit=False).fit(TEXTS, labels)
    assert search.best_params_ == {"strictness": 0.5}


def test_y_teaches_and_is_saved(fitted, tmp_path):
    y = [{"weather": ["price", "staff"]}.get(topic, topic) if row < 80 else None for row, topic in enumerate(TOPICS)]
    taught, weather = clone(fitted).fit(TEXTS, y), np.array(TOPICS) == "weather"
    both = np.isin(taught.classes_, ["price", "staff"])
    assert (
        fitted.predict_proba(TEXTS)[weather][:, both].mean()
        < 0.3
        < 0.5
        < taught.predict_proba(TEXTS)[weather][:, both].mean()
    )
    assert (taught.decision_function(TEXTS)[weather][:, both] > 0).mean() > 0.95
    taught.save(tmp_path)
    assert np.array_equal(catelab.load(tmp_path).predict_proba(TEXTS), taught.predict_proba(TEXTS))


def test_an_unknown_label_is_refused_but_a_pipelines_target_is_passed_over(fitted):
    with pytest.raises(catelab.InputError, match=r'Row 1 of y .* "fod"'):
        clone(fitted).fit(TEXTS, ["food", "fod", *[None] * (len(TEXTS) - 2)])
    with pytest.warns(UserWarning, match="y does not teach"):
        assert np.array_equal(clone(fitted).fit(TEXTS, np.arange(len(TEXTS)) % 2).predict(TEXTS), fitted.predict(TEXTS))


def test_the_names_of_the_features(fitted):
    assert fitted.get_feature_names_out().tolist() == [f"cate{n}" for n in range(16)]


def test_most_similar_is_gensims(fitted):
    theirs = KeyedVectors(16)
    theirs.add_vectors(list(fitted.vocabulary_), fitted.word_vectors_)
    for positive, negative in (("pizza", []), (["pizza", "food"], [fitted.terms()[fitted.classes_[1]][0]])):
        expected = dict(theirs.most_similar(positive, negative, topn=5))
        assert dict(fitted.most_similar(positive, negative, topn=5)) == pytest.approx(expected, abs=1e-5)
    assert fitted.most_similar(" Pizza") == fitted.most_similar("pizza")
    for typed in ("zeppelin", "", []):
        with pytest.raises(InputError, match="term"):
            fitted.most_similar(typed)


def test_a_pickle_holds_the_texts_only_if_asked(tmp_path):
    signed = [f"{text}\nThis message is from Ann Example of 12 High Street" for text in TEXTS[:9]]
    texts = [*signed, *TEXTS[9:], "Zora owes Yusuf xylophones; write to ann@example.org"]
    fitted = CatE(samples.NAMES, **QUICK).fit(texts, ["food", *[None] * len(TEXTS)])
    dropped, kept = pickle.dumps(fitted), pickle.dumps(deepcopy(fitted).set_params(keep_texts=True))
    tokens, bare = fitted._model.corpus.tokens, pickle.loads(dropped)
    for secret in b"ann@example.org", b"High Street", TEXTS[20].encode(), tokens[:12].tobytes():
        assert secret in kept and secret not in dropped
    for words in list(bare.vocabulary_), bare._model.corpus.lexicon.words:
        assert words.index("xylophones") < words.index("yusuf") < words.index("zora")
    assert np.array_equal(bare.predict_proba(texts), fitted.predict_proba(texts))
    assert np.array_equal(bare.transform(texts), fitted.transform(texts))
    assert bare.terms(5) == fitted.terms(5) and bare.explain(texts).equals(fitted.explain(texts))
    assert pickle.loads(pickle.dumps(bare)).signs().equals(fitted.signs())
    with pytest.raises(InputError, match="keep_texts"):
        pickle.loads(dropped).save(tmp_path)
    pickle.loads(kept).save(tmp_path)
    assert catelab.load(tmp_path).terms() == pickle.loads(kept).terms()
