"""project.json to a State and back. Reading checks every value against its declared type."""

from __future__ import annotations

import json
import re
from dataclasses import is_dataclass
from functools import cache
from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints

from catelab.errors import InputError
from catelab.project.storage.state import ITEM_PATTERN, Item, State

FORMAT = 1
"""Of the whole folder. Raise it with any change that an earlier release could not read, and keep reading the old."""

_hints = cache(get_type_hints)


def encode(state: State) -> bytes:
    return json.dumps({"catelab_format": FORMAT, **vars(state)}, default=vars).encode()


def decode(data: bytes, where: object) -> State:
    try:
        record = json.loads(data)
        if (version := _as(int, record.pop("catelab_format"))) <= FORMAT:
            return _as(State, record)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{where} is damaged ({error}). Use a backup, or start a new project.") from error
    raise InputError(
        f"{where} was saved by a newer catelab (format {version}; this one reads {FORMAT}). Upgrade catelab to open it."
    )


def _as(kind: Any, value: Any) -> Any:
    origin, inner = get_origin(kind), get_args(kind)
    if NoneType in inner:
        return None if value is None else _as(inner[0], value)
    if origin is tuple:
        return tuple(_as(inner[0], each) for each in _as(list, value))
    if origin is dict:
        return {inner[0](key): _as(inner[1], each) for key, each in value.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(**{name: _as(_hints(kind)[name], each) for name, each in value.items()})
    if kind is int and isinstance(value, float) and value.is_integer():
        return int(value)
    fits = (
        re.fullmatch(ITEM_PATTERN, value) if kind is Item else isinstance(value, (kind, int) if kind is float else kind)
    )
    if not fits:
        raise ValueError(f"{value!r:.40} is no {kind.__name__}")
    return value
