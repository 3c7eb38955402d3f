"""How much each piece of evidence counts. benchmarks/fit_coder.py fits these on labelled text, and writes the file."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

FILE = Path(__file__).with_name("weights.json")

Features = dict[str, np.ndarray]
"""By name, arrays of categories by documents. One that is the same for all documents has a single column."""

Weights = Mapping[str, Mapping[str, float]]
"""By step of the coder, and then by feature."""


@cache
def fitted_weights(has_encoder: bool) -> Weights:
    return json.loads(FILE.read_text(encoding="utf-8"))["encoder" if has_encoder else "words"]


def column(values: Sequence[float]) -> np.ndarray:
    return np.array(values, np.float32)[:, None]


def weighed(features: Features, weights: Mapping[str, float]) -> np.ndarray:
    total = np.full(np.broadcast_shapes(*(each.shape for each in features.values())), weights["bias"], np.float32)
    for name, values in features.items():
        total += np.float32(weights[name]) * values
    return total
