"""The hub is a stand-in here: nothing uses the network."""

import errno
import os
import threading
from types import SimpleNamespace

import pytest
from projects import python

from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained import download
from catelab.embedding.settings import Settings
from catelab.errors import InputError
from catelab.progress import Stopped

errors = pytest.importorskip("huggingface_hub.errors")

NAME = "someone/some-model"


def http(kind, status):
    return kind("refused", response=SimpleNamespace(status_code=status, headers={}, request=None))


def hidden(cause):
    error = errors.LocalEntryNotFoundError("not in the cache")
    error.__cause__ = cause
    return error


@pytest.fixture
def hub(monkeypatch, tmp_path):
    files = {"tokenizer.json": b"{}", "onnx/model.onnx": b"", "1_Pooling/config.json": b'{"pooling_mode": "cls"}'}
    hub = SimpleNamespace(files=files, revisions=set(), during=None, tokens=[])
    hub.missing = http(errors.RemoteEntryNotFoundError, 404)

    def fetch(name, file, revision, tqdm_class, token):
        hub.tokens.append(token)
        hub.revisions.add(revision)
        if hub.during:
            hub.during(tqdm_class)
        if file not in hub.files:
            raise hub.missing
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).write_bytes(hub.files[file])
        return str(tmp_path / file)

    def cached(name, file, revision):
        return str(tmp_path / file) if (tmp_path / file).exists() else None

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fetch)
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", cached)
    return hub


def test_progress_fired_from_another_thread_is_reported_on_the_callers(hub):
    reports, heard = [], threading.Event()

    def transfer(tqdm_class):
        with tqdm_class(total=100, mininterval=0) as bar:
            thread = threading.Thread(target=bar.update, args=[40])
            thread.start()
            thread.join()
            assert heard.wait(30)

    def progress(stage, share):
        reports.append(threading.current_thread())
        if share == 0.4:
            heard.set()

    hub.during = transfer
    download.fetch(NAME, progress)
    assert set(reports) == {threading.current_thread()}
    assert download.is_available(NAME)


def test_weights_beside_the_graph_are_fetched_also_after_a_download_that_broke_off_in_them(hub):
    hub.files["onnx/model.onnx_data"] = None  # which can't be written
    with pytest.raises(InputError, match="could not be downloaded"):
        download.fetch(NAME)
    assert not download.is_available(NAME)
    hub.files["onnx/model.onnx_data"] = b"weights"
    download.fetch(NAME)
    assert download.local_files(NAME)[1].with_name("model.onnx_data").read_bytes() == b"weights"


@pytest.mark.parametrize("name", [DEFAULT_ENCODER, NAME])
def test_a_mirror_need_not_say_why_an_optional_file_is_missing(hub, name):
    hub.missing = hidden(http(errors.HfHubHTTPError, 404))
    download.fetch(name)
    assert download.is_available(name)


def test_a_name_that_a_mirror_lacks_is_called_missing(hub):
    hub.files, hub.missing = {}, hidden(http(errors.HfHubHTTPError, 404))
    with pytest.raises(InputError, match="Check the spelling"):
        download.fetch(NAME)


@pytest.mark.parametrize("name", [DEFAULT_ENCODER, download.MULTILINGUAL_ENCODER])
def test_the_offered_models_are_pinned(hub, name):
    download.fetch(name)
    assert [len(revision) for revision in hub.revisions] == [40]


def test_a_model_without_settings_is_refused_before_its_weights_are_fetched(hub):
    settings = hub.files.pop("1_Pooling/config.json")
    with pytest.raises(InputError, match="does not say how"):
        download.fetch(NAME)
    assert not download.is_available(NAME)
    hub.files["1_Pooling/config.json"] = settings
    download.fetch(NAME)
    assert download.usage_of(NAME).pooling == "cls"


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (http(errors.RepositoryNotFoundError, 401), "no public model of that name"),
        (http(errors.RepositoryNotFoundError, 404), "no public model of that name"),
        (http(errors.GatedRepoError, 403), "accept its terms"),
        (http(errors.RemoteEntryNotFoundError, 404), "no encoder of that name in ONNX form"),
        (hidden(http(errors.HfHubHTTPError, 403)), "refused access"),
        (hidden(http(errors.HfHubHTTPError, 503)), "Try again later"),
        (hidden(errors.OfflineModeIsEnabled()), "HF_HUB_OFFLINE"),
        (hidden(ConnectionRefusedError(errno.ECONNREFUSED, "refused")), "offline"),
        (hidden(type("ProxyError", (Exception,), {})("403 Forbidden")), "proxy on the way refused"),
        (OSError(errno.ENOSPC, "full"), "No space left"),
    ],
)
def test_a_failed_download_names_its_cause(hub, error, cause):
    def fail(_):
        raise error

    hub.during = fail
    with pytest.raises(InputError, match=cause):
        download.fetch(DEFAULT_ENCODER)


def test_telemetry_is_off_before_the_runtime_is_imported():
    code = (
        "import os, sys, catelab.embedding.pretrained.encoder;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    assert python(code, env=os.environ | {"ORT_DISABLE_TELEMETRY": "0"}).communicate()[0].split() == ["1", "False"]


def test_a_token_is_sent_only_for_a_model_that_needs_one(hub):
    def refuse_strangers(_):
        if hub.tokens[-1] is False:
            raise http(errors.GatedRepoError, 401)

    download.fetch(DEFAULT_ENCODER)
    assert set(hub.tokens) == {False}
    hub.during = refuse_strangers
    assert download.download_file(NAME, "tokenizer.json", lambda *_: None) and hub.tokens[-1] is None


def test_a_stopped_download_ends_and_leaves_no_partial_file(hub, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    partial, ended = tmp_path / "models--someone--some-model" / "blobs" / "a.incomplete", threading.Event()
    partial.parent.mkdir(parents=True)

    def transfer(tqdm_class):
        partial.touch()
        try:
            with tqdm_class(total=100) as bar:
                while not ended.wait(0.01):
                    bar.update(0)
        finally:
            ended.set()

    def stop(*_):
        raise Stopped

    hub.during = transfer
    with pytest.raises(Stopped):
        download.fetch(NAME, stop)
    assert ended.wait(30) and not partial.exists()


def test_other_weights_in_a_folder_are_refused(hub, tmp_path):
    download.fetch(NAME)
    revision = Settings(pretrained=str(tmp_path)).resolve(1000).revision
    download.check_revision(str(tmp_path), revision)
    (tmp_path / "onnx/model.onnx").write_bytes(b"retrained")
    os.utime(tmp_path / "onnx/model.onnx", (1, 1))
    with pytest.raises(InputError, match="another version"):
        download.check_revision(str(tmp_path), revision)
