import os

import pytest
import samples
from threadpoolctl import threadpool_limits

from catelab.codebook.categories import Categories
from catelab.coder.learning import train
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained import download, sentiment
from catelab.embedding.settings import Settings
from catelab.text.building import build_corpus


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Browser tests share a server, so one worker takes them all."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """The browser's worker takes longest, so the other gives way to it."""
    if "PYTEST_XDIST_WORKER" in os.environ and hasattr(os, "nice") and "browser" not in item.fixturenames:
        os.nice(1)


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """The tests run in several processes, whose idle BLAS and OpenMP threads would spin in each other's way."""
    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setenv("OMP_NUM_THREADS", "1")
        yield


def skip_unless_served(name):
    """Asks the hub's own client, so that a fault in our download fails a test and can't skip it."""
    hub = pytest.importorskip("huggingface_hub")
    try:
        hub.hf_hub_download(name, "config.json", revision=download.REVISIONS[name], token=False)
    except OSError as error:
        pytest.skip(f"{name} can't be downloaded here: {error}")


@pytest.fixture(scope="session")
def default_encoder():
    skip_unless_served(DEFAULT_ENCODER)
    download.fetch(DEFAULT_ENCODER)
    return DEFAULT_ENCODER


@pytest.fixture(scope="session")
def tone_model(default_encoder):
    skip_unless_served(sentiment.SENTIMENT_MODEL)
    sentiment.fetch_sentiment_model()


@pytest.fixture(scope="session")
def sample():
    """Texts and their topics."""
    return samples.documents()


@pytest.fixture(scope="session")
def corpus(sample):
    return build_corpus(lambda: sample[0])


@pytest.fixture(scope="session")
def model(corpus):
    return train(corpus, Categories.of(samples.NAMES), Settings().resolve(corpus.n_tokens))
