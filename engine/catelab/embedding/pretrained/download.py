"""Finding an encoder's files, in a folder or Hugging Face's cache, and downloading them: the only network use."""

from __future__ import annotations

import hashlib
import importlib.util
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from threading import Event, Thread
from typing import cast

from catelab.disk import cause_of
from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained.usage import OTHER_FILES, POOLING_FILE, Usage, read_usage
from catelab.errors import InputError
from catelab.progress import Progress, Stopped, silent

MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

REVISIONS = {
    DEFAULT_ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "714eb0fa89d2f80546fda750413ed43d93601a13",
}
"""Stored vectors are only comparable with new ones from the very same weights."""

_USAGES = {DEFAULT_ENCODER: Usage(most_pieces=256), MULTILINGUAL_ENCODER: Usage(most_pieces=128)}
_DEFAULT_GRAPH = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e"  # its SHA-256
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_NEEDS = f"It needs {_TOKENIZER}, and {' or '.join(_GRAPHS)} with any weights that are kept beside it."
_WEIGHTS = ("_data", ".data")  # after its name, where exporters put the weights of a large graph
_REPORT_SECONDS, _STOPPING_SECONDS = 0.2, 1

Files = tuple[Path, Path]


class DownloadFailed(InputError):
    pass


def revision_of(source: str | None) -> str | None:
    """What tells an encoder's weights from others of its name: the hub's commit, or for a folder their digest."""
    if not source or source in REVISIONS or Path(source).expanduser().is_file() or not is_available(source):
        return REVISIONS.get(source or "")
    tokenizer, graph = cast(Files, local_files(source))
    if not Path(source).expanduser().is_dir():
        return tokenizer.parent.name
    files = [tokenizer, *sorted(graph.parent.glob(f"{graph.name}*"))]
    return "".join(_digest(file, file.stat().st_mtime)[:12] for file in files)


def check_revision(source: str, revision: str | None) -> None:
    """Other weights would give other codes, in silence."""
    if revision and (found := revision_of(source)) and found != revision:
        raise InputError(
            f'This round was trained with another version of the pretrained model "{source}" than is on this machine. '
            "Put that version back, or train again."
        )


def is_available(name: str) -> bool:
    """Whether the encoder can be used without a download."""
    try:
        return local_files(name) is not None
    except InputError:
        return False


def local_files(name: str) -> Files | None:
    """The tokenizer and the graph, if all of the model is on this machine."""
    if not all(map(importlib.util.find_spec, ("huggingface_hub", "onnxruntime"))):
        raise InputError(
            'A pretrained encoder needs more packages. In the catelab folder, run: pip install ".[pretrained]"'
        )
    files = _gather(partial(cached_file, name))
    if files is None and (folder := Path(name).expanduser()).is_dir():
        raise InputError(f"{folder} holds no encoder. {_NEEDS}")
    return files


def usage_of(name: str) -> Usage | None:
    """None if it isn't known. The default model comes without settings, so a copy of it is known by its graph."""
    if usage := _USAGES.get(name) or read_usage(name, partial(cached_file, name)):
        return usage
    files = local_files(name)
    return _USAGES[DEFAULT_ENCODER] if files and _digest(files[1], files[1].stat().st_mtime) == _DEFAULT_GRAPH else None


def check_usage(name: str) -> None:
    """Refuse to start from a model that could only be run by guessing."""
    if usage_of(name) is None:
        raise InputError(
            f'The pretrained model "{name}" does not say how its pieces make a vector: it has no {POOLING_FILE}. '
            "Name its makers' own sentence-transformers model, or a folder with the model and their settings."
        )


def fetch(name: str, progress: Progress = silent) -> None:
    """Download the encoder unless it is already here. `progress` is only ever called on this thread."""
    download, is_here = partial(download_file, name, progress=progress), local_files(name) is not None
    missing = f"Hugging Face, or a proxy on the way, has no encoder of that name in ONNX form. {_NEEDS}"
    if not is_here and download(_TOKENIZER) is None:
        raise _failure(name, f"{missing} Check the spelling.")
    if usage_of(name) is None and not Path(name).expanduser().is_dir():
        for file in (*OTHER_FILES, POOLING_FILE):  # so the last shows that the others were asked for
            download(file)
    check_usage(name)
    if not is_here and _gather(download) is None:
        raise _failure(name, missing)


def _gather(find: Callable[[str], Path | None]) -> Files | None:
    """The graph comes last, so that it shows the download to be whole."""
    if tokenizer := find(_TOKENIZER):
        for file in _GRAPHS:
            if graph := [find(file + ending) for ending in (*_WEIGHTS, "")][-1]:
                return tokenizer, graph
    return None


@lru_cache(8)
def _digest(graph: Path, _changed: float) -> str:
    with graph.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cached_file(name: str, file: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder / file if (folder / file).is_file() else None
    try:
        found = try_to_load_from_cache(name, file, revision=REVISIONS.get(name))
    except ValueError:  # no valid name
        return None
    return Path(found) if isinstance(found, str) else None


def download_file(name: str, file: str, progress: Progress) -> Path | None:
    """None if the model has no such file."""
    from huggingface_hub import constants, errors, hf_hub_download
    from tqdm import tqdm

    share, outcome, is_over = 0.0, Future[str](), Event()

    class Recorder(tqdm):
        def update(self, n: float | None = 1) -> bool | None:
            if is_over.is_set():
                raise Stopped
            return super().update(n)

        def display(self, *args: object, **kwargs: object) -> None:
            """Runs on the hub's own threads and holds tqdm's lock, so it must never raise."""
            nonlocal share
            share = max(share, self.n / self.total if self.total else 0)

    def transfer() -> None:
        get = partial(hf_hub_download, name, file, revision=REVISIONS.get(name), tqdm_class=Recorder)
        try:
            try:
                outcome.set_result(get(token=False))  # a stale token would be refused even for a public model
            except errors.RepositoryNotFoundError:
                outcome.set_result(get(token=None))
        except BaseException as error:  # the hub's client raises many unrelated types
            outcome.set_exception(error)

    blobs = Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")]), "blobs")
    others = set(blobs.glob("*.incomplete"))
    Thread(target=transfer, daemon=True).start()
    try:
        while not wait([outcome], _REPORT_SECONDS).done:
            progress("Downloading the pretrained model", min(share, 0.99))
    finally:
        is_over.set()
        wait([outcome], _STOPPING_SECONDS)
        for unfinished in set(blobs.glob("*.incomplete")) - others:
            with suppress(OSError):
                unfinished.unlink()
    if (error := outcome.exception()) is None:
        return Path(outcome.result())
    if isinstance(error, errors.LocalEntryNotFoundError):  # the hub's wrapper for whatever kept it from asking
        error = error.__cause__ or error
    # A mirror's 404 lacks the header by which the hub's client knows a missing file.
    is_404 = isinstance(error, errors.HfHubHTTPError) and error.response.status_code == 404
    if is_404 and not isinstance(error, errors.RepositoryNotFoundError):
        return None
    raise _failure(name, download_failure_cause(error)) from error


def download_failure_cause(error: BaseException) -> str:
    from huggingface_hub import errors

    if isinstance(error, errors.OfflineModeIsEnabled):
        return "Downloads are switched off by HF_HUB_OFFLINE. Unset it."
    if isinstance(error, errors.GatedRepoError):
        return "Its owner requires you to accept its terms on Hugging Face, and to log in with `hf auth login`."
    if isinstance(error, errors.RepositoryNotFoundError | errors.HFValidationError):
        return "Hugging Face has no public model of that name, and there is no such folder. Check the spelling."
    if isinstance(error, errors.HfHubHTTPError):
        status = error.response.status_code
        if status in (401, 403, 407):
            return f"Hugging Face, or a proxy on the way, refused access (HTTP {status}). Ask whoever runs the network."
        return f"Hugging Face is busy or out of order (HTTP {status}). Try again later."
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
        return f"It could not be saved in Hugging Face's cache (HF_HOME). {cause_of(error)}"
    if "Proxy" in type(error).__name__:  # the hub's HTTP library differs from release to release
        return f"A proxy on the way refused the connection ({error}). Ask whoever runs the network."
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return "The connection's certificate is not trusted. Behind a proxy, point SSL_CERT_FILE to its certificate."
    return "The connection failed or broke off. Check that this machine is not offline, and try again."


def _failure(name: str, cause: str) -> InputError:
    return DownloadFailed(
        f'The pretrained model "{name}" could not be downloaded. {cause} '
        "You can also name a folder that holds a model, or train without one."
    )
