"""A round's codes on disk, with the corrections that they were made under. They are replaced when those change."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from catelab.analysis.coding.labels import Codes
from catelab.analysis.coding.scoring import Scored
from catelab.disk import patiently

_FILE = "codes.npz"


def save_codes(scored: Scored, corrections: Mapping[int, Codes], folder: Path) -> None:
    partial = folder / "partial.npz"
    try:
        np.savez(partial, allow_pickle=False, corrections=_digest(corrections), **scored._asdict())
        patiently(partial.replace, folder / _FILE)
    finally:
        partial.unlink(missing_ok=True)


def load_codes(folder: Path, corrections: Mapping[int, Codes]) -> Scored | None:
    """None if they are missing, damaged or behind the corrections, since they can be made again."""
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(folder / _FILE) as stored:
        if stored["corrections"] == _digest(corrections):
            return Scored._make(stored[name] for name in Scored._fields)
    return None


def _digest(corrections: Mapping[int, Codes]) -> str:
    return hashlib.sha256(json.dumps(sorted((int(row), own) for row, own in corrections.items())).encode()).hexdigest()
