"""Records to JSON and back. Reading checks each value against its type, and gives a missing one its default."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec
import numpy as np

from catelab.errors import InputError
from catelab.project.storage.state import State
from catelab.project.storage.upgrade import upgraded_record, upgraded_state

FORMAT = 4
"""Of the whole folder. Raise it with any change that an earlier release could not read, and keep reading the old."""

MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError, msgspec.ValidationError)

T = TypeVar("T")


class NewerFormat(InputError):
    """Not damage, so no older copy may take its place."""


class Manifest(NamedTuple):
    format: int
    state: State


def to_json(record: object) -> bytes:
    """By the standard library, since msgspec's own JSON has no NaN and no file names that aren't UTF-8."""
    return json.dumps(msgspec.to_builtins(record, enc_hook=np.generic.item)).encode()


def from_json(data: bytes, kind: type[T], upgrade: Callable[[Any], Any] = lambda record: record) -> T:
    """Raises one of MALFORMED."""
    return _typed(upgrade(json.loads(data)), kind)


def encode(state: State) -> bytes:
    return to_json({"catelab_format": FORMAT, **vars(state)})


def decode(data: bytes, file: Path) -> Manifest:
    """Raises one of MALFORMED if it is damaged."""
    record = json.loads(data)
    if (version := record["catelab_format"]) == FORMAT:
        return Manifest(version, _typed(record, State))
    if version < FORMAT:
        return Manifest(version, upgraded_state(_typed(upgraded_record(record), State)))
    raise NewerFormat(
        f"{file} was saved by a newer catelab (format {version}; this one reads {FORMAT}). Upgrade catelab to open it."
    )


def _typed(record: object, kind: type[T]) -> T:
    read = msgspec.convert(record, kind, strict=False)  # JSON's keys are text, and a whole number may be 100.0
    _set_defaults(read)
    return read


def _set_defaults(value: Any) -> None:
    """msgspec leaves the default of a missing field on the class, where `vars` doesn't find it."""
    if is_dataclass(value):
        own = {each.name: getattr(value, each.name) for each in fields(value)}
        object.__setattr__(value, "__dict__", own)
        value = own
    is_terms = isinstance(value, tuple) and all(map(str.__instancecheck__, value))
    if isinstance(value, dict | list | tuple) and not is_terms:
        for each in value.values() if isinstance(value, dict) else value:
            _set_defaults(each)
