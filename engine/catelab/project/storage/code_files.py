"""A round's codes on disk: those that it ended with, which stay, and those under the latest answers since."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from catelab.coder.scoring import Scored
from catelab.disk import patiently

UNREADABLE = (OSError, ValueError, KeyError, EOFError, BadZipFile)


def save_codes(scored: Scored, answers: str, is_own: bool, folder: Path) -> None:
    partial, arrays = folder / "partial.npz", {each.name: getattr(scored, each.name) for each in fields(Scored)}
    try:
        np.savez(partial, allow_pickle=False, answers=answers, **arrays)
        patiently(partial.replace, _file(folder, is_own))
    finally:
        partial.unlink(missing_ok=True)


def load_codes(folder: Path, answers: str, is_own: bool) -> Scored | None:
    """None if they are missing, damaged or made under other answers."""
    with suppress(*UNREADABLE), np.load(_file(folder, is_own)) as stored:
        if stored["answers"] == answers:
            return Scored(*(stored[each.name] for each in fields(Scored)))
    return None


def _file(folder: Path, is_own: bool) -> Path:
    return folder / ("scores.npz" if is_own else "taught.npz")
