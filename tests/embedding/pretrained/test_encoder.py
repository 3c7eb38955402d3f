"""The default model's graph, in folders with other settings, against the same graph run by hand."""

import json
import shutil

import numpy as np
import pytest

from catelab.embedding.choices import DEFAULT_ENCODER
from catelab.embedding.pretrained import download
from catelab.embedding.pretrained.encoder import load_encoder
from catelab.embedding.pretrained.start import look_up
from catelab.embedding.pretrained.usage import POOLING_FILE, Usage
from catelab.errors import InputError
from catelab.progress import silent

TEXT = "The last tram is always late."
MEAN = {POOLING_FILE: {"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": False}}
PROMPTS = "config_sentence_transformers.json"


@pytest.fixture(scope="module")
def files(default_encoder):
    return download.local_files(DEFAULT_ENCODER)


@pytest.fixture(scope="module")
def states(files):
    """The last layer for a text, a row for each piece."""
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer, session = Tokenizer.from_file(str(files[0])).compile(), onnxruntime.InferenceSession(files[1])

    def run(text):
        ids = np.array([tokenizer.encode(text, padding=None, truncation=None).ids])
        return session.run(None, {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids})[0][0]

    return run


def model_folder(path, settings, files=()):
    (path / "1_Pooling").mkdir(parents=True)
    for file in files:
        shutil.copy(file, path)
    for name, content in settings.items():
        (path / name).write_text(json.dumps(content))
    return str(path)


def check_same(vector, expected):
    np.testing.assert_allclose(vector, expected / np.linalg.norm(expected), atol=1e-5)


def test_the_default_and_a_copy_of_it_average_the_last_layer(files, states, tmp_path):
    for name in DEFAULT_ENCODER, model_folder(tmp_path, {}, files):
        check_same(look_up(name, [TEXT], silent)[0], states(TEXT).mean(axis=0))


def test_a_models_pooling_and_prompt_are_used(files, states, tmp_path):
    settings = {POOLING_FILE: {"pooling_mode_cls_token": True}, PROMPTS: {"prompts": {"Classification": "label: "}}}
    name = model_folder(tmp_path, settings, files)
    check_same(load_encoder(name).encode([TEXT])[0], states(f"label: {TEXT}")[0])


def test_a_long_text_is_read_to_its_end_in_parts_with_prompt_and_closing_token(files, states, tmp_path):
    settings = MEAN | {"sentence_bert_config.json": {"max_seq_length": 8}}
    vectors = load_encoder(model_folder(tmp_path / "e5-small-v2", settings, files)).encode(["票价太高司机很好", "bus"])
    check_same(vectors[0], states("query: 票价太高").mean(axis=0) + states("query: 司机很好").mean(axis=0))
    check_same(vectors[1], states("query: bus").mean(axis=0))


@pytest.mark.parametrize(
    ("settings", "usage"),
    [
        ({POOLING_FILE: {"pooling_mode": "lasttoken"}}, Usage("lasttoken", "", 512)),
        ({POOLING_FILE: {"pooling_mode_max_tokens": True, "pooling_mode_cls_token": True}}, Usage(None, "", 512)),
        ({POOLING_FILE: {"pooling_mode": "mean", "include_prompt": False}}, Usage(None, "", 512)),
        ({PROMPTS: {"prompts": {"a": "say: "}, "default_prompt_name": "a"}}, Usage("mean", "say: ", 512)),
        ({PROMPTS: {"prompts": {"query": "q: ", "passage": "p: "}}}, Usage("mean", "q: ", 512)),
        ({PROMPTS: {"prompts": {"query": "Find: ", "document": ""}}}, Usage("mean", "", 512)),
        ({"sentence_bert_config.json": {"max_seq_length": 8192, "do_lower_case": True}}, Usage("mean", "", 512, True)),
    ],
)
def test_settings_are_read(tmp_path, settings, usage):
    pytest.importorskip("huggingface_hub")
    assert download.usage_of(model_folder(tmp_path, MEAN | settings)) == usage


def test_a_model_that_cannot_be_run_as_it_says_is_refused(files, tmp_path, monkeypatch):
    dense = MEAN | {"modules.json": [{"type": "sentence_transformers.models.Dense"}]}
    with pytest.raises(InputError, match="a layer"):
        load_encoder(model_folder(tmp_path / "dense", dense, files))
    monkeypatch.setattr(download, "_DEFAULT_GRAPH", "another")
    name = model_folder(tmp_path / "silent", {}, files)
    with pytest.raises(InputError, match="does not say how"):
        look_up(name, [TEXT], silent)
    assert load_encoder(name).encode([TEXT]).any(), "a stored round may rest on it"
