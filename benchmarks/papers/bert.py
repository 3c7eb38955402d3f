"""Pretrained BERT models as peers. They are downloaded if they aren't here.

The weights go into torch's own layers, because `transformers` needs an older `tokenizers` than catelab does.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn

from benchmarks.papers.common import cached

BERT, MINILM = "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"
MOST_PIECES, BATCH_PIECES = 128, 2048
LAYER_PARTS = {
    "self_attn.in_proj_": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "self_attn.out_proj.": ["attention.output.dense"],
    "norm1.": ["attention.output.LayerNorm"],
    "linear1.": ["intermediate.dense"],
    "linear2.": ["output.dense"],
    "norm2.": ["output.LayerNorm"],
}


class Bert(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        config = json.loads(Path(hf_hub_download(name, "config.json")).read_text(encoding="utf-8"))
        self.weights = {
            key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): value
            for key, value in load_file(hf_hub_download(name, "model.safetensors")).items()
        }
        self.width, self.epsilon = config["hidden_size"], config["layer_norm_eps"]
        self.layers = nn.Sequential(*(self._layer(config, at) for at in range(config["num_hidden_layers"])))

    def _layer(self, config: dict, number: int) -> nn.Module:
        sizes = self.width, config["num_attention_heads"], config["intermediate_size"]
        layer = nn.TransformerEncoderLayer(*sizes, 0, "gelu", self.epsilon, batch_first=True)
        layer.load_state_dict(
            {
                ours + kind: torch.cat([self.weights[f"encoder.layer.{number}.{part}.{kind}"] for part in parts])
                for ours, parts in LAYER_PARTS.items()
                for kind in ("weight", "bias")
            }
        )
        return layer

    def forward(self, pieces: Tensor) -> Tensor:
        word, place, segment = (
            self.weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        scale, shift = (self.weights[f"embeddings.LayerNorm.{kind}"] for kind in ("weight", "bias"))
        summed = word[pieces] + place[: pieces.shape[1]] + segment[0]
        return self.layers(nn.functional.layer_norm(summed, [self.width], scale, shift, self.epsilon))


def encode(name: str, texts: Sequence[str], cache: Path | None) -> np.ndarray:
    """The mean of the last layer over each text's first word pieces."""

    @torch.inference_mode()
    def compute() -> np.ndarray:
        torch.set_num_threads(1)
        model, tokenizer = Bert(name).eval(), Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")).compile()
        pieces = [each.ids[: min(sum(each.attention_mask), MOST_PIECES)] for each in map(tokenizer.encode, texts)]
        lengths, means = pd.Series(map(len, pieces)), torch.empty(len(texts), model.width)
        for length, rows in lengths.groupby(lengths).indices.items():  # so that nothing is padded
            for batch in torch.tensor(rows).split(BATCH_PIECES // int(length)):
                means[batch] = model(torch.tensor([pieces[row] for row in batch])).mean(1)
        return means.numpy()

    return cached(cache, name.rpartition("/")[2], (list(texts), MOST_PIECES), compute)
