"""The multilingual encoder on the German and Chinese tasks, beside the words alone.

    python -m benchmarks.multilingual CORPORA_FOLDER [--tasks german]

The pinned revision's safetensors are written out as an ONNX graph here, for mirrors that lack its own. `f1` and `code`
are scoring.py's.
"""

from __future__ import annotations

import argparse
import json
import shutil
import tempfile
from itertools import count
from pathlib import Path

import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper
from safetensors.numpy import load_file

from benchmarks.corpora import load_task
from benchmarks.feedback_sets import trained
from benchmarks.scoring import Judge
from catelab.embedding.pretrained.download import MULTILINGUAL_ENCODER, REVISIONS

SETTINGS = ("tokenizer.json", "1_Pooling/config.json", "sentence_bert_config.json")


def fetched(file: str) -> Path:
    return Path(hf_hub_download(MULTILINGUAL_ENCODER, file, revision=REVISIONS[MULTILINGUAL_ENCODER]))


def bert_graph(weights: dict[str, np.ndarray], config: dict) -> onnx.ModelProto:
    """For batches without padding, which is how catelab makes them."""
    nodes, constants, numbers = [], [], count()
    heads, width = config["num_attention_heads"], config["hidden_size"]

    def constant(value: np.ndarray) -> str:
        constants.append(numpy_helper.from_array(np.asarray(value), f"constant{next(numbers)}"))
        return constants[-1].name

    def op(kind: str, *inputs: str | np.ndarray, **settings: object) -> str:
        names = [each if isinstance(each, str) else constant(each) for each in inputs]
        nodes.append(helper.make_node(kind, names, [f"value{next(numbers)}"], **settings))
        return nodes[-1].output[0]

    def dense(x: str, name: str) -> str:
        return op("Add", op("MatMul", x, weights[f"{name}.weight"].T), weights[f"{name}.bias"])

    def normalised(x: str, name: str) -> str:
        scale, shift = (weights[f"{name}.LayerNorm.{kind}"] for kind in ("weight", "bias"))
        return op("LayerNormalization", x, scale, shift, epsilon=config["layer_norm_eps"])

    def by_head(x: str, name: str, order: list[int]) -> str:
        return op("Transpose", op("Reshape", dense(x, name), np.array([0, 0, heads, -1])), perm=order)

    word, place, segment = (
        weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
    )
    x = normalised(
        op("Add", op("Gather", word, "input_ids"), op("Gather", place + segment[0], "position_ids")), "embeddings"
    )
    for layer in (f"encoder.layer.{at}" for at in range(config["num_hidden_layers"])):
        query, value = (by_head(x, f"{layer}.attention.self.{kind}", [0, 2, 1, 3]) for kind in ("query", "value"))
        scores = op("MatMul", query, by_head(x, f"{layer}.attention.self.key", [0, 2, 3, 1]))
        attended = op("MatMul", op("Softmax", op("Mul", scores, np.array((width / heads) ** -0.5, np.float32))), value)
        joined = op("Reshape", op("Transpose", attended, perm=[0, 2, 1, 3]), np.array([0, 0, width]))
        x = normalised(op("Add", x, dense(joined, f"{layer}.attention.output.dense")), f"{layer}.attention.output")
        inner = op("Gelu", dense(x, f"{layer}.intermediate.dense"))
        x = normalised(op("Add", x, dense(inner, f"{layer}.output.dense")), f"{layer}.output")
    inputs = [
        helper.make_tensor_value_info(name, onnx.TensorProto.INT64, ["texts", "pieces"])
        for name in ("input_ids", "position_ids")
    ]
    output = helper.make_tensor_value_info(x, onnx.TensorProto.FLOAT, ["texts", "pieces", width])
    graph = helper.make_graph(nodes, "bert", inputs, [output], constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


def convert(folder: Path) -> None:
    for file in SETTINGS:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(fetched(file), folder / file)
    config = json.loads(fetched("config.json").read_text(encoding="utf-8"))
    onnx.save(bert_graph(load_file(fetched("model.safetensors")), config), folder / "model.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--tasks", nargs="+", default=["chinese", "german"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        convert(encoder := Path(scratch, "encoder"))
        for name in options.tasks:
            task = load_task(options.corpora, name)
            for kind, flags in (("words", []), ("encoder", ["--pretrained", str(encoder)])):
                project = trained(Path(scratch, name, kind), task.texts, task.names, flags)
                coding, judge = project.codings.own(project.rounds.result()), Judge(task)
                scores = (
                    judge.f1_by_label(codes, task.names) for codes in (coding.best_categories(), coding.categories())
                )
                f1, code = (np.mean(list(each.values())) for each in scores)
                print(f"{name}, {kind}: f1 {f1:.3f}, code {code:.3f}", flush=True)


if __name__ == "__main__":
    main()
