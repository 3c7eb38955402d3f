"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done, in plain words, and the share of it that is finished (0 to 1)."""


class Stopped(Exception):
    """Raised by a progress callback to end the work. Whatever was finished before stays valid."""


def silent(stage: str, share: float) -> None:
    """Report nothing."""
