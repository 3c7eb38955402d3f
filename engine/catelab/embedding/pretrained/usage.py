"""How an encoder's makers say to run it, from the settings that sentence-transformers saves beside a model."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from catelab.errors import InputError

POOLING_FILE = "1_Pooling/config.json"
OTHER_FILES = ("modules.json", "sentence_bert_config.json", "config_sentence_transformers.json")

POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}
_SPELLINGS = {"mean_tokens": "mean", "mean_sqrt_len_tokens": "mean", "cls_token": "cls", "max_tokens": "max"}
_PLAIN_LAYERS = {"Transformer", "Pooling", "Normalize"}
_LIKE_WITH_LIKE = ("classification", "clustering", "sts")
_PROMPTS_IN_MODEL_CARDS = {r"\be5-(?:small|base|large)": "query: ", r"\bnomic-embed-text": "classification: "}
_MOST_PIECES = 512  # attention takes memory by the square of the length


@dataclass(frozen=True)
class Usage:
    pooling: str | None = "mean"  # None if it is one that only the model's own graph can do
    prompt: str = ""
    most_pieces: int = 128
    lower_case: bool = False


def read_usage(name: str, find: Callable[[str], Path | None]) -> Usage | None:
    """None if the model doesn't say."""
    if not find(POOLING_FILE):
        return None
    try:
        pooling, layers, text, about = (_settings(find(file)) for file in (POOLING_FILE, *OTHER_FILES))
        return Usage(
            _pooling(pooling) if {each["type"].rpartition(".")[2] for each in layers} <= _PLAIN_LAYERS else None,
            _prompt(name, about),
            min(int(text.get("max_seq_length") or _MOST_PIECES), _MOST_PIECES),
            bool(text.get("do_lower_case")),
        )
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise InputError(f'The settings of the pretrained model "{name}" can\'t be read. Get it again.') from error


def _settings(path: Path | None) -> Any:
    return json.loads(path.read_bytes()) if path else {}


def _pooling(settings: dict[str, Any]) -> str | None:
    switched = [key.removeprefix("pooling_mode_") for key, on in settings.items() if "pooling_mode_" in key and on]
    modes = [_SPELLINGS.get(mode, mode) for mode in np.ravel(settings.get("pooling_mode") or switched).tolist()]
    return modes[0] if len(modes) == 1 and modes[0] in POOLINGS and settings.get("include_prompt", True) else None


def _prompt(name: str, settings: dict[str, Any]) -> str:
    """Names and texts are compared as equals. A model with a prompt for documents too expects one on every text."""
    prompts = {key.lower(): prompt for key, prompt in (settings.get("prompts") or {}).items()}
    keys = [str(settings.get("default_prompt_name")).lower(), *_LIKE_WITH_LIKE]
    keys += ["query"] * bool(prompts.get("document") or prompts.get("passage"))
    in_card = (prompt for family, prompt in _PROMPTS_IN_MODEL_CARDS.items() if re.search(family, Path(name).name))
    return next(filter(None, map(prompts.get, keys)), None) or next(in_card, "")
